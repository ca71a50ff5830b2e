// The decks, and their cards as they lie on the table.

import { request, retrying } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { language as pageLanguage } from "../lib/messages.js";

const catalogs = new Map();

/** The server's `decks` in one language, by id, and the `languages` that it offers. */
export function catalogIn(language = pageLanguage) {
  async function load() {
    const answer = await retrying(() => request("GET", `v1/decks?language=${language}`));
    const decks = answer.decks.map((deck) => [deck.id, indexed({ language, ...deck })]);
    return { decks: new Map(decks), languages: answer.languages };
  }
  if (!catalogs.has(language)) catalogs.set(language, load());
  return catalogs.get(language);
}

export const decksIn = async (language) => (await catalogIn(language)).decks;

/** A game can outlive its deck, or a card of it, on the server. It then shows the ids. */
export const deckFor = async (id, language) =>
  (await decksIn(language)).get(id) ?? indexed({ id, noun: id, plural: id, cards: [] });

function indexed(deck) {
  for (const card of deck.cards) card.language = deck.language;
  const card = (id) =>
    deck.cards.find((card) => card.id === id) ?? { id, name: id, picture: "web/icon.svg" };
  return { ...deck, card };
}

export const picture = (card) =>
  h("img.picture", { src: card.picture, alt: "", draggable: "false" });

export const cardFace = (card) =>
  h("span.card", picture(card), h("span.card-name", { lang: card.language }, card.name));

/** Face down, until an ancestor or the card itself gets the class "up". */
export const turnable = (card, seat) =>
  h("span.turnable", h("span.back", { "data-seat": seat }), cardFace(card));

export const topicAt = (subject, level) =>
  subject.topics[Math.min(level, subject.topics.length) - 1];

export function subjectCard(subject, { level, language }) {
  const marked = topicAt(subject, level);
  const line = (topic, index) =>
    h(
      topic === marked ? "mark.topic" : "span.topic",
      { "data-level": index + 1, "aria-hidden": topic !== marked && "true" },
      h("bdi", { vars: { widest: widestWord(topic.text, language) } }, topic.text),
    );
  const number = subject.own ? "★" : `${subject.number}`.padStart(2, "0");
  return h(
    "span.subject",
    { lang: language },
    h("span.genre", h("span", { "aria-hidden": "true" }, number), " ", subject.genre),
    subject.topics.map(line),
  );
}

const ruler = h("canvas").getContext("2d");
const RULER_FONT = "700 100px Fraunces, Georgia, serif";
// Without the font, words are measured in the one that takes its place.
export const loadFont = () => document.fonts.load(RULER_FONT).catch(() => {});

/** In em. From it, the style sheet sets text as large as fits. */
function width(text) {
  ruler.font = RULER_FONT;
  return ruler.measureText(text).width / 100;
}

function widestWord(text, language) {
  const words = [...new Intl.Segmenter(language, { granularity: "word" }).segment(text)];
  return Math.max(...words.map(({ segment }) => width(segment)));
}

export function bigWord(text, language = pageLanguage) {
  const vars = { whole: width(text), widest: widestWord(text, language) };
  return h("bdi.word", { lang: language, vars }, text);
}
