// From the options that this browser keeps to a new game.

import { openDialog } from "../dialogs/dialog.js";
import { hedged, request, requestOnce } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { language, t } from "../lib/messages.js";
import { goToGame } from "../lib/route.js";
import { load, playerKey, saveGame } from "../lib/saved.js";
import { catalogIn } from "../pieces/cards.js";

/** The fields of the options form that differ from the usual, as the form holds them. */
export const savedOptions = () => load("options", {});

export function showOptionCount() {
  const count = Object.keys(savedOptions()).length;
  byId("open-options").textContent = t("options.title") + (count ? ` · ${count}` : "");
}

export const enabledTeammates = async () =>
  (await hedged(() => request("GET", "v1/teammates"))).teammates;

export const subjectLines = (text = "") =>
  text
    .split("\n")
    .map((line, at) => ({
      line: at + 1,
      topics: line.split(/[|｜]/).filter((part) => part.trim()),
    }))
    .filter(({ topics }) => topics.length);

export async function tableLanguage(chosen = savedOptions()) {
  const { languages } = await catalogIn();
  return languages.some(({ id }) => id === chosen.language) ? chosen.language : language;
}

/** One form serves every deck, so whatever is past this deck's limit stops at that limit. */
export async function gameOptions(deck, chosen) {
  const upTo = (value, most) => (value ? Math.min(value, most) : undefined);
  const decks = [...(await catalogIn()).decks.values()];
  const mostLevels = Math.max(...decks.map(({ levels }) => levels));
  const reached = ({ topics }) =>
    topics.length > mostLevels ? topics : topics.slice(0, deck.levels);
  const enabled = chosen.teammate && (await enabledTeammates()).includes(chosen.teammate);
  return {
    deck: deck.id,
    language: await tableLanguage(chosen),
    bots: Number(chosen.bots ?? 2),
    teammate: enabled ? chosen.teammate : undefined,
    characters: !chosen.easy,
    human_like: Boolean(chosen.human_like),
    clue_mode: chosen.clue_mode || undefined,
    side: deck.sides.find((side) => side === chosen.side),
    level: upTo(chosen.level, deck.levels),
    turns: upTo(chosen.turns, deck.cards.length),
    hand_size: upTo(chosen.hand_size, deck.cards.length),
    subjects: subjectLines(chosen.subjects).map(reached),
  };
}

export function enterGame({ game_id, token }) {
  saveGame(game_id, { token });
  goToGame(game_id);
}

export async function createGame(options) {
  const body = { ...options, name: load("name") || t("guest"), player_key: playerKey() };
  enterGame(await requestOnce("POST", "v1/games", { body }));
}

/** A fault in the saved options is shown in their dialog, where it can be mended. */
export async function startGame(deck, seating) {
  try {
    await createGame({ ...(await gameOptions(deck, savedOptions())), ...seating });
  } catch (error) {
    if (!error.params?.line && error.params?.reason !== "hand_size") throw error;
    await openDialog("options");
  }
}
