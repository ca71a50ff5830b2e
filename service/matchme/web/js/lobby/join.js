// Taking an open seat, or asking for one in the next game.

import { nameField } from "../dialogs/fields.js";
import { enterGame } from "../home/new-game.js";
import { request, retrying } from "../lib/api.js";
import { attempt, errorLine, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { playerKey, save } from "../lib/saved.js";

export function joinForm(game, wait) {
  const error = errorLine();
  const onsubmit = attempt(error, async ({ target }) => {
    const name = save("name", target.elements.name.value.trim());
    // With the same key, a repeat gets the same seat.
    const body = { name, player_key: playerKey(), wait };
    enterGame(await retrying(() => request("POST", `${game.path}/seats`, { body }), game.signal));
  });
  const button = h("button.button.primary", t(wait ? "waiting.ask" : "lobby.join"));
  return h(
    wait ? "form.ask-seat" : "form.join",
    { onsubmit },
    nameField({ required: "" }),
    button,
    error,
  );
}
