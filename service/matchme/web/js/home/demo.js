// The landing page's little table, which shows the idea of the game without a word of rules.

import { calm, fill, h, sleep } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { bigWord, turnable } from "../pieces/cards.js";
import { face } from "../pieces/faces.js";

const KINDS = ["bot", "person", "bot"];

/** The catalogue's rounds, "Word: card card card | …", for which some deck has the cards. */
function playableRounds(decks) {
  const round = (text) => {
    const [word, ids] = text.split(": ");
    const picks = ids.split(" ");
    const deck = decks.find(({ cards }) =>
      picks.every((id) => cards.some((card) => card.id === id)),
    );
    return deck ? [[word, picks.map(deck.card)]] : [];
  };
  const rounds = t("home.demo").split(" | ").flatMap(round);
  return rounds.length ? rounds : [["?", KINDS.map(() => decks[0].cards[0])]];
}

export async function runDemo(decks, table, signal) {
  const rounds = playableRounds(decks);
  for (let round = 0; !signal.aborted; round++) {
    const [word, picks] = rounds[round % rounds.length];
    const mark = new Set(picks).size === 1 ? "match" : "miss";
    const place = (card, seat) => h("", turnable(card, seat), face({ kind: KINDS[seat] }, seat));
    const row = h(".demo-row", { "data-mood": "thinking" }, picks.map(place));
    fill(table, h(".bubble", bigWord(word)), row);
    for (const card of row.querySelectorAll(".turnable")) {
      if (!calm()) await sleep(450);
      card.classList.add("up");
    }
    if (!calm()) await sleep(400);
    row.dataset.mood = mark === "match" ? "glad" : "sad";
    row.append(h(`span.stamp.${mark}`, t(`stamp.${mark}`)));
    // It comes to rest on the first round, so that nothing moves for ever beside the text.
    if (calm() || round === rounds.length) return;
    await sleep(2800);
  }
}
