// Making the bots forget this player.

import { hedged, request } from "../lib/api.js";
import { attempt, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { playerKey } from "../lib/saved.js";
import { clearRecord } from "../pieces/record.js";
import { closeButton } from "./dialog.js";

export function content(dialog) {
  const outcome = h("p", { id: "forgotten", role: "status" });
  const forget = attempt(outcome, async () => {
    // The key stays: rematches go on under it, and their picks must be erasable too.
    await hedged(() => request("POST", "v1/memory/erase", { body: { player_key: playerKey() } }));
    outcome.textContent = t("privacy.forgotten");
  });
  function clear() {
    clearRecord();
    document.querySelectorAll(".record").forEach((board) => board.remove());
    outcome.textContent = t("privacy.cleared");
  }
  return [
    h("p", t("privacy.server")),
    h("p", t("privacy.browser")),
    outcome,
    h(
      ".row",
      h("button.button.primary", { onclick: forget }, t("privacy.forget")),
      h("button.button", { onclick: clear }, t("privacy.clear")),
      closeButton(dialog),
    ),
  ];
}
