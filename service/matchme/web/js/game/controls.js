// The controls about seats that every screen of a game has.

import { openDialog } from "../dialogs/dialog.js";
import { attempt, h, redraw } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { missing } from "../pieces/seats.js";

export const isReplaced = (view) => Boolean(view.seats[view.seat]?.stand_in);

export function takeBackButton(game, view) {
  const onclick = attempt(null, () => game.send("DELETE", `/seats/${view.seat}/stand-in`));
  const button = h("button.button.primary", { onclick, "data-first": "" }, t("seat.take_back"));
  return isReplaced(view) && button;
}

/** Links to the table's dialogs, and a watcher's way to a seat. It is { element, update(view) }. */
export function tableControls(game) {
  const [asking, queue, links] = [h(".asking"), h("p.tip", { role: "status" }), h(".row.links")];
  const link = (label, dialog) =>
    h("button.link", { onclick: () => openDialog(dialog, game) }, label);

  function update(view) {
    const full = view.seats.every((seat) => seat.kind !== "open");
    const mayAsk = view.seat === null && view.waiting_place === null && full && !view.daily;
    redraw(asking, mayAsk, () => {
      if (mayAsk)
        import("../lobby/join.js").then(({ joinForm }) => asking.append(joinForm(game, true)));
    });
    const names = view.waiting;
    const news = view.waiting_place === null ? t("waiting.others", { names }) : t("waiting.you");
    redraw(queue, names.length && news, () => names.length > 0 && news);
    const away = missing(view).length > 0;
    // Fetched ahead, since trouble with the network is often why it is wanted.
    if (away) import("../dialogs/people.js").catch(() => {});
    const between = view.phase === "lobby" || (view.result && !view.rematch && !view.daily);
    const hosts = between && view.seat === view.host;
    redraw(links, [away, hosts], () => [
      link(t("people.title"), "people"),
      away && link(t("people.away"), "people"),
      hosts && link(t("settings.open"), "settings"),
    ]);
  }
  return { element: h(".table-controls", asking, queue, links), update };
}
