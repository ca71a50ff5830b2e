// The landing page: one click to a solo game.

import { attempt, byId, fill, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { setTitle } from "../lib/notices.js";
import { addressOf } from "../lib/route.js";
import { savedGames } from "../lib/saved.js";
import { cardFace } from "../pieces/cards.js";
import { recordBoard } from "../pieces/record.js";
import { showDaily } from "./daily.js";
import { runDemo } from "./demo.js";
import { showOptionCount, startGame } from "./new-game.js";

function deckBox(deck) {
  const cover = [deck.cards.length * 0.4, -1, 0].map((index) => cardFace(deck.cards.at(index)));
  return h(
    "button.box",
    { onclick: attempt(byId("start-error"), () => startGame(deck)) },
    h("span.cover", { "aria-hidden": "true" }, cover),
    h("b", t("home.play", { deck: deck.plural })),
    " ",
    h("small", t("home.solo")),
  );
}

export function showHome(decksById, signal) {
  const decks = [...decksById.values()];
  const unfinished = savedGames().find((game) => game.unfinished && game.token);
  fill(byId("resume"), unfinished && h("a", { href: addressOf(unfinished.id) }, t("home.resume")));
  fill(byId("boxes"), decks.map(deckBox));
  fill(byId("start-error"));
  fill(byId("home-record"), recordBoard());
  showOptionCount();
  addEventListener("storage", showOptionCount, { signal });
  showDaily(decks, signal);
  runDemo(decks, byId("demo"), signal);
  setTitle();
}
