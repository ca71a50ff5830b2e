// A table's options in a few words each, for everyone at it to see.

import { teammateName } from "../dialogs/fields.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { catalogIn, deckFor } from "../pieces/cards.js";

/** The options of the game that this table plays next. */
export function nextGame({ next_options, options, deck, language, clue_mode, turns, seats }) {
  const bots = next_options?.bots ?? seats.filter((seat) => seat.kind === "bot").length;
  return { ...options, deck, language, clue_mode, turns, ...next_options, bots };
}

export async function optionSummary(view) {
  const game = nextGame(view);
  const { languages } = await catalogIn();
  const facts = [
    (await deckFor(game.deck)).plural,
    languages.find(({ id }) => id === game.language)?.name,
    t(`mode.${game.clue_mode}`),
    t("summary.turns", { turns: game.turns, cards: game.hand_size }),
    game.level && t("summary.level", game),
    game.side === "hard" && t("summary.hard"),
    game.own_subjects && t("summary.own", { count: game.own_subjects }),
    game.turn_seconds && t("timer.seconds", { count: game.turn_seconds }),
    game.teammate !== "default" && t("summary.teammate", { name: teammateName(game.teammate) }),
    !game.characters && t("field.easy"),
    game.human_like && t("field.human_like"),
    view.result && t("summary.bots", { count: game.bots }),
  ];
  const items = facts.filter(Boolean).map((fact) => h("li", fact));
  return h("ul.summary", { "aria-label": t("settings.title") }, items);
}
