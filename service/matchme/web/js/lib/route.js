// The address names the game, so that a reload or a shared link finds it.

export const gameInAddress = () =>
  // Chat apps add a slash to a link, or take the sentence's full stop for a part of it.
  new URLSearchParams(location.search).get("game")?.replace(/\W+$/, "");
export const addressOf = (id) => `?game=${encodeURIComponent(id)}`;

export const showAgain = () => dispatchEvent(new PopStateEvent("popstate"));

/** A link leads to its table's latest game. A history entry that is `pinned` stays on its own. */
export function goToGame(id, { pinned = true } = {}) {
  history[id === gameInAddress() ? "replaceState" : "pushState"]({ pinned }, "", addressOf(id));
  showAgain();
}
