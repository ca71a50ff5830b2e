// Who sits where, and what the table is waiting for.

import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";

/** A seat has one name for everyone, since it can be a clue. A badge marks the player's own. */
export const nameTag = (view, seat) => [
  h("bdi.name", view.seats[seat].name ?? t("seat.open")),
  seat === view.seat && h("span.you", t("seat.you")),
];

export const isPresent = ({ kind, stand_in }) => kind === "person" && !stand_in;

/** The seats that must move before the game goes on. */
export function awaited(view) {
  if (view.phase === "lobby") return [view.host];
  if (view.phase === "clue") return [view.leader];
  return [...view.seats.keys()].filter((seat) => view.face_down[seat] < view.turn);
}

/** The awaited people whose seats this player may hand to a bot. */
export const missing = (view) =>
  awaited(view).filter((seat) => ![null, seat].includes(view.seat) && isPresent(view.seats[seat]));
