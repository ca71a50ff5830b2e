// Starts the page, and shows the landing page or the game that the address names.

import { loadDecks, loadFont } from "./cards.js";
import { byId, fill } from "./dom.js";
import { showGame } from "./game.js";
import { showHome } from "./home.js";
import { clearToast, watchEncoder } from "./notices.js";
import { wirePrivacy } from "./privacy.js";
import { gameInAddress } from "./route.js";
import { load } from "./saved.js";
import { wireSound } from "./sound.js";

let visit;

function show() {
  visit?.abort();
  visit = new AbortController();
  const id = gameInAddress();
  document.querySelector("dialog[open]")?.close();
  clearToast();
  byId("home").hidden = Boolean(id);
  fill(byId("game"));
  if (id) showGame(id, byId("game"), visit.signal);
  else showHome(visit.signal);
}

addEventListener("click", ({ target }) => {
  if (target.matches("[data-closes]")) target.closest("dialog").close();
  if (!target.dataset.opens) return;
  const dialog = byId(target.dataset.opens);
  const name = dialog.querySelector("[name=name]");
  if (name) name.value = name.defaultValue = load("name", "");
  dialog.showModal();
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

wireSound(byId("sound"));
wirePrivacy();
watchEncoder();
await Promise.all([loadDecks(), loadFont()]);
addEventListener("popstate", show);
show();
