// The options of this player's new games. They are kept between visits.

import { gameOptions, savedOptions, showOptionCount } from "../home/new-game.js";
import { hedged, Refusal, request } from "../lib/api.js";
import { attempt, errorLine, fill, h } from "../lib/dom.js";
import { t } from "../lib/messages.js";
import { load, save } from "../lib/saved.js";
import { decksIn } from "../pieces/cards.js";
import { explain, gameFields, MAX_SEATS, nameField, range, select } from "./fields.js";

const TYPING_PAUSE_MS = 400;

/** Saves one field alone, so that what another tab has saved in the others stays. */
function keep({ name, type, checked, value }) {
  if (name === "name") return save("name", value.trim());
  const { [name]: _, ...others } = savedOptions();
  const usual = type === "checkbox" ? !checked : !value || (name === "bots" && value === "2");
  save("options", usual ? others : { ...others, [name]: value });
}

/** Why the server would refuse these options, with even the deck that allows the most. */
async function fault() {
  const decks = [...(await decksIn()).values()];
  const [largest] = decks.sort((a, b) => b.cards.length * b.levels - a.cards.length * a.levels);
  const chosen = savedOptions();
  const body = { ...(await gameOptions(largest, chosen)), name: load("name") || undefined };
  try {
    await hedged(() => request("POST", "v1/games/check", { body }));
  } catch (error) {
    if (error instanceof Refusal && error.status === 422) return explain(error, chosen.subjects);
  }
  return "";
}

export async function content(dialog) {
  const [fields, error] = [h(".fields"), errorLine("options-error")];
  let typing, latest;

  async function draw() {
    const chosen = savedOptions();
    const bots = select("bots", range(1, MAX_SEATS - 1), chosen.bots ?? 2);
    bots.firstChild.textContent = t("field.bots.solo");
    fill(fields, nameField({ placeholder: t("guest") }), bots, await gameFields(chosen));
    check();
  }
  async function check() {
    clearTimeout(typing);
    showOptionCount();
    const mine = (latest = fault());
    const sentence = await mine;
    if (mine === latest && error.textContent !== sentence) {
      error.textContent = sentence;
      // The message must not cover the field that is being mended.
      fields.querySelector(":focus")?.scrollIntoView({ block: "center" });
    }
    return sentence;
  }
  function oninput({ target }) {
    keep(target);
    showOptionCount();
    clearTimeout(typing);
    typing = setTimeout(check, TYPING_PAUSE_MS);
  }
  function reset() {
    save("options", {});
    return draw();
  }
  const onsubmit = attempt(error, async () => (await check()) || dialog.close());
  addEventListener("storage", follow);
  dialog.addEventListener("close", () => removeEventListener("storage", follow));
  function follow({ key }) {
    if (key === "matchme.options" || key === "matchme.name") draw();
  }

  await draw();
  const buttons = h(
    ".row",
    h("button.button.primary", t("options.done")),
    h("button.button", { type: "button", onclick: reset }, t("options.reset")),
  );
  return h("form", { onsubmit, oninput }, fields, h(".actions", error, buttons));
}
