// Telling the bots which game is on the table, and which cards are out.

import { attempt, errorLine, fill, h } from "../js/lib/dom.js";
import { language as pageLanguage, t } from "../js/lib/messages.js";
import { cardFace, catalogIn } from "../js/pieces/cards.js";

const FEWEST_TURNS = 5;
const MOST_BOTS = 5;

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);

function menu(name, choices, chosen, onchange) {
  const option = ([value, label]) =>
    h("option", { value, selected: value === chosen && "" }, label);
  return h("label", t(`companion.${name}`), h("select", { name, onchange }, choices.map(option)));
}

const numbers = (first, last) => range(first, last).map((number) => [number, `${number}`]);

export async function setupScreen(earlier, show) {
  const { languages } = await catalogIn();
  const known = languages.some(({ id }) => id === earlier.language);
  const language = known ? earlier.language : pageLanguage;
  const { decks } = await catalogIn(language);
  const deck = decks.get(earlier.deck) ?? [...decks.values()][0];
  const [error, count] = [errorLine("companion-error"), h("p.tip", { role: "status" })];

  function settings() {
    const fields = new FormData(form);
    const out = fields.getAll("removed");
    return {
      deck: fields.get("deck"),
      language: fields.get("language"),
      bots: Number(fields.get("bots")),
      turns: Number(fields.get("turns")),
      hand: deck.cards.map(({ id }) => id).filter((id) => !out.includes(id)),
    };
  }
  function recount() {
    fill(error);
    fill(count, t("companion.left", { count: settings().hand.length }));
  }
  function start() {
    const game = settings();
    if (game.hand.length < game.turns) throw new Error(t("companion.too_few", game));
    return show({ ...game, played: [], revealed: 0 });
  }
  const changeDeck = () => show(settings());
  const changeLanguage = () => show({ ...settings(), out: new FormData(form).getAll("removed") });
  const removable = (card) =>
    h(
      "label.held",
      h("input", {
        type: "checkbox",
        name: "removed",
        value: card.id,
        checked: earlier.out?.includes(card.id) && "",
      }),
      cardFace(card),
    );
  const form = h(
    "form",
    { onsubmit: attempt(error, start), oninput: recount },
    h(
      ".fields",
      menu(
        "deck",
        [...decks.values()].map(({ id, plural }) => [id, plural]),
        deck.id,
        changeDeck,
      ),
      menu(
        "language",
        languages.map(({ id, name }) => [id, name]),
        language,
        changeLanguage,
      ),
      menu("bots", numbers(1, MOST_BOTS), earlier.bots, recount),
      menu("turns", numbers(FEWEST_TURNS, deck.cards.length), earlier.turns, recount),
    ),
    h("h2", { id: "removed-title" }, t("companion.removed")),
    h("fieldset.fan.removable", { "aria-labelledby": "removed-title" }, deck.cards.map(removable)),
    count,
    error,
    h(".confirm", h("button.button.primary", t("companion.start"))),
  );
  recount();
  return [h("h1", { tabindex: -1 }, t("companion.title")), h("p", t("companion.pitch")), form];
}
