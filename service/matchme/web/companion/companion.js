// Bots beside the real cards: one phone on the table plays for them. The game lives in this
// browser, and the server is only asked what a bot would play or say.

import { openDialog } from "../js/dialogs/dialog.js";
import { byId, fill } from "../js/lib/dom.js";
import { loadMessages, t, translatePage } from "../js/lib/messages.js";
import { setTitle, watchEncoder } from "../js/lib/notices.js";
import { load, save } from "../js/lib/saved.js";
import { deckFor } from "../js/pieces/cards.js";
import { playScreen } from "./play.js";
import { setupScreen } from "./setup.js";

/** `game` is { deck, language, bots, turns, hand, played: [{ word, card, byBot }], revealed }. */
async function show(game) {
  save("companion", game);
  const screen = game.played
    ? playScreen(game, await deckFor(game.deck, game.language), show)
    : await setupScreen(game, show);
  fill(byId("companion"), screen);
  (document.querySelector("[data-focus]") ?? document.querySelector("h1")).focus();
  // What the table is waiting to see matters more than the button that has the focus.
  document.querySelector("[data-news]")?.scrollIntoView({ block: "nearest" });
}

await loadMessages("companion");
translatePage();
setTitle(t("companion.title"));
watchEncoder();
const resume = () => show(load("companion", {}));
byId("open-language").addEventListener("click", () => openDialog("language"));
addEventListener("popstate", resume);
await resume();
