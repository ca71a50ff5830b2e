// The player's hand. A card is only chosen until it is confirmed.

import { attempt, calm, errorLine, h, notify } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { savedGame, saveGame } from "../lib/saved.js";
import { play } from "../lib/sound.js";
import { cardFace } from "../pieces/cards.js";
import { can } from "./coach.js";

/** A face-down card flies from the hand to its place in the row. The game does not wait for it. */
function layDown(card, { seat, turn }) {
  const slot = document.querySelectorAll(".seat.own .slot")[turn - 1];
  const [from, to] = [card, slot].map((element) => element.getBoundingClientRect());
  const at = ({ x, y, width }) => ({ translate: `${x}px ${y}px`, scale: width / from.width });
  const flying = h("span.back.flying", { "data-seat": seat, vars: { width: `${from.width}px` } });
  document.body.append(flying);
  const flight = flying.animate([at(from), at(to)], { duration: 380, easing: "ease-out" });
  flight.onfinish = () => flying.remove();
}

export function handOfCards(game, view) {
  const { deck } = game;
  const plays = can(view, "play");
  const { draft } = savedGame(game.id);
  const confirm = h("button.button.primary");
  const error = errorLine();
  let chosen;

  function choose(card) {
    chosen = plays.find((action) => action.card === card);
    confirm.textContent = chosen ? t("hand.play", deck.card(card)) : t("hand.pick");
    confirm.disabled = !chosen;
  }
  choose(draft?.turn === view.turn && draft.card);

  function held(card, index) {
    const radio = h("input", {
      type: "radio",
      name: "card",
      value: card,
      checked: card === chosen?.card,
      disabled: !plays.length,
      "data-first": plays.length > 0 && card === (chosen ?? plays[0]).card && "",
      onchange() {
        choose(card);
        saveGame(game.id, { draft: { turn: view.turn, card } });
        play("card");
      },
      onkeydown(event) {
        if (event.key !== "Enter") return;
        event.preventDefault();
        (radio.checked ? confirm : radio).click();
      },
    });
    const offset = (index - (view.hand.length - 1) / 2) / view.hand.length;
    const { looks } = deck.card(card);
    return h("label.held", { vars: { offset }, title: looks }, radio, cardFace(deck.card(card)));
  }

  const label = plays.length ? t("hand.for", view) : t("hand.title");
  const cards = h("fieldset.fan", { "aria-label": label }, view.hand.map(held));
  const onsubmit = attempt(error, async () => {
    // A retry must send the card that was confirmed, so the choice is closed meanwhile.
    cards.disabled = true;
    saveGame(game.id, { draft: { turn: view.turn, card: chosen.card, confirmed: true } });
    if (!calm()) layDown(cards.querySelector(":checked + .card"), view);
    try {
      await game.send("POST", "/actions", chosen);
    } catch (refusal) {
      if (refusal.code !== "step_taken") throw refusal;
      notify(t("hand.too_late", { ...deck.card(chosen.card), turn: chosen.turn }));
    } finally {
      cards.disabled = false;
    }
  });
  return h("form", { onsubmit }, cards, plays.length > 0 && h(".confirm", confirm), error);
}
