// How to play.

import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { closeButton } from "./dialog.js";

const step = (name) => h("li", h("b", t(`rules.${name}`)), t(`rules.${name}.more`));

export const content = (dialog) => [
  h("ol.steps", ["word", "card", "reveal"].map(step)),
  h("p", h("small", t("rules.keyboard"))),
  closeButton(dialog, t("rules.done"), "button.button.primary"),
];
