// A card with its probability, as a figure and a bar.

import { h } from "../lib/dom.js";
import { picture } from "./cards.js";

export const odds = (card, probability, label) =>
  h(
    ".odds",
    picture(card),
    h("span", h("b", { lang: card.language }, card.name), " ", label),
    h("span.meter", { vars: { probability } }),
  );
