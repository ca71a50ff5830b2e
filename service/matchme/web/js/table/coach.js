// What to tell the player at each step. A first game teaches the rules as they come up.

import { t } from "../lib/messages.js";
import { topicAt } from "../pieces/cards.js";
import { record } from "../pieces/record.js";
import { awaited } from "../pieces/seats.js";

export const can = (view, type) => view.legal_actions.filter((action) => action.type === type);
const namesOf = (view, seats) => seats.map((seat) => view.seats[seat].name);

export function instruction(view) {
  if (view.seat === null) return t("prompt.watching");
  if (view.seats[view.seat].stand_in) return t("prompt.replaced");
  if (can(view, "play").length) return t("prompt.play");
  if (view.legal_actions.length) return t("prompt.lead");
  return t("prompt.waiting", { names: namesOf(view, awaited(view)) });
}

export function tip(view) {
  if (view.seat === null) return t("tip.watching");
  if (record().games > 0 || view.seats[view.seat].stand_in) return "";
  if (can(view, "choose").length) return t("tip.choose");
  if (can(view, "say").length) return t("tip.say");
  if (view.turn === view.turns) return t("tip.last");
  return t(["tip.first", "tip.second"][view.turn - 1] ?? "tip.later");
}

/** Why a clue is not what its leader would normally give. */
export const clueNote = (view, { note, leader, stand_in }) =>
  note ? t(`note.${note}`, view.seats[leader]) : stand_in ? t("note.stand_in") : "";

/** The state of play in a sentence or two, for screen readers. */
export function narration(view) {
  const { word, topic, choices, level } = view;
  const leads = view.leader === view.seat;
  const { name } = view.seats[view.leader];
  if (view.played.length === view.turn) return instruction(view);
  const sentences = [
    t("said.turn", view),
    word === null && t(leads ? "said.you_lead" : "said.leads", { name }),
    choices.length &&
      t("said.choices", { topics: choices.map((card) => topicAt(card, level).text) }),
    topic && topic !== word && t("said.topic", { topic }),
    word !== null && t(topic === word ? "said.chosen" : "said.word", { name, word }),
    word !== null && clueNote(view, view.said.at(-1)),
    word !== null && instruction(view),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** What has happened between two views that the state of play does not tell. */
export function happenings(before, view) {
  const drawn = ({ subject, choices }) =>
    `${subject?.number ?? choices.map((card) => card.number)}`;
  const stillLeading = view.turn === before.turn && (before.subject || !view.subject);
  const redrew = stillLeading && drawn(before) && drawn(before) !== drawn(view);
  const played = view.seats.filter(
    ({ kind }, seat) =>
      kind === "person" && seat !== view.seat && view.face_down[seat] > before.face_down[seat],
  );
  return [...played.map((seat) => t("said.played", seat)), redrew && t("said.redrew")].filter(
    Boolean,
  );
}
