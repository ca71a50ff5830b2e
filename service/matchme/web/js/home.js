// The landing page: one click to a solo game.

import { request } from "./api.js";
import { cardFace, decks } from "./cards.js";
import { runDemo } from "./demo.js";
import { attempt, byId, fill, h } from "./dom.js";
import { newGame, wireOptions } from "./options.js";
import { recordBoard } from "./record.js";
import { addressOf, goToGame } from "./route.js";
import { savedGames, saveGame, save } from "./saved.js";

const COVERS = { color: ["blue", "gold", "red"], shape: ["drop", "star", "heart"] };
const optionsReady = wireOptions();

async function start(deck, seating) {
  await optionsReady;
  const body = { ...newGame(deck), ...seating };
  const { game_id, token } = await request("POST", "v1/games", { body });
  saveGame(game_id, { token });
  goToGame(game_id);
}

function deckBox(deck) {
  const cover = (COVERS[deck.id]?.map(deck.card) ?? deck.cards.slice(0, 3)).map(cardFace);
  return h(
    "button.box",
    { "data-deck": deck.id, onclick: attempt(byId("start-error"), () => start(deck)) },
    h("span.cover", { "aria-hidden": "true" }, cover),
    h("b", `Play ${deck.noun}s`),
    " ",
    h("small", "solo, with bots"),
  );
}

function wireFriends() {
  const form = byId("friends-form");
  const { name, deck, bots, open_seats } = form.elements;
  const option = ({ id, noun }) => h("option", { value: id }, `${noun}s`);
  fill(deck, [...decks.values()].map(option));
  form.onsubmit = attempt(form.querySelector(".error"), async () => {
    save("name", name.value.trim());
    await start(decks.get(deck.value), { bots: +bots.value, open_seats: +open_seats.value });
  });
}

export function showHome(signal) {
  const unfinished = savedGames().find((game) => game.unfinished && game.token);
  const resume = unfinished && h("a", { href: addressOf(unfinished.id) }, "Back to your game →");
  fill(byId("resume"), resume);
  fill(byId("boxes"), [...decks.values()].map(deckBox));
  fill(byId("home-record"), recordBoard());
  wireFriends();
  runDemo(byId("demo"), signal);
  document.title = "Match Me!";
}
