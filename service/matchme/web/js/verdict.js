// How the game ended, and what to do next.

import { request } from "./api.js";
import { copyButtons } from "./clipboard.js";
import { attempt, errorLine, h } from "./dom.js";
import { matchedTurns, recordBoard } from "./record.js";
import { goToGame } from "./route.js";
import { saveGame } from "./saved.js";

export function verdict({ result }) {
  const [matched, turns] = [matchedTurns(result), result.turns.length];
  if (result.won) return ["You all win!", `All ${turns} turns matched. One mind!`];
  const score = `${matched} of ${turns} turns matched, and it takes them all to win.`;
  if (matched === turns - 1) return ["So close!", score];
  if (matched === 0) return ["Gloriously different", score];
  return [matched * 2 > turns ? "Nearly in tune" : "Minds of your own", score];
}

function shareText({ result }, deck) {
  const score = `${matchedTurns(result)}/${result.turns.length}${result.won ? " 🏆" : ""}`;
  const line = ({ matched, word, picks }) => {
    const cards = [...new Set(picks)].map((id) => deck.card(id).name);
    return `${matched ? "✅" : "❌"} ${word}: ${cards.join(" / ")}`;
  };
  return [`Match Me! ${deck.noun}s ${score}`, ...result.turns.map(line)].join("\n");
}

export function rematchButton(game, view) {
  if (view.seat === null) {
    const onclick = () => goToGame(view.rematch);
    return view.rematch && h("button.button.primary", { onclick }, "Watch the rematch");
  }
  const error = errorLine();
  const onclick = attempt(error, async () => {
    const { game_id, token } = await request("POST", `${game.path}/rematch`, { token: game.token });
    saveGame(game_id, { token });
    goToGame(game_id);
  });
  const label = view.rematch ? "Join the rematch" : "Play again";
  return [h("button.button.primary", { onclick }, label), error];
}

export function afterwards(view, deck) {
  const home = h("a.button", { href: "./" }, "New game");
  return [
    h(".row", copyButtons("Copy result", shareText(view, deck)), home),
    view.seat !== null && recordBoard(),
  ];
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
