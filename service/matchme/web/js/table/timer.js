// The turn timer's countdown.

import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { announce } from "../lib/notices.js";

const WARNING_SECONDS = 10;

export function countdown() {
  const element = h("span.timer", { role: "timer" });
  let ticking;

  function update({ seconds_left, legal_actions }) {
    const deadline = Date.now() + seconds_left * 1000;
    function tick() {
      const count = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
      element.textContent = t("timer.left", { count });
      element.classList.toggle("urgent", count <= WARNING_SECONDS);
      if (count === WARNING_SECONDS && legal_actions.length) announce(element.textContent);
      if (count > 0 && element.isConnected) ticking = setTimeout(tick, 1000);
    }
    clearTimeout(ticking);
    element.hidden = seconds_left === null;
    if (!element.hidden) tick();
  }
  return { element, update };
}
