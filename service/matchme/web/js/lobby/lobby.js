// Before the deal: the invitation, the options, and the seats as they fill.

import { tableControls, takeBackButton } from "../game/controls.js";
import { request, retrying } from "../lib/api.js";
import { attempt, errorLine, fill, h, redraw } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { announce, setTitle } from "../lib/notices.js";
import { face } from "../pieces/faces.js";
import { nameTag } from "../pieces/seats.js";
import { linkPanel } from "./invitation.js";
import { joinForm } from "./join.js";
import { nextGame, optionSummary } from "./summary.js";

function chair(view, seat) {
  const { kind, stand_in } = view.seats[seat];
  const hosts = kind === "person" && seat === view.host;
  const role = stand_in ? "stand_in" : hosts ? "host" : kind === "bot" && "bot";
  const note = h("small", role && t(`seat.${role}`));
  return h(`li.chair.${kind}`, face(view.seats[seat], seat), nameTag(view, seat), note);
}

export function lobbyScreen(game, first) {
  const [count, chairs, summary, actions] = [h("p"), h("ul.chairs"), h(""), h("")];
  const [invite, controls] = [h("section.invite"), tableControls(game)];
  const title = t(first.seat === null ? "lobby.guest" : "lobby.seated");
  const heading = h("h1", { tabindex: -1 }, title);
  const felt = h(".felt", heading, count, chairs, actions);
  setTitle(title);
  retrying(() => request("GET", `${game.path}/invite`), game.signal).then(
    (answer) => fill(invite, h("h2", t("invite.title")), linkPanel(answer)),
    () => invite.remove(),
  );

  function startButtons(enoughPeople) {
    const error = errorLine();
    const button = (kind, label, body) =>
      h(kind, { onclick: attempt(error, () => game.send("POST", "/start", body)) }, label);
    const withBots = button("button.button.primary", t("lobby.start"));
    const without = enoughPeople && button("button.button", t("lobby.start_without"), { bots: 0 });
    return [h(".row", withBots, without), error];
  }

  function update(view) {
    const seatsOf = (kind) => view.seats.filter((seat) => seat.kind === kind).length;
    count.textContent = t("lobby.open", { count: seatsOf("open") });
    redraw(chairs, [view.seats, view.seat], () => {
      announce(t("lobby.present", { names: view.seats.flatMap((seat) => seat.name ?? []) }));
      return view.seats.map((_, seat) => chair(view, seat));
    });
    redraw(summary, nextGame(view), () => {
      optionSummary(view).then((list) => fill(summary, list));
    });
    const [hosts, enoughPeople] = [view.seat === view.host, seatsOf("person") > 1];
    redraw(actions, [hosts, hosts && enoughPeople, view.seats[view.seat]?.stand_in], () => {
      if (view.seat === null) return joinForm(game, false);
      if (view.seats[view.seat].stand_in) return takeBackButton(game, view);
      return hosts ? startButtons(enoughPeople) : h("p", t("lobby.host_starts"));
    });
    controls.update(view);
  }
  return { element: h(".lobby", felt, invite, h("", summary, controls.element)), update };
}
