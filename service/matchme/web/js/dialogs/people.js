// Who is at the table, as of now: bots' characters, and what can be done about each person.

import { request, requestOnce } from "../lib/api.js";
import { attempt, errorLine, fill, h, redraw } from "../lib/dom.js";
import { rich, t } from "../lib/messages.js";
import { saveGame } from "../lib/saved.js";
import { linkPanel } from "../lobby/invitation.js";
import { face } from "../pieces/faces.js";
import { missing, nameTag } from "../pieces/seats.js";
import { closeButton } from "./dialog.js";

export function content(dialog, game) {
  const [list, error, link] = [h("ul.people"), errorLine(), h(".link-panel")];
  const action = (label, work) => h("button.chip", { onclick: attempt(error, work) }, label);

  async function handOver(seat) {
    await game.send("PUT", `/seats/${seat}/stand-in`);
    dialog.close();
  }
  // Not repeated: by then, the number could be another person's.
  const remove = (route) => requestOnce("DELETE", game.path + route, { token: game.token });
  async function leave(route) {
    await remove(route);
    saveGame(game.id, { token: null, unfinished: false });
    location.assign("./");
  }
  async function showLink(introduction, answer) {
    fill(link, h("p", introduction), linkPanel(await answer));
    link.scrollIntoView({ block: "nearest" });
  }
  const moveSeat = () =>
    showLink(
      t("people.move.more"),
      requestOnce("POST", `${game.path}/seat-link`, { token: game.token }),
    );
  const invite = () => showLink(t("people.invite.more"), request("GET", `${game.path}/invite`));

  /** Leaving cannot be undone, so it takes a second press. */
  function confirmed(label, work) {
    const button = action(label, () => {
      if (button.dataset.armed) return work();
      button.dataset.armed = button.textContent = t("people.sure");
    });
    return button;
  }
  function exit(view, mine, name, route) {
    if (mine) return confirmed(t("people.leave"), () => leave(route));
    const isHost = view.seat === view.host;
    return isHost && confirmed(rich("people.remove", { name }), () => remove(route));
  }

  function seated(view, seat) {
    const { name, kind, left, character } = view.seats[seat];
    const mine = seat === view.seat;
    const cards = character?.taste.map((id) => game.deck.card(id).name) ?? [];
    const details = [
      character && h("small", { lang: view.language }, character.about),
      view.options.characters && cards.length > 0 && h("small", t("people.taste", { cards })),
      left && h("small", t("seat.left")),
    ];
    const actions = kind === "person" &&
      !left && [
        missing(view).includes(seat) &&
          action(rich("people.hand_over", { name }), () => handOver(seat)),
        mine && action(t("people.move"), moveSeat),
        !view.daily && exit(view, mine, name, `/seats/${seat}`),
      ];
    const about = h("", h(".who", nameTag(view, seat)), details, h(".row", actions));
    return h("li", face(view.seats[seat], seat), about);
  }

  function waiting(view, name, place) {
    const actions = exit(view, place === view.waiting_place, name, `/waiting/${place}`);
    const about = h("", h("bdi.name", name), h("small", t("people.waiting")), h(".row", actions));
    return h("li", face({ kind: "open" }, place), about);
  }

  function update(view) {
    redraw(list, [view.seats, view.waiting, view.host, missing(view)], () => [
      view.seats.map((_, seat) => seated(view, seat)),
      view.waiting.map((name, place) => waiting(view, name, place)),
    ]);
  }
  update(game.view);
  game.watchers.add(update);
  dialog.addEventListener("close", () => game.watchers.delete(update));
  const inviting = h("button.button", { onclick: attempt(error, invite) }, t("people.invite"));
  const more = !game.view.daily && game.view.phase !== "lobby";
  return [list, error, link, h(".row", closeButton(dialog), more && inviting)];
}
