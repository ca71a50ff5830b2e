// From an address to a game and this browser's seat in it.

import { Refusal, request, requestOnce, retrying } from "../lib/api.js";
import { notify } from "../lib/dom.js";
import { addressOf } from "../lib/route.js";
import { playerKey, savedGame, savedGames, saveGame } from "../lib/saved.js";

export const pathOf = (id) => `v1/games/${encodeURIComponent(id)}`;

/** Takes over a seat by the one-time code in the address, if there is one. */
async function claimSeat(id) {
  const code = new URLSearchParams(location.hash.slice(1)).get("seat");
  if (!code) return;
  try {
    const claimed = await requestOnce("POST", `${pathOf(id)}/seat-link/claim`, { body: { code } });
    saveGame(claimed.game_id, { token: claimed.token });
  } catch (error) {
    notify(error.message);
  }
}

/** A token is saved only once the server has accepted it, so a guess never replaces a good one. */
async function findToken(id, ask) {
  const orNothing = (error) => {
    if (!(error instanceof Refusal)) throw error;
  };
  const holds = (token) => ask("GET", id, "", { token, expected: ["bad_token"] }).catch(orNothing);
  const { table_id, names } = await ask("GET", id, "");
  // Games that were saved without their table are known by their players' names.
  const sameTable = (game) =>
    game.table ? game.table === table_id : `${game.names}` === `${names}`;
  const tokens = savedGames().flatMap((game) => (sameTable(game) && game.token) || []);
  for (const token of new Set(tokens)) if (await holds(token)) return saveGame(id, { token });
  // The player's key would fetch back a seat that has just moved to another device.
  if (savedGame(id).lost) return;
  const asking = { body: { player_key: playerKey() }, expected: ["no_seat"] };
  const mine = await ask("POST", id, "/seats/mine", asking).catch(orNothing);
  if (mine && (await holds(mine.token))) saveGame(id, { token: mine.token });
}

/** The game to show for the id in the address, and the token of our seat there, if we have one. */
export async function enter(id, signal) {
  const ask = (method, id, route, details) =>
    retrying(() => request(method, pathOf(id) + route, details), signal);
  await claimSeat(id);
  if (!history.state?.pinned) id = (await ask("GET", id, "/latest")).game_id;
  signal.throwIfAborted();
  history.replaceState({ pinned: true }, "", addressOf(id));
  if (!savedGame(id).token) await findToken(id, ask);
  return { id, token: savedGame(id).token };
}
