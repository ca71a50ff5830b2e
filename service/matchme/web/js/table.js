// The card table during play.

import { offerStandIn } from "./away.js";
import { bigWord, cardFace, decks, picture, subjectCard } from "./cards.js";
import { can, instruction, narration, tip } from "./coach.js";
import { h, redraw } from "./dom.js";
import { face } from "./faces.js";
import { handOfCards } from "./hand.js";
import { leadControls } from "./lead.js";
import { announce } from "./notices.js";
import { nameOf, seatPlace } from "./seats.js";
import { play } from "./sound.js";

// Bots answer in a burst of views; only the state that they leave is worth saying aloud.
const SETTLE_MS = 250;
const VERBS = { humming: "hum", player: "name" };

function speech(view) {
  const who = h("bdi", nameOf(view, view.leader));
  const speaker = face(view.seats[view.leader], view.leader);
  const mine = view.leader === view.seat;
  if (view.word === null) {
    const doing = view.subject ? "thinking of a word" : "choosing a subject";
    const dots = h("span.dots", h("i"), h("i"), h("i"));
    return h(".bubble.speech", speaker, h("p", who, mine ? " are " : " is ", doing), dots);
  }
  const verb = (VERBS[view.special] ?? "say") + (mine ? "" : "s");
  return h(".bubble.speech", speaker, h("p", who, ` ${verb}`), bigWord(view.word));
}

function notepad(view, deck) {
  const line = (_, index) => {
    const card = deck.card(view.played[index]);
    return h(
      "li",
      { "aria-current": index + 1 === view.turn && "step" },
      h("bdi", view.said[index]?.word),
      card && h("span.mine", card.name, picture(card)),
    );
  };
  return [h("h2", "Words so far"), h("ol", Array.from({ length: view.turns }, line))];
}

function setAside(view, deck) {
  const cards = view.removed.map((id) => h("li", cardFace(deck.card(id))));
  return cards.length > 0 && h("section.removed", h("h2", "Not in this game"), h("ul", cards));
}

export function tableScreen(game, first) {
  const deck = decks.get(first.deck);
  const heading = h("h1", { tabindex: -1 });
  const seats = h("ul.seats", { "aria-label": "Seats" });
  const [subject, voice, pad] = [h(".pile"), h(".voice"), h("section.pad")];
  const [prompt, advice, hand, standIn] = [h("h2.prompt"), h("p.tip"), h(""), h(".stand-in")];
  const element = h(
    ".table",
    h(".felt", heading, seats, h(".stage", subject, voice)),
    h("section.hand", prompt, advice, hand, standIn),
    pad,
    setAside(first, deck),
  );
  let places, settling, said, lastStep;

  function speak(view) {
    const sentence = narration(view);
    if (sentence === said || !element.isConnected) return;
    announce((said = sentence));
    if (view.legal_actions.length) play("turn");
  }

  /** Focus goes to the next thing to do, unless the player has put it elsewhere. */
  function guideFocus() {
    if (![document.body, heading].includes(document.activeElement)) return;
    const next = element.querySelector("[data-first]");
    // On a phone, focusing the text box would cover the subject card with the keyboard.
    const covers = next?.id === "clue" && matchMedia("(pointer: coarse)").matches;
    (next && !covers ? next : heading).focus({ preventScroll: true });
    if (next) scrollTo(0, 0);
  }

  function update(view) {
    const replaced = view.seats[view.seat]?.stand_in;
    if (replaced) view = { ...view, legal_actions: [] };
    const { turn, level, word, choices, legal_actions } = view;
    const picking = can(view, "play").length > 0;
    const leading = legal_actions.length > 0 && !picking;
    const title = `Turn ${turn} of ${view.turns}`;
    document.title = `${legal_actions.length ? "Your move" : title} · Match Me!`;
    element.dataset.step = legal_actions[0]?.type ?? "wait";

    redraw(heading, turn, () => [title, h("small", ` · level ${level}`)]);
    redraw(seats, view.seats, () => {
      places = view.seats.map((_, seat) => seatPlace(view, seat));
      return places.map((place) => place.element);
    });
    places.forEach((place) => place.update(view));
    redraw(subject, [turn, view.subject], () => view.subject && subjectCard(view.subject, level));
    redraw(voice, [turn, word, view.subject, choices, leading && legal_actions], () =>
      leading ? leadControls(game, view) : speech(view),
    );
    prompt.textContent = instruction(view);
    advice.textContent = tip(view);
    redraw(hand, [view.hand, picking], () => view.seat !== null && handOfCards(game, view));
    redraw(pad, [turn, view.said, view.played], () => notepad(view, deck));
    offerStandIn(standIn, game, view);
    const step = JSON.stringify([turn, legal_actions]);
    if (step !== lastStep) guideFocus();
    lastStep = step;
    clearTimeout(settling);
    settling = setTimeout(speak, SETTLE_MS, view);
  }
  return { element, update };
}
