// One game: follows its view, shows the screen for its phase, and sends this seat's requests.

import { request, retrying } from "../lib/api.js";
import { fill, h, notify } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { showAgain } from "../lib/route.js";
import { savedGame, savedGames, saveGame } from "../lib/saved.js";
import { deckFor } from "../pieces/cards.js";
import { revealScreen } from "../reveal/reveal.js";
import { tableScreen } from "../table/table.js";
import { enter, pathOf } from "./entry.js";
import { follow } from "./live.js";

// A wait that a bot ends this soon is not drawn: it would flicker, and delay the next prompt.
const QUICK_BOT_MS = 60;

/** A screen is made from (game, view), and is { element, update(view) }. */
async function screenFor({ phase }) {
  if (phase === "lobby") return (await import("../lobby/lobby.js")).lobbyScreen;
  return phase === "finished" ? revealScreen : tableScreen;
}

const hasPlace = (view) => view.seat !== null || view.waiting_place !== null;

export function showGame(linked, root, signal) {
  function showRefusal(refusal) {
    if (signal.aborted) return;
    if (savedGame(linked).unfinished) saveGame(linked, { unfinished: false });
    const back = h("a.button.primary", { href: "./" }, t("gone.home"));
    fill(root, h(".sorry", h("h1", t("gone.title")), h("p", refusal.message), back));
  }
  enter(linked, signal).then((seat) => play(seat, root, signal, showRefusal), showRefusal);
}

function play({ id, token }, root, signal, showRefusal) {
  const path = pathOf(id);
  /** `view` and its `deck` are the latest drawn; each of the `watchers` is called with the next. */
  const game = { id, path, token, signal, send, watchers: new Set() };
  let version = 0;
  let makeScreen, screen, waiting;

  async function onView(view) {
    const [deck, make] = await Promise.all([deckFor(view.deck, view.language), screenFor(view)]);
    if (signal.aborted || view.version <= version) return;
    if (game.view && hasPlace(game.view) && !hasPlace(view)) return loseSeat();
    version = view.version;
    clearTimeout(waiting);
    if (view.legal_actions.length || view.result) draw(view, deck, make);
    else waiting = setTimeout(draw, QUICK_BOT_MS, view, deck, make);
  }

  function draw(view, deck, make) {
    if (signal.aborted) return;
    Object.assign(game, { view, deck });
    if (make !== makeScreen) {
      if (token) remember(view);
      makeScreen = make;
      screen = make(game, view);
      fill(root, screen.element);
      scrollTo(0, 0);
      root.querySelector("h1").focus({ preventScroll: true });
    }
    screen.update(view);
    game.watchers.forEach((watcher) => watcher(view));
  }

  /** Only a table's latest game can be unfinished. */
  function remember({ table_id: table, result }) {
    const stale = savedGames().filter((other) => other.table === table && other.unfinished);
    for (const other of stale) saveGame(other.id, { unfinished: false });
    saveGame(id, { table, unfinished: !result });
  }

  function loseSeat() {
    // Another tab may have saved a newer token meanwhile.
    if (savedGame(id).token === token) saveGame(id, { token: null, lost: true, unfinished: false });
    notify(t("seat.lost"));
    showAgain();
  }

  const onRefusal = (refusal) =>
    token && refusal.status === 401 ? loseSeat() : showRefusal(refusal);
  const expectVersion = follow({ path, token, signal, onView, onRefusal });

  // Another tab of this browser has taken a seat here.
  const seatedElsewhere = () => ![token, null, undefined].includes(savedGame(id).token);
  addEventListener("storage", () => seatedElsewhere() && showAgain(), { signal });

  /** For the routes that answer with a view and are harmless to repeat. */
  async function send(method, route, body) {
    const view = await retrying(() => request(method, path + route, { token, body }), signal);
    expectVersion(view.version);
    await onView(view);
  }
}
