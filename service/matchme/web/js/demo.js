// The landing page's little table, which shows the idea of the game without a word of rules.

import { bigWord, decks, turnable } from "./cards.js";
import { calm, fill, h, sleep } from "./dom.js";
import { face } from "./faces.js";

const ROUNDS = [
  ["Banana", "color", ["yellow", "yellow", "yellow"]],
  ["Pizza", "shape", ["triangle", "triangle", "circle"]],
  ["Trophy", "color", ["gold", "gold", "gold"]],
  ["Monday", "color", ["gray", "blue", "gray"]],
];
const KINDS = ["bot", "person", "bot"];

export async function runDemo(table, signal) {
  for (let round = 0; !signal.aborted; round++) {
    const [word, deck, picks] = ROUNDS[round % ROUNDS.length];
    const matched = new Set(picks).size === 1;
    const place = (id, seat) =>
      h("", turnable(decks.get(deck).card(id), seat), face({ kind: KINDS[seat] }, seat));
    const row = h(".demo-row", { "data-mood": "thinking" }, picks.map(place));
    fill(table, h(".bubble", bigWord(word)), row);
    for (const card of row.querySelectorAll(".turnable")) {
      if (!calm()) await sleep(450);
      card.classList.add("up");
    }
    if (!calm()) await sleep(400);
    row.dataset.mood = matched ? "glad" : "sad";
    row.append(h(`span.stamp.${matched ? "match" : "miss"}`, matched ? "Match!" : "Miss"));
    // It comes to rest on the first round, so that nothing moves for ever beside the text.
    if (calm() || round === ROUNDS.length) return;
    await sleep(2800);
  }
}
