// One game: follows its view, shows the screen for its phase, and sends this seat's requests.

import { insist, request } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { follow } from "./live.js";
import { lobbyScreen } from "./lobby.js";
import { clearToast, showTrouble } from "./notices.js";
import { revealScreen } from "./reveal.js";
import { goToGame } from "./route.js";
import { inheritSeat, savedGame, saveGame } from "./saved.js";
import { tableScreen } from "./table.js";

// A wait that a bot ends this soon is not drawn: it would flicker, and delay the next prompt.
const QUICK_BOT_MS = 60;

// A screen is made from (game, view), and is { element, update(view) }.
const SCREENS = {
  lobby: lobbyScreen,
  clue: tableScreen,
  pick: tableScreen,
  finished: revealScreen,
};

export function showGame(id, root, signal) {
  const path = `v1/games/${encodeURIComponent(id)}`;
  const { token } = savedGame(id);
  const game = { id, path, token, signal, send };
  let version = 0;
  let phase, screen, waiting;

  function onView(view) {
    if (signal.aborted) return;
    clearToast();
    if (token === undefined && inheritSeat(view)) return goToGame(id);
    if (view.version <= version) return;
    version = view.version;
    clearTimeout(waiting);
    if (view.legal_actions.length || view.result) draw(view);
    else waiting = setTimeout(draw, QUICK_BOT_MS, view);
  }

  function draw(view) {
    if (signal.aborted) return;
    if (SCREENS[view.phase] !== SCREENS[phase]) {
      if (token) saveGame(id, { unfinished: !view.result, names: view.names });
      byId("away").close();
      screen = SCREENS[view.phase](game, view);
      fill(root, screen.element);
      scrollTo(0, 0);
      root.querySelector("h1").focus({ preventScroll: true });
    }
    phase = view.phase;
    screen.update(view);
  }

  function onRefusal(refusal) {
    if (token && refusal.status === 401) {
      saveGame(id, { token: null });
      return goToGame(id);
    }
    if (token) saveGame(id, { unfinished: false });
    clearToast();
    const back = h("a.button.primary", { href: "./" }, "Start a new game");
    fill(root, h(".sorry", h("h1", "This table is empty"), h("p", refusal.message), back));
  }

  const expectVersion = follow({ path, token, signal, onView, onTrouble: showTrouble, onRefusal });

  /** For the routes that answer with a view, all of which are harmless to repeat. */
  async function send(method, route, body) {
    const sending = () => request(method, path + route, { token, body });
    const view = await insist(sending, showTrouble, signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!view) return;
    expectVersion(view.version);
    onView(view);
  }
}
