// Leading a turn: choosing between subject cards, or saying a word.

import { decks, subjectCard } from "./cards.js";
import { can } from "./coach.js";
import { attempt, errorLine, h } from "./dom.js";
import { savedGame, saveGame } from "./saved.js";

const SYMBOLS = [..."+-!?&#*~"];
const SPECIAL = {
  humming: ["Hum a tune, then name it", "Bots cannot hear, so type its title."],
  symbol: ["Give a symbol as your clue", "Tap one, or type your own."],
  player: ["Name one of the players", "Which card suits them?"],
};

function clueForm(game, view, say, error) {
  const { draft } = savedGame(game.id);
  const [ask, hint] = SPECIAL[view.special] ?? [
    ["Say a word for ", h("bdi", `“${view.topic}”`)],
    `Anything that does not name a ${decks.get(view.deck).noun}.`,
  ];
  const input = h("input", {
    id: "clue",
    value: draft?.turn === view.turn && draft.topic === view.topic ? draft.word : "",
    maxlength: 100,
    dir: "auto",
    autocomplete: "off",
    enterkeyhint: "send",
    "aria-describedby": "clue-hint clue-error",
    "data-first": "",
    oninput: () => keep(input.value),
  });
  function keep(word) {
    error.textContent = "";
    saveGame(game.id, { draft: { turn: view.turn, topic: view.topic, word } });
  }
  const onsubmit = attempt(error, async () => {
    input.focus();
    await game.send("POST", "/actions", { ...say, word: input.value });
  });
  const key = (symbol) =>
    h("button.chip", { type: "button", onclick: () => keep((input.value = symbol)) }, symbol);
  return h(
    "form",
    { onsubmit },
    h("label.ask", { for: "clue" }, ask),
    h("small", { id: "clue-hint" }, hint),
    view.special === "symbol" && h(".row.symbols", SYMBOLS.map(key)),
    h(".say", input, h("button.button.primary", "Say it")),
  );
}

export function leadControls(game, view) {
  const error = errorLine("clue-error");
  const button = (kind, action, ...label) =>
    h(
      `button.${kind}`,
      {
        onclick: attempt(error, () => game.send("POST", "/actions", action)),
        "data-first": action === view.legal_actions[0] && "",
      },
      label,
    );
  const [choices, says] = [can(view, "choose"), can(view, "say")];
  const again = choices.length ? "Draw two new cards" : "Draw another subject";
  const redraw = can(view, "redraw").map((action) => button("link", action, `${again} (once)`));

  if (choices.length) {
    const choice = (action) =>
      button("choice", action, subjectCard(view.choices[action.index], view.level));
    const ask = h("h2.ask", "Choose this turn’s word");
    return h(".choosing", ask, h(".choices", choices.map(choice)), error, redraw);
  }
  if (view.special === "player") {
    const names = says.map((action) => button("button", action, h("bdi", action.word)));
    const [ask, hint] = SPECIAL.player;
    return h(
      ".bubble.leading",
      h("h2.ask", ask),
      h("small", hint),
      h(".row", names),
      error,
      redraw,
    );
  }
  return h(".bubble.leading", clueForm(game, view, says[0], error), error, redraw);
}
