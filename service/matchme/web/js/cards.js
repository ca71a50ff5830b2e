// The decks, and their cards as they lie on the table.

import { insist, request } from "./api.js";
import { h } from "./dom.js";
import { clearToast, showTrouble } from "./notices.js";

export const decks = new Map();

export async function loadDecks() {
  const answer = await insist(() => request("GET", "v1/decks"), showTrouble);
  for (const deck of answer.decks) {
    decks.set(deck.id, { ...deck, card: (id) => deck.cards.find((card) => card.id === id) });
  }
  clearToast();
}

export const picture = (card) => h("img", { src: card.picture, alt: "", draggable: "false" });

export const cardFace = (card) => h("span.card", picture(card), h("span.card-name", card.name));

/** Face down, until an ancestor or the card itself gets the class "up". */
export const turnable = (card, seat) =>
  h("span.turnable", h("span.back", { "data-seat": seat }), cardFace(card));

export const topicAt = (subject, level) =>
  subject.topics[Math.min(level, subject.topics.length) - 1];

export function subjectCard(subject, level) {
  const marked = topicAt(subject, level);
  const line = (topic, index) =>
    h(
      topic === marked ? "mark.topic" : "span.topic",
      { "data-level": index + 1, "aria-hidden": topic !== marked && "true" },
      h("bdi", topic.text),
    );
  const number = subject.own ? "★" : `${subject.number}`.padStart(2, "0");
  return h(
    "span.subject",
    h("span.genre", h("span", { "aria-hidden": "true" }, number), " ", subject.genre),
    subject.topics.map(line),
  );
}

const ruler = h("canvas").getContext("2d");
const RULER_FONT = "700 100px Fraunces, Georgia, serif";
// Without the font, words are measured in the one that takes its place.
export const loadFont = () => document.fonts.load(RULER_FONT).catch(() => {});

/** Carries its widths in em, from which the style sheet sets it as large as fits. */
export function bigWord(text) {
  ruler.font = RULER_FONT;
  const width = (part) => ruler.measureText(part).width / 100;
  const vars = { whole: width(text), widest: Math.max(...text.split(" ").map(width)) };
  return h("bdi.word", { vars }, text);
}
