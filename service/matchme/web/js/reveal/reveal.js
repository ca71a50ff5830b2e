// The reveal: cards turn over row by row, then comes the verdict.

import { tableControls } from "../game/controls.js";
import { calm, fill, h, notify, redraw, sleep } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { announce, setTitle } from "../lib/notices.js";
import { savedGame, saveGame } from "../lib/saved.js";
import { play } from "../lib/sound.js";
import { face } from "../pieces/faces.js";
import { countGame } from "../pieces/record.js";
import { nameTag } from "../pieces/seats.js";
import { boardRow, rowInWords } from "./board.js";
import { afterwards, confetti, rematchButton, verdict } from "./verdict.js";

const BEAT_MS = 260;

export function revealScreen(game, view) {
  const { deck } = game;
  const { turns, won } = view.result;
  const rows = turns.map((turn) => boardRow(view, deck, turn));
  const pips = turns.map(() => h("i"));
  const heading = h("h1", { tabindex: -1 }, t("reveal.title"));
  const skip = h("button.button", { onclick: () => finish() }, t("reveal.skip"));
  const [score, rematch, more] = [h("p"), h(".rematch", { hidden: "" }), h("", skip)];
  const [daily, controls] = [h(".daily-result"), tableControls(game)];
  const tally = h(".pips", { "aria-hidden": "true" }, pips);
  const player = (who, seat) => h("", face(who, seat), nameTag(view, seat));
  const faces = h(".faces", { "aria-hidden": "true" }, view.seats.map(player));
  const element = h(
    ".reveal",
    { "data-seats": view.seats.length, vars: { seats: view.seats.length } },
    h("section.verdict", heading, tally, score, rematch, daily, more),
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
    const { picks, matched } = turns[index];
    row.classList.add("now");
    row.scrollIntoView({ block: "nearest", behavior: "smooth" });
    faces.dataset.mood = "thinking";
    // A player knows their own card, so it goes first.
    const order = [...cards.keys()].sort((a, b) => (b === view.seat) - (a === view.seat));
    const forTheWin =
      index === turns.length - 1 && turns.slice(0, -1).every((turn) => turn.matched);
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
    announce(rowInWords(view, deck, turns[index]));
    await sleep(BEAT_MS * 1.5);
  }

  function finish() {
    if (over()) return;
    element.dataset.ending = won ? "won" : "lost";
    const untold = turns.filter((_, index) => !rows[index].element.dataset.mark);
    turns.forEach((_, index) => settle(index));
    faces.dataset.mood = won ? "glad" : "";
    [heading.textContent, score.textContent] = verdict(view);
    setTitle(heading.textContent);
    announce([...verdict(view), ...untold.map((turn) => rowInWords(view, deck, turn))].join(" "));
    rematch.hidden = Boolean(view.daily);
    fill(more, afterwards(view, deck), controls.element);
    if (view.daily && view.seat !== null) showEveryonesPicks();
    saveGame(game.id, { revealed: true });
    heading.focus({ preventScroll: true });
    scrollTo({ top: 0, behavior: calm() ? "auto" : "smooth" });
    if (!won || seenBefore) return;
    play("win");
    if (!calm()) element.append(confetti(view, deck));
  }

  async function showEveryonesPicks() {
    const places = rows.map((row) => row.element);
    const { showCrowd } = await import("./crowd.js");
    showCrowd(game, places, daily).catch((error) => game.signal.aborted || notify(error.message));
  }

  async function perform() {
    setTitle(t("reveal.title"));
    const last = view.played.at(-1);
    const own = last && !turns.at(-1).stand_ins.includes(view.seat);
    if (own && !seenBefore) announce(t("said.you_played", deck.card(last)));
    countGame(view);
    if (!calm() && !seenBefore) {
      await sleep(BEAT_MS * 2);
      for (const index of turns.keys()) if (!over()) await turnOver(index);
    }
    finish();
  }

  function update(latest) {
    const { next_options, waiting_place, seats } = latest;
    const left = seats.map((seat) => seat.left);
    redraw(rematch, [latest.rematch, next_options, waiting_place, left], () => {
      if (latest.rematch) [announce, setTitle].forEach((tell) => tell(t("rematch.begun")));
      return rematchButton(game, latest);
    });
    controls.update(latest);
    if (!begun) perform();
    begun = true;
  }
  return { element, update };
}
