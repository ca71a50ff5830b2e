// The fields of the forms that set up a game.

import { Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { hasMessage, t } from "../lib/messages.js";
import { load } from "../lib/saved.js";
import { catalogIn } from "../pieces/cards.js";
import { enabledTeammates, subjectLines } from "../home/new-game.js";

export const MAX_SEATS = 6;
const FEWEST_TURNS = 5;
const TIMERS = [15, 30, 60, 120, 300];

export const range = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => [first + index, `${first + index}`]);

/** `choices` are pairs of a value and its label. The first is shown if none has `value`. */
export function select(name, choices, value, kind = "label") {
  const option = ([id, label]) =>
    h("option", { value: id, selected: `${id}` === `${value}` }, label);
  return h(kind, t(`field.${name}`), h("select", { name }, choices.map(option)));
}

export const checkbox = (name, checked, label, more) =>
  h(
    "label.wide.check",
    h("input", { type: "checkbox", name, checked: Boolean(checked) }),
    h("span", label, h("small", more)),
  );

export function nameField(attributes) {
  const value = load("name", "");
  const input = { name: "name", value, maxlength: 32, autocomplete: "nickname", ...attributes };
  return h("label", t("field.name"), h("input", input));
}

export function deckField(decks, value) {
  const choices = [...decks.values()].map((deck) => [deck.id, deck.plural]);
  return select("deck", choices, value);
}

export function timerField(value) {
  const seconds = [...new Set([...TIMERS, value || TIMERS[0]])];
  const choices = seconds.map((count) => [count, t("timer.seconds", { count })]);
  return select("turn_seconds", [["", t("timer.none")], ...choices], value, "label.wide");
}

export const teammateName = (name) =>
  hasMessage(`teammate.${name}`) ? t(`teammate.${name}`) : name;

/** The options that every kind of game has, showing `chosen`. */
export async function gameFields(chosen) {
  const [{ decks, languages }, teammates] = await Promise.all([catalogIn(), enabledTeammates()]);
  const most = (measure) => Math.max(...[...decks.values()].map(measure));
  const sizes = range(
    FEWEST_TURNS,
    most((deck) => deck.cards.length),
  );
  const hard = [...decks.values()].filter((deck) => deck.sides.includes("hard"));
  const list = (name, usual, choices, kind) =>
    select(name, [["", usual], ...choices], chosen[name], kind);
  const flag = (name) => checkbox(name, chosen[name], t(`field.${name}`), t(`field.${name}.more`));
  const others = teammates.filter((name) => name !== "default");
  const modes = ["think", "select"].map((mode) => [mode, t(`mode.${mode}`)]);
  const hardSide = ["hard", t("side.hard", { decks: hard.map((deck) => deck.plural) })];
  const topics = { name: "subjects", rows: 3, placeholder: t("field.subjects.example") };
  return [
    list(
      "language",
      t("field.language.usual"),
      languages.map(({ id, name }) => [id, name]),
    ),
    list(
      "teammate",
      t("usual"),
      others.map((name) => [name, teammateName(name)]),
    ),
    flag("easy"),
    flag("human_like"),
    list("clue_mode", t("mode.usual"), modes, "label.wide"),
    hard.length > 0 && list("side", t("side.regular"), [hardSide]),
    list(
      "level",
      t("level.rising"),
      range(
        1,
        most((deck) => deck.levels),
      ),
    ),
    list("turns", sizes[0][1], sizes.slice(1)),
    list("hand_size", t("usual"), sizes),
    h("small.wide", t("options.limits")),
    h(
      "label.wide",
      t("field.subjects"),
      h("small", t("field.subjects.more")),
      h("textarea", { ...topics, "aria-describedby": "options-error" }, chosen.subjects),
    ),
  ];
}

/** The server numbers subject cards; the player sees lines, blank ones included. */
export function explain(error, subjects) {
  const card = error instanceof Refusal && subjectLines(subjects)[error.params.line - 1];
  return card ? t("refusal.line", { line: card.line, sentence: error.message }) : error.message;
}
