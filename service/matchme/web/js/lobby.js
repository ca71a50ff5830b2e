// Before the deal: the invitation, and the seats as they fill.

import { insist, request } from "./api.js";
import { offerStandIn } from "./away.js";
import { decks } from "./cards.js";
import { copyButtons } from "./clipboard.js";
import { attempt, errorLine, fill, h, listed, redraw } from "./dom.js";
import { face } from "./faces.js";
import { announce, showTrouble } from "./notices.js";
import { goToGame } from "./route.js";
import { load, playerKey, save, saveGame } from "./saved.js";
import { nameOf } from "./seats.js";

function invitation({ url, qr, local_only }) {
  const src = `data:image/svg+xml,${encodeURIComponent(qr)}`;
  const onfocus = (event) => event.target.select();
  return [
    h("h2", "Invite your friends"),
    !local_only && h("img.qr", { src, alt: "QR code of the invitation link" }),
    local_only &&
      h(
        "p.caution",
        "This link works on this computer only. To let in phones on your network, restart with ",
        h("code", "matchme serve --host 0.0.0.0"),
        " and reload. Your table will be here.",
      ),
    h("input", { value: url, readonly: "", "aria-label": "Invitation link", onfocus }),
    h(".row", copyButtons("Copy link", url)),
  ];
}

function joinForm(game) {
  const error = errorLine();
  const value = load("name", "");
  const name = h("input", { value, required: "", maxlength: 32, autocomplete: "nickname" });
  const onsubmit = attempt(error, async () => {
    const body = { name: save("name", name.value.trim()), player_key: playerKey() };
    saveGame(game.id, await request("POST", `${game.path}/seats`, { body }));
    goToGame(game.id);
  });
  const button = h("button.button.primary", "Take a seat");
  return h("form.join", { onsubmit }, h("label", "Your name", name), button, error);
}

function chair(view, seat) {
  const { kind, stand_in } = view.seats[seat];
  const role = stand_in ? "bot stands in" : seat === view.host ? "host" : kind === "bot" && "bot";
  return h(
    `li.chair.${kind}`,
    face(view.seats[seat], seat),
    h("bdi.name", nameOf(view, seat) ?? "Open seat"),
    h("small", role),
  );
}

export function lobbyScreen(game, first) {
  const chairs = h("ul.chairs");
  const [count, controls, standIn] = [h("p"), h(""), h("")];
  const invite = h("section.invite");
  const seated = first.seat !== null;
  const title = seated ? "Gather round" : "Pull up a chair";
  const heading = h("h1", { tabindex: -1 }, title);
  const felt = h(".felt", heading, count, chairs, controls, standIn);
  document.title = `${title} · Match Me!`;
  insist(() => request("GET", `${game.path}/invite`), showTrouble, game.signal).then(
    (answer) => fill(invite, invitation(answer)),
    () => invite.remove(),
  );

  function startButton() {
    const error = errorLine();
    const onclick = attempt(error, () => game.send("POST", "/start"));
    return [h("button.button.primary", { onclick }, "Start now, with bots"), error];
  }

  function update(view) {
    const open = view.seats.filter((seat) => seat.kind === "open").length;
    const seats = open === 1 ? "one seat" : `${open} seats`;
    count.textContent = `A game of ${decks.get(view.deck).noun}s, with ${seats} to fill.`;
    redraw(chairs, view.seats, () => {
      announce(`At the table: ${listed(view.seats.flatMap((seat) => seat.name ?? []))}.`);
      return view.seats.map((_, seat) => chair(view, seat));
    });
    const starts = view.seat === view.host;
    redraw(controls, starts, () => {
      if (!seated) return joinForm(game);
      return starts ? startButton() : h("p", "The host can also start early, with bots.");
    });
    offerStandIn(standIn, game, view);
  }
  return { element: h(".lobby", felt, invite), update };
}
