// Starts the page, and shows the landing page or the game that the address names.

import { openDialog } from "./dialogs/dialog.js";
import { showHome } from "./home/home.js";
import { byId, fill, notify } from "./lib/dom.js";
import { t, translatePage } from "./lib/messages.js";
import { watchEncoder } from "./lib/notices.js";
import { gameInAddress } from "./lib/route.js";
import { wireSound } from "./lib/sound.js";
import { decksIn, loadFont } from "./pieces/cards.js";

// The game's scripts are a third of the page, so the landing page appears without them.
const loadGame = () => import("./game/game.js").catch(() => notify(t("unreachable")));
let visit;

async function show() {
  visit?.abort();
  visit = new AbortController();
  const id = gameInAddress();
  document.querySelector("dialog[open]")?.close();
  byId("home").hidden = Boolean(id);
  fill(byId("game"));
  const { signal } = visit;
  if (id) (await loadGame())?.showGame(id, byId("game"), signal);
  else showHome(decks, signal);
}

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) openDialog(opener.dataset.opens);
});

// The next prompt arrives within a double click or a held key, and must not be answered by it.
function ignoreRepeat(event) {
  const repeat = event.detail > 1 || (event.repeat && event.key === "Enter");
  if (!repeat || !event.target.closest("#game")) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreRepeat, true);
addEventListener("keydown", ignoreRepeat, true);

if (gameInAddress()) loadGame();
else byId("boxes").addEventListener("pointerenter", loadGame, { once: true });
translatePage();
wireSound(byId("sound"));
watchEncoder();
const [decks] = await Promise.all([decksIn(), loadFont()]);
addEventListener("popstate", show);
show();
