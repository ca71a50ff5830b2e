// The reveal's rows: one for each turn, with a card for each seat.

import { fill, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { turnable } from "../pieces/cards.js";
import { clueNote } from "../table/coach.js";
import { reasonNote } from "./reasons.js";

/** Whether a pick went against a card that more seats played, or stood alone. */
function strayed(picks, pick) {
  const votes = (card) => picks.filter((other) => other === card).length;
  return votes(pick) === 1 || picks.some((other) => votes(other) > votes(pick));
}

/** A row for screen readers. A miss says who played what. */
export function rowInWords(view, deck, { word, picks, matched }) {
  if (matched) return t("said.match", { word, card: deck.card(picks[0]).name });
  const camp = (id) => {
    const names = view.seats.filter((_, seat) => picks[seat] === id).map(({ name }) => name);
    return t("said.camp", { names, card: deck.card(id).name });
  };
  return [t("said.miss", { word }), ...[...new Set(picks)].map(camp)].join(" ");
}

export function boardRow(view, deck, turn) {
  const note = h(".reason", { "aria-live": "polite" });

  function toggleReason(button, seat) {
    const opening = button.getAttribute("aria-expanded") === "false";
    for (const other of element.querySelectorAll("[aria-expanded]")) {
      other.setAttribute("aria-expanded", opening && other === button);
    }
    fill(note, opening && reasonNote(view.seats[seat], deck, turn.picks[seat], turn.reasons[seat]));
    note.scrollIntoView({ block: "nearest" });
  }

  function place(pick, seat) {
    const reason = turn.reasons[seat];
    const parts = [h("bdi.name", view.seats[seat].name), " ", turnable(deck.card(pick), seat)];
    const kind = strayed(turn.picks, pick) ? "pick.stray" : "pick";
    const vars = { face: view.seats[seat].color };
    if (!reason) return h(`span.${kind}`, { vars }, parts);
    const onclick = (event) => toggleReason(event.currentTarget, seat);
    const badge = turn.stand_ins.includes(seat) ? "stand_in" : reason.fallback ? "fallback" : "why";
    const label = h("span.why", t(`badge.${badge}`));
    return h(`button.${kind}`, { "aria-expanded": "false", onclick, vars }, parts, label);
  }

  const cards = turn.picks.map(place);
  const picks = h(".picks", { inert: "" }, cards);
  const spoken = (text) => h("bdi", { lang: view.language }, text);
  const topic = turn.topic !== turn.word && h("small", spoken(turn.topic));
  const outcome = h(".outcome");
  const said = h(".said", h("h2", spoken(turn.word)), topic, h("small.note", clueNote(view, turn)));
  const element = h("li.turn", said, picks, outcome, note);

  /** Leaves every card face up, and the row marked. */
  function settle() {
    const mark = turn.matched ? "match" : "miss";
    cards.forEach((card) => card.classList.add("up"));
    picks.inert = false;
    element.dataset.mark = mark;
    if (!outcome.firstChild) fill(outcome, h(`span.stamp.${mark}`, t(`stamp.${mark}`)));
  }
  return { element, cards, settle };
}
