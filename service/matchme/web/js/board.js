// The reveal's rows: one for each turn, with a card for each seat.

import { turnable } from "./cards.js";
import { fill, h } from "./dom.js";
import { reasonNote } from "./reasons.js";
import { nameOf } from "./seats.js";

/** Whether a pick went against a card that more seats played, or stood alone. */
function strayed(picks, pick) {
  const votes = (card) => picks.filter((other) => other === card).length;
  return votes(pick) === 1 || picks.some((other) => votes(other) > votes(pick));
}

export function boardRow(view, deck, turn) {
  const note = h(".reason", { "aria-live": "polite" });

  function toggleReason(button, seat) {
    const opening = button.getAttribute("aria-expanded") === "false";
    for (const other of element.querySelectorAll("[aria-expanded]")) {
      other.setAttribute("aria-expanded", opening && other === button);
    }
    const { name } = view.seats[seat];
    fill(note, opening && reasonNote(name, deck, turn.picks[seat], turn.reasons[seat]));
    note.scrollIntoView({ block: "nearest" });
  }

  function place(pick, seat) {
    const reason = turn.reasons[seat];
    const parts = [h("span.unseen", `${nameOf(view, seat)}: `), turnable(deck.card(pick), seat)];
    const kind = strayed(turn.picks, pick) ? "pick.stray" : "pick";
    if (!reason) return h(`span.${kind}`, parts);
    const onclick = (event) => toggleReason(event.currentTarget, seat);
    const badge = h("span.why", reason.fallback ? "fallback" : "why?");
    return h(`button.${kind}`, { "aria-expanded": "false", onclick }, parts, badge);
  }

  const cards = turn.picks.map(place);
  const picks = h(".picks", { inert: "" }, cards);
  const topic = turn.topic !== turn.word && h("small", h("bdi", turn.topic));
  const outcome = h(".outcome");
  const said = h(".said", h("h2", h("bdi", turn.word)), topic);
  const element = h("li.turn", said, picks, outcome, note);

  /** Leaves every card face up, and the row marked. */
  function settle() {
    const mark = turn.matched ? "match" : "miss";
    cards.forEach((card) => card.classList.add("up"));
    picks.inert = false;
    element.dataset.mark = mark;
    if (!outcome.firstChild)
      fill(outcome, h(`span.stamp.${mark}`, turn.matched ? "Match!" : "Miss"));
  }
  return { element, cards, settle };
}
