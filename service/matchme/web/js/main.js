// Starts the page, and shows the landing page or the game that the address names.

import { openDialog } from "./dialogs/dialog.js";
import { showGame } from "./game/game.js";
import { showHome } from "./home/home.js";
import { byId, fill } from "./lib/dom.js";
import { translatePage } from "./lib/messages.js";
import { watchEncoder } from "./lib/notices.js";
import { gameInAddress } from "./lib/route.js";
import { wireSound } from "./lib/sound.js";
import { decksIn, loadFont } from "./pieces/cards.js";

let visit;

function show() {
  visit?.abort();
  visit = new AbortController();
  const id = gameInAddress();
  document.querySelector("dialog[open]")?.close();
  byId("home").hidden = Boolean(id);
  fill(byId("game"));
  if (id) showGame(id, byId("game"), visit.signal);
  else showHome(decks, visit.signal);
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

translatePage();
wireSound(byId("sound"));
watchEncoder();
const [decks] = await Promise.all([decksIn(), loadFont()]);
addEventListener("popstate", show);
show();
