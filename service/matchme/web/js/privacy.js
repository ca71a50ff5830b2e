// Making the bots forget this player.

import { request } from "./api.js";
import { attempt, byId, fill } from "./dom.js";
import { clearRecord } from "./record.js";
import { playerKey } from "./saved.js";

export function wirePrivacy() {
  const outcome = byId("forgotten");
  byId("forget").onclick = attempt(outcome, async () => {
    // The key stays: rematches go on under it, and their picks must be erasable too.
    await request("POST", "v1/memory/erase", { body: { player_key: playerKey() } });
    outcome.textContent = "Done. To the bots, you are a stranger again.";
  });
  byId("clear-record").onclick = () => {
    clearRecord();
    document.querySelectorAll(".record").forEach((board) => board.remove());
    outcome.textContent = "Your record of wins is cleared.";
  };
  byId("privacy").onclose = () => fill(outcome);
}
