// The host changes the table's options: for this game in the lobby, else for the next one.

import { gameOptions, savedOptions } from "../home/new-game.js";
import { attempt, errorLine, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { load, save } from "../lib/saved.js";
import { nextGame } from "../lobby/summary.js";
import { deckFor, decksIn } from "../pieces/cards.js";
import { closeButton } from "./dialog.js";
import { deckField, explain, gameFields, MAX_SEATS, range, select, timerField } from "./fields.js";

export async function content(dialog, game) {
  const [now, decks, error] = [nextGame(game.view), await decksIn(), errorLine("options-error")];
  const table = game.view.table_id;
  // The view tells how many own subject cards there are, but not what is on them.
  const [typedFor, typed] = load("table_subjects", []);
  const subjects = typedFor === table ? typed : savedOptions().subjects;
  const shown = {
    ...now,
    easy: !now.characters,
    clue_mode: now.clue_mode === decks.get(now.deck)?.clue_mode ? "" : now.clue_mode,
    subjects: now.own_subjects > 0 && subjects,
  };
  const onsubmit = attempt(error, async ({ target }) => {
    const chosen = Object.fromEntries(new FormData(target));
    const body = {
      ...(await gameOptions(await deckFor(chosen.deck), chosen)),
      turn_seconds: +chosen.turn_seconds || null,
    };
    if (body.deck === now.deck && body.hand_size === now.hand_size) body.removed = now.removed;
    await game.send("PUT", "/options", body).catch((refusal) => {
      throw new Error(explain(refusal, chosen.subjects));
    });
    save("table_subjects", [table, chosen.subjects]);
    dialog.close();
  });
  const fields = h(
    ".fields",
    deckField(decks, now.deck),
    select("bots", range(0, MAX_SEATS - 1), now.bots),
    timerField(now.turn_seconds),
    await gameFields(shown),
    now.own_subjects > 0 && h("small.wide", t("settings.replaces")),
  );
  const done = h("button.button.primary", t("options.done"));
  const actions = h(".actions", error, h(".row", done, closeButton(dialog, t("cancel"))));
  return h("form", { onsubmit, oninput: () => error.replaceChildren() }, fields, actions);
}
