// Handing an absent player's seat to a bot, and taking it back.

import { attempt, byId, fill, h, redraw } from "./dom.js";
import { face } from "./faces.js";
import { toast } from "./notices.js";
import { awaited } from "./seats.js";

const standIn = (game, method, seat) => game.send(method, `/seats/${seat}/stand-in`);

function askWho(game, seats, missing) {
  const dialog = byId("away");
  const offer = (seat) => {
    const onclick = attempt(toast, () => {
      dialog.close();
      return standIn(game, "PUT", seat);
    });
    const label = ["Hand ", h("bdi", seats[seat].name), "’s seat to a bot"];
    return h("li", face(seats[seat], seat), h("button.button", { onclick }, h("span", label)));
  };
  fill(byId("away-list"), missing.map(offer));
  dialog.showModal();
}

/** Keeps in `place` the one control that fits: take my seat back, or replace whom we wait for. */
export function offerStandIn(place, game, view) {
  const { seat: mine, seats } = view;
  const replaced = mine !== null && seats[mine].stand_in;
  const present = (seat) => seats[seat].kind === "person" && !seats[seat].stand_in;
  const missing = awaited(view).filter((seat) => mine !== null && seat !== mine && present(seat));
  redraw(place, replaced || missing, () => {
    if (replaced) {
      const onclick = attempt(toast, () => standIn(game, "DELETE", mine));
      return h("button.button.primary", { onclick }, "Take my seat back");
    }
    const onclick = () => askWho(game, seats, missing);
    return missing.length > 0 && h("button.link", { onclick }, "Someone away?");
  });
}
