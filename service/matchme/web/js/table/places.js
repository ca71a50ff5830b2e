// A seat at the table, with its row of face-down cards.

import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { face } from "../pieces/faces.js";
import { awaited, nameTag } from "../pieces/seats.js";

/** It is updated in place, so that only new cards move. */
export function seatPlace(view, seat) {
  const status = h("span.status");
  const row = h("span.face-down", { role: "img" });
  for (let turn = 0; turn < view.turns; turn++) row.append(h("span.slot", { "data-seat": seat }));
  const leads = h("span.leads", t("seat.leads"));
  const kind = seat === view.seat ? "li.seat.own" : "li.seat";
  const element = h(
    kind,
    { vars: { face: view.seats[seat].color } },
    face(view.seats[seat], seat),
    nameTag(view, seat),
    status,
    row,
    leads,
  );

  function update(view) {
    const down = view.face_down[seat];
    const thinking = awaited(view).includes(seat);
    const doing = thinking ? "thinking" : view.phase === "pick" ? "played" : "listening";
    element.dataset.mood = thinking ? "thinking" : "";
    status.textContent = t(`seat.${view.seats[seat].stand_in ? "stand_in" : doing}`);
    leads.hidden = seat !== view.leader;
    row.ariaLabel = t("seat.face_down", { down, turns: view.turns });
    [...row.children].forEach((slot, turn) => slot.classList.toggle("back", turn < down));
  }
  return { element, update };
}
