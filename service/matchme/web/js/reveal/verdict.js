// How the game ended, and what to do next.

import { request, retrying } from "../lib/api.js";
import { copyButtons } from "../lib/clipboard.js";
import { attempt, errorLine, fill, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { goToGame } from "../lib/route.js";
import { saveGame } from "../lib/saved.js";
import { matchedTurns, recordBoard } from "../pieces/record.js";

export function verdict({ result }) {
  const [matched, turns] = [matchedTurns(result), result.turns.length];
  if (result.won) return [t("verdict.won"), t("verdict.all", { turns })];
  const score = t("verdict.score", { matched, turns });
  if (matched === turns - 1) return [t("verdict.close"), score];
  if (matched === 0) return [t("verdict.none"), score];
  return [t(matched * 2 > turns ? "verdict.most" : "verdict.few"), score];
}

export const scoreOf = (result) =>
  `${matchedTurns(result)}/${result.turns.length}${result.won ? " 🏆" : ""}`;

function shareText({ result }, deck) {
  const line = ({ matched, word, picks }) => {
    const cards = [...new Set(picks)].map((id) => deck.card(id).name);
    return `${matched ? "✅" : "❌"} ${word}: ${cards.join(" / ")}`;
  };
  return [`Match Me! ${deck.plural} ${scoreOf(result)}`, ...result.turns.map(line)].join("\n");
}

export function rematchButton(game, view) {
  const error = errorLine();
  const button = (label, work) => [
    h("button.button.primary", { onclick: attempt(error, work) }, t(label)),
    error,
  ];
  // The table may have played several games since this one.
  const goOn = (id) => goToGame(id, { pinned: !view.rematch });
  // Whoever waits for a seat need not wait for people who have all left.
  const deserted = view.seats.every(({ kind, left }) => kind !== "person" || left);
  if (view.seat === null && !(deserted && view.waiting_place !== null)) {
    const label = view.waiting_place === null ? "rematch.watch" : "rematch.join";
    return view.rematch && button(label, () => goOn(view.rematch));
  }
  const next = h("");
  if (view.next_options) {
    import("../lobby/summary.js").then(async ({ optionSummary }) =>
      fill(next, h("b", t("rematch.options")), await optionSummary(view)),
    );
  }
  async function playAgain() {
    const send = () => request("POST", `${game.path}/rematch`, { token: game.token });
    const { game_id, token } = await retrying(send, game.signal);
    saveGame(game_id, { token });
    goOn(game_id);
  }
  return [button(view.rematch ? "rematch.join" : "rematch.again", playAgain), next];
}

/** A daily game's result is shared without its words, so it brings its own buttons. */
export function afterwards(view, deck) {
  const share = !view.daily && copyButtons(t("verdict.copy"), shareText(view, deck));
  const home = h("a.button", { href: "./" }, t("verdict.home"));
  return [h(".row", share, home), view.seat !== null && recordBoard()];
}

/** A shower of the deck's own cards. */
export function confetti(view, deck) {
  const piece = (_, index) =>
    h("img", {
      src: deck.card(view.dealt[index % view.dealt.length]).picture,
      alt: "",
      vars: { x: Math.random(), spin: Math.random() - 0.5, lag: Math.random() },
    });
  const shower = h(".confetti", Array.from({ length: 70 }, piece));
  setTimeout(() => shower.remove(), 5000);
  return shower;
}
