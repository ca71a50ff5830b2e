// What to tell the player at each step. A first game teaches the rules as they come up.

import { listed } from "./dom.js";
import { encoderNews } from "./notices.js";
import { record } from "./record.js";
import { awaited } from "./seats.js";

export const can = (view, type) => view.legal_actions.filter((action) => action.type === type);

export function instruction(view) {
  if (view.seat === null) return "You are watching";
  if (view.seats[view.seat].stand_in) return "A bot is playing your seat";
  if (can(view, "play").length) return "Which card will everyone play?";
  if (view.legal_actions.length) return "You lead. Aim for one of these";
  return `Waiting for ${listed(awaited(view).map((seat) => view.seats[seat].name))}`;
}

export function tip(view) {
  if (view.seat === null) return "Every seat is taken. Guess along until the cards turn over!";
  if (awaited(view).every((seat) => view.seats[seat].kind === "bot") && encoderNews())
    return encoderNews();
  if (record().games > 0) return "";
  if (can(view, "choose").length) return "Choose the word that points at one card in your hand.";
  if (can(view, "say").length) return "A good clue makes everyone think of the same card.";
  if (view.turn === view.turns) return "Last card! Then they all turn over. One miss loses.";
  if (view.turn === 1) return "You all hold the same cards. Pick the one the others will pick.";
  if (view.turn === 2) return "A played card is gone for good, so spend the obvious ones wisely.";
  return "No peeking: cards stay face down until the last turn.";
}

/** The state of play in a sentence or two, for screen readers. */
export function narration(view) {
  const turn = `Turn ${view.turn} of ${view.turns}.`;
  const leader = view.seats[view.leader].name;
  const topic = view.topic && view.topic !== view.word ? ` The topic is ${view.topic}.` : "";
  if (view.word === null) {
    return `${turn} ${view.leader === view.seat ? "You lead" : `${leader} leads`}.${topic}`;
  }
  if (view.played.length === view.turn) return `Your card is down. ${instruction(view)}.`;
  return `${turn}${topic} ${leader} says: ${view.word}. ${instruction(view)}`;
}
