// The card table during play.

import { isReplaced, tableControls, takeBackButton } from "../game/controls.js";
import { byId, h, notify, redraw } from "../lib/dom.js";
import { rich, t } from "../lib/messages.js";
import { announce, setTitle } from "../lib/notices.js";
import { load, savedGame } from "../lib/saved.js";
import { play } from "../lib/sound.js";
import { bigWord, cardFace, picture, subjectCard } from "../pieces/cards.js";
import { face } from "../pieces/faces.js";
import { awaited, isPresent } from "../pieces/seats.js";
import { can, clueNote, happenings, instruction, narration, tip } from "./coach.js";
import { handOfCards } from "./hand.js";
import { leadControls } from "./lead.js";
import { seatPlace } from "./places.js";
import { countdown } from "./timer.js";

// Bots answer in a burst of views; only the state that they leave is worth saying aloud.
const SETTLE_MS = 250;
const SLOW_BOT_MS = 3000;

function speech(view) {
  const leader = view.seats[view.leader];
  const waiting = view.word === null;
  const spoken = ["humming", "player"].includes(view.special) ? view.special : "word";
  const doing = waiting ? (view.subject ? "thinking" : "choosing") : spoken;
  const mine = view.leader === view.seat && !waiting;
  const caption = h("p", rich(`speech.${doing}${mine ? ".you" : ""}`, leader));
  const said = waiting
    ? h("span.dots", h("i"), h("i"), h("i"))
    : [bigWord(view.word, view.language), h("small.note", clueNote(view, view.said.at(-1)))];
  return h(".bubble.speech", face(leader, view.leader), caption, said);
}

function notepad(view, deck) {
  const line = (_, index) => {
    const card = view.played[index] && deck.card(view.played[index]);
    return h(
      "li",
      { "aria-current": index + 1 === view.turn && "step" },
      h("bdi", view.said[index]?.word),
      card && h("span.mine", card.name, picture(card)),
    );
  };
  const lines = Array.from({ length: view.turns }, line);
  return [h("h2", t("table.words")), h("ol", { lang: view.language }, lines)];
}

function setAside(view, deck) {
  const cards = view.removed.map((id) => h("li", cardFace(deck.card(id))));
  return cards.length > 0 && h("section.removed", h("h2", t("table.removed")), h("ul", cards));
}

export function tableScreen(game, first) {
  const { deck } = game;
  const [heading, timer, controls] = [h("h1", { tabindex: -1 }), countdown(), tableControls(game)];
  const seats = h("ul.seats", { "aria-label": t("table.seats") });
  const [subject, voice, pad] = [h(".pile"), h(".voice"), h("section.pad")];
  const [prompt, advice, takeBack, hand] = [h("h2.prompt"), h("p.tip"), h(".take-back"), h("")];
  const stage = h(".stage", !first.daily && subject, voice);
  const element = h(
    ".table",
    h(".felt", heading, seats, stage),
    h("section.hand", timer.element, prompt, advice, takeBack, hand, controls.element),
    pad,
    setAside(first, deck),
  );
  let before = first;
  let places, settling, slow, said, lastStep, turnSaidAloud;

  function speak(view) {
    const sentence = narration(view);
    if (sentence === said || !element.isConnected) return;
    announce((said = sentence));
    if (view.legal_actions.length) play("turn");
  }

  /** A card that the turn timer played must not pass for the player's own choice. */
  function tellOwnCard(view) {
    const card = deck.card(view.played.at(-1));
    const { draft } = savedGame(game.id);
    const confirmed = draft?.confirmed && draft.card === card.id;
    if (isReplaced(view)) announce(t("hand.played_for_you", card));
    else if (view.options.turn_seconds && !confirmed) notify(t("hand.played_for_you", card));
    else announce(t("said.you_played", card));
  }

  function sayBotsClue({ turn, word, language, seats, leader }) {
    if (word === null || turn === turnSaidAloud) return;
    turnSaidAloud = turn;
    if (!load("voices") || isPresent(seats[leader])) return;
    import("../lib/voice.js").then(({ sayAloud }) => sayAloud(word, language));
  }

  function excuseSlowBots(view) {
    const late = awaited(view).map((seat) => view.seats[seat]);
    if (late.some(isPresent) || !element.isConnected) return;
    const loading = view.options.teammate === "default" && byId("encoder").textContent;
    const names = late.map(({ name }) => name);
    advice.textContent = loading || t("tip.slow", { count: names.length, names });
    announce(advice.textContent);
  }

  /** Focus goes to the next thing to do, unless the player has put it elsewhere. */
  function guideFocus() {
    const next = element.querySelector("[data-first]");
    if (next) scrollToStep();
    if (![document.body, heading].includes(document.activeElement)) return;
    // On a phone, focusing the text box would cover the subject card with the keyboard.
    const covers = next?.id === "clue" && matchMedia("(pointer: coarse)").matches;
    (next && !covers ? next : heading).focus({ preventScroll: true });
  }

  /** Shows the hand and the step's last button, but never at the cost of the word. Nothing moves after this. */
  function scrollToStep() {
    const last = element.querySelector(".confirm, .take-back button") ?? hand;
    const overflow = last.getBoundingClientRect().bottom + 12 - innerHeight;
    scrollBy(0, Math.min(overflow, stage.getBoundingClientRect().top - 8));
  }

  function update(view) {
    const replaced = isReplaced(view);
    if (replaced) view = { ...view, legal_actions: [] };
    const { turn, word, choices, legal_actions } = view;
    const picking = can(view, "play").length > 0;
    const leading = legal_actions.length > 0 && !picking;
    const title = t("table.turn", view);
    setTitle(legal_actions.length ? t("table.your_move") : title);
    element.dataset.step = legal_actions[0]?.type ?? "wait";

    const kind = view.daily ? t("daily.title") : t("summary.level", view);
    redraw(heading, turn, () => [title, h("small", ` · ${kind}`)]);
    timer.update(view);
    redraw(seats, view.seats, () => {
      places = view.seats.map((_, seat) => seatPlace(view, seat));
      return places.map((place) => place.element);
    });
    places.forEach((place) => place.update(view));
    redraw(subject, [turn, view.subject], () => view.subject && subjectCard(view.subject, view));
    redraw(voice, [turn, word, view.subject, choices, leading && legal_actions], () =>
      leading ? leadControls(game, view) : speech(view),
    );
    prompt.textContent = instruction(view);
    advice.textContent = tip(view);
    redraw(takeBack, replaced, () => takeBackButton(game, view));
    redraw(hand, [view.hand, picking], () => view.seat !== null && handOfCards(game, view));
    redraw(pad, [turn, view.said, view.played], () => notepad(view, deck));
    controls.update(view);

    const step = JSON.stringify([turn, legal_actions, replaced]);
    if (step !== lastStep) guideFocus();
    lastStep = step;
    if (view.played.length > before.played.length) tellOwnCard(view);
    happenings(before, view).forEach(announce);
    before = view;
    sayBotsClue(view);
    [settling, slow].forEach(clearTimeout);
    settling = setTimeout(speak, SETTLE_MS, view);
    slow = setTimeout(excuseSlowBots, SLOW_BOT_MS, view);
  }
  return { element, update };
}
