// The address names the game, so that a reload or a shared link finds it.

export const gameInAddress = () => new URLSearchParams(location.search).get("game");
export const addressOf = (id) => `?game=${encodeURIComponent(id)}`;

export function goToGame(id) {
  if (id !== gameInAddress()) history.pushState(null, "", addressOf(id));
  dispatchEvent(new PopStateEvent("popstate"));
}
