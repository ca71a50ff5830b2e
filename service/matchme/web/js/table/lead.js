// Leading a turn: choosing between subject cards, or saying a word.

import { attempt, errorLine, h } from "../lib/dom.js";
import { rich, t } from "../lib/messages.js";
import { load, savedGame, saveGame } from "../lib/saved.js";
import { subjectCard } from "../pieces/cards.js";
import { can } from "./coach.js";

const SYMBOLS = [..."+-!?&#*~"];

function clueForm(game, view, say, error) {
  const { draft } = savedGame(game.id);
  const kind = view.special ?? "word";
  const input = h("input", {
    id: "clue",
    value: draft?.turn === view.turn && draft.topic === view.topic ? draft.word : "",
    maxlength: 100,
    lang: view.language,
    dir: "auto",
    autocomplete: "off",
    enterkeyhint: "send",
    "aria-describedby": "clue-hint clue-error",
    "data-first": "",
    oninput: () => keep(input.value),
  });
  const submit = h("button.button.primary", t("lead.say"));
  function keep(word) {
    error.textContent = "";
    submit.textContent = t("lead.say");
    saveGame(game.id, { draft: { turn: view.turn, topic: view.topic, word } });
  }
  const enter = (word) => keep((input.value = word));
  const onsubmit = attempt(error, async () => {
    input.focus();
    await game.send("POST", "/actions", { ...say, word: input.value }).catch((refusal) => {
      if (refusal.code === "bots_not_ready") submit.textContent = t("lead.insist");
      throw refusal;
    });
  });
  if (load("microphone")) {
    import("./microphone.js").then(({ addMicrophone }) => addMicrophone(input, enter, error));
  }
  const key = (symbol) =>
    h("button.chip", { type: "button", onclick: () => enter(symbol) }, symbol);
  return h(
    "form",
    { onsubmit },
    h("label.ask", { for: "clue" }, rich(`lead.${kind}`, view)),
    h("small", { id: "clue-hint" }, t(`lead.${kind}.hint`)),
    kind === "symbol" && h(".row.symbols", SYMBOLS.map(key)),
    h(".say", input, submit),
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
  const again = t(choices.length ? "lead.redraw_two" : "lead.redraw");
  const redraw = can(view, "redraw").map((action) => button("link", action, again));

  if (choices.length) {
    const choice = (action) =>
      button("choice", action, subjectCard(view.choices[action.index], view));
    const ask = h("h2.ask", t("lead.choose"));
    return h(".choosing", ask, h(".choices", choices.map(choice)), error, redraw);
  }
  if (view.special === "player") {
    const names = says.map((action) => button("button", action, h("bdi", action.word)));
    const ask = [h("h2.ask", t("lead.player")), h("small", t("lead.player.hint"))];
    return h(".bubble.leading", ask, h(".row", names), error, redraw);
  }
  return h(".bubble.leading", clueForm(game, view, says[0], error), error, redraw);
}
