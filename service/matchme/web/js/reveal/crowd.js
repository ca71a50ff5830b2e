// After a daily game: how everyone picked, the streak, and a result that spoils nothing.

import { request, retrying } from "../lib/api.js";
import { copyButtons } from "../lib/clipboard.js";
import { fill, h } from "../lib/dom.js";
import { locale, percent, t } from "../lib/messages.js";
import { odds } from "../pieces/odds.js";
import { scoreOf } from "./verdict.js";

const CARDS_SHOWN = 3;

function shareText({ result }, deck, { date, counts, streak }) {
  const day = new Date(date).toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" });
  const lines = [
    `Match Me! ${deck.plural} · ${day}`,
    `${result.turns.map(({ matched }) => (matched ? "🟩" : "🟥")).join("")} ${scoreOf(result)}`,
    counts ? streak > 1 && t("daily.streak", { count: streak }) : t("daily.practice"),
    location.origin + location.pathname,
  ];
  return lines.filter(Boolean).join("\n");
}

/** The most picked cards, and the player's own wherever it came. */
function crowd(deck, { pick, source, players, probabilities }) {
  const ranked = Object.entries({ [pick]: 0, ...probabilities }).sort(([, a], [, b]) => b - a);
  const shown = ranked.filter(([id, p], rank) => id === pick || (rank < CARDS_SHOWN && p >= 0.005));
  const line = ([id, probability]) =>
    odds(deck.card(id), probability, [
      percent(probability),
      id === pick && ` · ${t("daily.yours")}`,
    ]);
  const title = source === "players" ? t("daily.players", { count: players }) : t("daily.estimate");
  return h(".crowd", h("h3", title), shown.map(line));
}

/** Adds the figures to each of `rows`, and the streak and the buttons that share to `place`. */
export async function showCrowd(game, rows, place) {
  const { view, deck, token, signal } = game;
  const daily = await retrying(() => request("GET", `${game.path}/daily`, { token }), signal);
  daily.turns.forEach((turn, index) => rows[index].append(crowd(deck, turn)));
  const streak = daily.counts ? t("daily.streak", { count: daily.streak }) : t("daily.practice");
  const share = copyButtons(t("verdict.copy"), shareText(view, deck, daily));
  fill(place, h("p.streak", streak), h("p", t("daily.tomorrow")), h(".row", share));
}
