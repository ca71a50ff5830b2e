// Why a bot played its card.

import { picture } from "./cards.js";
import { h, listed } from "./dom.js";

function grounds({ source, leaned_on }) {
  const words = listed(leaned_on.map((word) => `“${word}”`));
  if (source === "chance") return "I picked at random.";
  if (source === "unsure") return "That word is new to me, so I guessed.";
  if (source === "similarity") return "I compared the word with each card.";
  if (source === "community") return "I went by what people here have played for it.";
  if (!words) return "";
  return source === "lexicon" ? `I know ${words}.` : `It made me think of ${words}.`;
}

function odds(label, card, share) {
  return h(
    ".odds",
    picture(card),
    h("span", h("b", card.name), ` ${Math.round(share * 100)}% ${label}`),
    h("span.meter", { vars: { share } }),
  );
}

export function reasonNote(name, deck, pick, reason) {
  return [
    h("h3", h("bdi", name), "’s thinking"),
    reason.fallback &&
      h("p.caution", h("b", "Fallback: "), "the built-in bot answered instead. ", reason.fallback),
    h("p", reason.text ? h("q", reason.text) : grounds(reason)),
    odds("sure", deck.card(pick), reason.confidence),
    reason.runner_up && odds("runner-up", deck.card(reason.runner_up), reason.runner_up_confidence),
    reason.remembered &&
      h("p", h("b", "Remembers you. "), "Earlier picks by someone at this table weighed in."),
  ];
}
