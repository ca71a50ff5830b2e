// Opening a table for friends.

import { startGame } from "../home/new-game.js";
import { attempt, errorLine, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { save } from "../lib/saved.js";
import { decksIn } from "../pieces/cards.js";
import { closeButton } from "./dialog.js";
import { deckField, MAX_SEATS, nameField, range, select, timerField } from "./fields.js";

export async function content(dialog) {
  const [decks, error] = [await decksIn(), errorLine()];
  const chosen = () => Object.fromEntries(new FormData(form));

  function fits() {
    const seats = 1 + Number(chosen().open_seats) + Number(chosen().bots);
    error.textContent = seats > MAX_SEATS ? t("friends.too_many", { most: MAX_SEATS, seats }) : "";
    return seats <= MAX_SEATS;
  }
  const onsubmit = attempt(error, async () => {
    if (!fits()) return;
    const { name, deck, bots, open_seats, turn_seconds } = chosen();
    save("name", name.trim());
    const seating = { bots: +bots, open_seats: +open_seats, turn_seconds: +turn_seconds || null };
    await startGame(decks.get(deck), seating);
  });
  const form = h(
    "form",
    { onsubmit, oninput: fits },
    h("p", t("friends.more")),
    h(
      ".fields",
      nameField({ required: "" }),
      deckField(decks),
      select("open_seats", range(1, MAX_SEATS - 1), 2),
      select("bots", range(0, MAX_SEATS - 2), 0),
      timerField(),
    ),
    error,
    h(".row", h("button.button.primary", t("friends.open")), closeButton(dialog, t("cancel"))),
  );
  return form;
}
