// Why a bot played its card.

import { h } from "../lib/dom.js";
import { hasMessage, percent, rich, t } from "../lib/messages.js";
import { odds } from "../pieces/odds.js";

function grounds({ source, leaned_on }) {
  if (hasMessage(`source.${source}`)) return t(`source.${source}`);
  const words = leaned_on.map((word) => t("quoted", { word }));
  return words.length > 0 && t(source === "lexicon" ? "reason.knew" : "reason.recalled", { words });
}

export function reasonNote(seat, deck, pick, reason) {
  const { fallback, spent, undealt, confidence, runner_up, runner_up_confidence } = reason;
  const line = (label, id, probability) =>
    odds(deck.card(id), probability, t(label, { percent: percent(probability) }));
  // With the first choice gone, the figures only rank the cards that were left.
  const secondBest = spent || undealt;
  return [
    h("h3", rich(seat.kind === "bot" ? "reason.title" : "reason.title.stand_in", seat)),
    fallback && h("p.caution", t("reason.fallback", { why: fallback })),
    spent && h("p", h("b", t("reason.spent", deck.card(spent)))),
    undealt && h("p", h("b", t("reason.undealt", deck.card(undealt)))),
    h("p", reason.text ? h("q", reason.text) : grounds(reason)),
    reason.taste && h("p", h("b", t("reason.taste", deck.card(pick)))),
    line(secondBest ? "reason.of_the_rest" : "reason.sure", pick, confidence),
    runner_up && line("reason.runner_up", runner_up, runner_up_confidence),
    reason.remembered && h("p", t("reason.remembered")),
  ];
}
