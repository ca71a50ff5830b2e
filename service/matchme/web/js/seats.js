// Who sits where, and what the table is waiting for.

import { h } from "./dom.js";
import { face } from "./faces.js";

export const nameOf = (view, seat) => (seat === view.seat ? "You" : view.seats[seat].name);

/** The seats that must move before the game goes on. */
export function awaited(view) {
  if (view.phase === "lobby") return [view.host];
  if (view.phase === "clue") return [view.leader];
  return [...view.seats.keys()].filter((seat) => view.face_down[seat] < view.turn);
}

/** A seat with its row of face-down cards. It is updated in place, so only new cards move. */
export function seatPlace(view, seat) {
  const status = h("span.status");
  const row = h("span.face-down", { role: "img" });
  for (let turn = 0; turn < view.turns; turn++) row.append(h("span.slot", { "data-seat": seat }));
  const leads = h("span.leads", "Leads");
  const name = h("bdi.name", nameOf(view, seat));
  const element = h(
    seat === view.seat ? "li.seat.own" : "li.seat",
    face(view.seats[seat], seat),
    name,
    status,
    row,
    leads,
  );

  function update(view) {
    const down = view.face_down[seat];
    const thinking = awaited(view).includes(seat);
    const doing = thinking ? "thinking" : view.phase === "pick" ? "played" : "listening";
    element.dataset.mood = thinking ? "thinking" : "";
    status.textContent = view.seats[seat].stand_in ? "bot stands in" : doing;
    leads.hidden = seat !== view.leader;
    row.setAttribute("aria-label", `${down} of ${view.turns} cards face down`);
    [...row.children].forEach((slot, turn) => slot.classList.toggle("back", turn < down));
  }
  return { element, update };
}
