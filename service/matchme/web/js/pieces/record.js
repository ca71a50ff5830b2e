// This player's running record.

import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { load, save, savedGame, saveGame } from "../lib/saved.js";

const BLANK = { games: 0, wins: 0, turns: 0, matched: 0, streak: 0 };

export const record = () => load("record", BLANK);
export const clearRecord = () => save("record", BLANK);
export const matchedTurns = (result) => result.turns.filter((turn) => turn.matched).length;

/** A game counts once, and only if the player chose every card of their seat. */
export function countGame({ game_id, seat, result }) {
  if (seat === null || savedGame(game_id).counted) return;
  if (result.turns.some((turn) => turn.stand_ins.includes(seat))) return;
  saveGame(game_id, { counted: true });
  const { games, wins, turns, matched, streak } = record();
  save("record", {
    games: games + 1,
    wins: wins + result.won,
    turns: turns + result.turns.length,
    matched: matched + matchedTurns(result),
    streak: result.won ? streak + 1 : 0,
  });
}

export function recordBoard() {
  const { games, wins, turns, matched, streak } = record();
  const figure = (name, value) => h("", h("dt", name), h("dd", value));
  return (
    games > 0 &&
    h(
      "dl.record",
      figure(t("record.wins"), `${wins}/${games}`),
      figure(t("record.turns"), `${matched}/${turns}`),
      figure(t("record.streak"), `${streak}`),
    )
  );
}
