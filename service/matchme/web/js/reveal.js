// The reveal: cards turn over row by row, then comes the verdict.

import { boardRow } from "./board.js";
import { decks } from "./cards.js";
import { calm, fill, h, listed, redraw, sleep } from "./dom.js";
import { face } from "./faces.js";
import { announce } from "./notices.js";
import { countGame } from "./record.js";
import { savedGame, saveGame } from "./saved.js";
import { nameOf } from "./seats.js";
import { play } from "./sound.js";
import { afterwards, confetti, rematchButton, verdict } from "./verdict.js";

const BEAT_MS = 260;

export function revealScreen(game, view) {
  const deck = decks.get(view.deck);
  const { turns, won } = view.result;
  const rows = turns.map((turn) => boardRow(view, deck, turn));
  const pips = turns.map(() => h("i"));
  const heading = h("h1", { tabindex: -1 }, "Cards up!");
  const skip = h("button.button", { onclick: () => finish() }, "Skip");
  const [score, rematch, more] = [h("p"), h(".rematch", { hidden: "" }), h("", skip)];
  const tally = h(".pips", { "aria-hidden": "true" }, pips);
  const player = (who, seat) => h("", face(who, seat), h("bdi.name", nameOf(view, seat)));
  const faces = h(".faces", { "aria-hidden": "true" }, view.seats.map(player));
  const element = h(
    ".reveal",
    { vars: { seats: view.seats.length } },
    h("section.verdict", heading, tally, score, rematch, more),
    h(
      ".felt",
      faces,
      h(
        "ol",
        rows.map((row) => row.element),
      ),
    ),
  );
  const over = () => game.signal.aborted || element.dataset.ending;
  const seenBefore = savedGame(game.id).revealed;
  let begun = false;

  function settle(index) {
    const { matched } = turns[index];
    rows[index].settle();
    rows[index].element.classList.remove("now");
    pips[index].className = matched ? "match" : "miss";
    pips[index].textContent = matched ? "✓" : "✕";
    faces.dataset.mood = matched ? "glad" : "sad";
  }

  async function turnOver(index) {
    const { element: row, cards } = rows[index];
    const { word, picks, matched } = turns[index];
    row.classList.add("now");
    row.scrollIntoView({ block: "nearest", behavior: "smooth" });
    faces.dataset.mood = "thinking";
    // A player knows their own card, so it goes first.
    const order = [...cards.keys()].sort((a, b) => (b === view.seat) - (a === view.seat));
    const forTheWin = index === turns.length - 1 && turns.slice(0, -1).every((t) => t.matched);
    for (const [shown, seat] of order.entries()) {
      // The first answer to a row and its last card keep them waiting, while it can still match.
      const alive = order.slice(0, shown).every((other) => picks[other] === picks[order[0]]);
      const decides = alive && [1, order.length - 1].includes(shown);
      const card = cards[seat];
      card.classList.toggle("trembling", decides);
      await sleep(BEAT_MS * (decides ? (forTheWin ? 5 : 2.2) : 1));
      card.classList.remove("trembling");
      if (over()) return;
      card.classList.add("up");
      play("card");
    }
    await sleep(BEAT_MS);
    if (over()) return;
    settle(index);
    play(matched ? "match" : "miss");
    const names = [...new Set(picks)].map((id) => deck.card(id).name);
    announce(`${word}: ${matched ? "match" : "miss"}. ${listed(names)}.`);
    await sleep(BEAT_MS * 1.5);
  }

  function finish() {
    if (over()) return;
    element.dataset.ending = won ? "won" : "lost";
    turns.forEach((_, index) => settle(index));
    faces.dataset.mood = won ? "glad" : "";
    [heading.textContent, score.textContent] = verdict(view);
    document.title = `${heading.textContent} · Match Me!`;
    announce(verdict(view).join(" "));
    rematch.hidden = false;
    fill(more, afterwards(view, deck));
    saveGame(game.id, { revealed: true });
    heading.focus({ preventScroll: true });
    scrollTo({ top: 0, behavior: calm() ? "auto" : "smooth" });
    if (!won || seenBefore) return;
    play("win");
    if (!calm()) element.append(confetti(view, deck));
  }

  async function perform() {
    document.title = "Cards up! · Match Me!";
    countGame(view);
    if (!calm() && !seenBefore) {
      await sleep(BEAT_MS * 2);
      for (const index of turns.keys()) if (!over()) await turnOver(index);
    }
    finish();
  }

  function update(latest) {
    redraw(rematch, latest.rematch, () => {
      if (latest.rematch) announce("A rematch has begun.");
      return rematchButton(game, latest);
    });
    if (!begun) perform();
    begun = true;
  }
  return { element, update };
}
