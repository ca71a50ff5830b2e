// The options form: kept between visits, and turned into the body of a new game.

import { request } from "./api.js";
import { byId, h } from "./dom.js";
import { load, playerKey, save } from "./saved.js";

const form = byId("options-form");
const chosen = () => Object.fromEntries(new FormData(form));

/** `data-range="first,last,default"` lists a select's numbers. */
function listNumbers(select) {
  const [first, last, usual] = select.dataset.range.split(",").map(Number);
  for (let n = first; n <= last; n++) select.append(h("option", { selected: n === usual }, `${n}`));
}

export async function wireOptions() {
  document.querySelectorAll("[data-range]").forEach(listNumbers);
  const usual = chosen();
  const { teammates } = await request("GET", "v1/teammates").catch(() => ({ teammates: [] }));
  const others = teammates.filter((name) => name !== "default");
  form.elements.teammate.append(...others.map((name) => h("option", { value: name }, name)));

  for (const [name, value] of Object.entries(load("options", {}))) {
    const field = form.elements[name];
    if (field.type === "checkbox") field.checked = true;
    else field.value = value;
    if (field.selectedIndex === -1) field.value = usual[name];
  }
  function keep() {
    const { name, ...options } = chosen();
    const changed = Object.entries(options).filter(([field, value]) => value !== usual[field]);
    save("options", Object.fromEntries(changed));
    byId("open-options").textContent = changed.length ? `Options · ${changed.length}` : "Options";
  }
  keep();
  form.oninput = keep;
  form.onreset = () => setTimeout(keep);
  form.elements.name.oninput = (event) => save("name", event.target.value.trim());
}

/** One form serves every deck, so a number past this deck's limit means its limit. */
export function newGame(deck) {
  const options = chosen();
  const upTo = (value, most) => (value ? Math.min(value, most) : undefined);
  const topics = (line) => line.split("|").filter((topic) => topic.trim());
  return {
    deck: deck.id,
    name: load("name", "") || "Guest",
    player_key: playerKey(),
    bots: Number(options.bots),
    teammate: options.teammate || undefined,
    human_like: "human_like" in options,
    clue_mode: options.clue_mode || undefined,
    side: deck.sides.find((side) => side === options.side),
    level: upTo(options.level, deck.levels),
    turns: upTo(options.turns, deck.cards.length),
    hand_size: upTo(options.hand_size, deck.cards.length),
    subjects: options.subjects
      .split("\n")
      .map(topics)
      .filter((card) => card.length),
  };
}
