// Today's game on the landing page, with the player's streak.

import { request } from "../lib/api.js";
import { attempt, byId, fill, h } from "../lib/dom.js";
import { locale, t } from "../lib/messages.js";
import { playerKey } from "../lib/saved.js";
import { createGame, enterGame, tableLanguage } from "./new-game.js";

/** The date on the player's own calendar, as YYYY-MM-DD. */
function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function dailyButton(deck) {
  const note = h("small", t("daily.new"));

  async function status() {
    const game = { deck: deck.id, language: await tableLanguage() };
    const body = { ...game, date: today(), player_key: playerKey() };
    return { ...game, ...(await request("POST", "v1/daily", { body })) };
  }
  // Asked afresh, since midnight may have passed while the page lay open.
  const onclick = attempt(byId("start-error"), async () => {
    const { deck, language, date, game_id, token } = await status();
    if (!game_id) return createGame({ deck, language, daily: date });
    // If the seat was moved to another device, this makes the token good again.
    const body = { player_key: playerKey() };
    await request("POST", `v1/games/${game_id}/seats/mine`, { body }).catch(() => {});
    enterGame({ game_id, token });
  });
  function show({ state, streak }) {
    fill(note, t(`daily.${state}`));
    fill(byId("daily-streak"), streak > 0 && t("daily.streak", { count: streak }));
  }
  status().then(show, () => {});
  return h("button.button", { onclick }, t("daily.play", { deck: deck.plural }), " ", note);
}

export function showDaily(decks, signal) {
  function draw() {
    byId("daily-date").textContent = new Date().toLocaleDateString(locale, {
      month: "long",
      day: "numeric",
    });
    fill(byId("dailies"), decks.map(dailyButton));
  }
  draw();
  document.addEventListener("visibilitychange", () => document.hidden || draw(), { signal });
}
