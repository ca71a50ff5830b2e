// The bots' turns, face down, and the reveal.

import { request } from "../js/lib/api.js";
import { attempt, errorLine, h, notify } from "../js/lib/dom.js";
import { t } from "../js/lib/messages.js";
import { announce } from "../js/lib/notices.js";
import { load } from "../js/lib/saved.js";
import { sayAloud } from "../js/lib/voice.js";
import { bigWord, cardFace } from "../js/pieces/cards.js";
import { face } from "../js/pieces/faces.js";
import { addMicrophone } from "../js/table/microphone.js";

const CLUES_CONSIDERED = 12;
const NEARLY_AS_GOOD = 0.08;

function question({ deck, language, hand, played }) {
  return { deck, language, hand: hand.filter((id) => !played.some(({ card }) => card === id)) };
}

async function follow(game, word) {
  const body = { ...question(game), words: [word] };
  const { suggestions } = await request("POST", "v1/suggestions", { body });
  const [{ pick, source }] = suggestions;
  if (source === "unsure") notify(t("companion.unsure", { word }));
  return { word, card: pick };
}

async function lead(game, topic) {
  const body = { ...question(game), topic, count: CLUES_CONSIDERED };
  const { clues } = await request("POST", "v1/clues", { body });
  const fresh = clues.filter((clue) => !game.played.some(({ word }) => word === clue.word));
  if (!fresh.length) throw new Error(t("companion.no_example", { topic }));
  const good = fresh.filter(({ confidence }) => confidence >= fresh[0].confidence - NEARLY_AS_GOOD);
  const { word, card } = good[Math.floor(Math.random() * good.length)];
  return { word, card, byBot: true };
}

function turnForm(game, kind, ask, show) {
  const error = errorLine(`${kind}-error`);
  const input = h("input", {
    id: kind,
    name: kind,
    lang: game.language,
    required: "",
    autocomplete: "off",
    "aria-describedby": error.id,
  });
  async function submit() {
    const turn = await ask(game, input.value.trim());
    // The other form may have been sent meanwhile, and has then taken this turn.
    if (!input.isConnected) return;
    announce(t(turn.byBot ? "companion.bot_says" : "companion.played", turn));
    if (turn.byBot && load("voices")) sayAloud(turn.word, game.language);
    await show({ ...game, played: [...game.played, turn] });
  }
  const form = h(
    "form.entry",
    { onsubmit: attempt(error, submit), oninput: () => error.replaceChildren() },
    h("label", { for: kind }, t(`companion.${kind}`)),
    input,
    h(kind === "word" ? "button.button.primary" : "button.button", t(`companion.${kind}.send`)),
    error,
  );
  if (load("microphone")) addMicrophone(input, (word) => (input.value = word), error);
  return form;
}

/** A card's face is not in the page until it is turned up. */
function board(game, deck) {
  const seats = Array.from({ length: game.bots }, (_, bot) => bot + 1);
  const row = ({ word, card }, turn) =>
    h(
      "li",
      { "data-news": turn === game.revealed - 1 && "" },
      h("span.said", h("small", t("companion.turn", { turn: turn + 1 })), h("bdi", word)),
      seats.map((seat) =>
        turn < game.revealed
          ? cardFace(deck.card(card))
          : h("span.back", { "data-seat": seat, role: "img", "aria-label": t("companion.down") }),
      ),
    );
  const faces = seats.map((seat) => face({ kind: "bot" }, seat));
  const heading = h("li", { "aria-hidden": "true" }, h("span"), faces);
  return h("ol.felt.rows", { vars: { bots: game.bots } }, heading, game.played.map(row));
}

export function playScreen(game, deck, show) {
  const { played, revealed, turns } = game;
  const last = played.at(-1);
  const link = (key, onclick) => h("button.link", { onclick }, t(`companion.${key}`));
  const primary = (label, onclick) =>
    h(".confirm", h("button.button.primary", { onclick, "data-focus": "" }, label));
  const newGame = () => show({ ...game, played: null });
  function turnUp() {
    const { word, card } = played[revealed];
    announce(t("companion.turned", { word, card: deck.card(card).name }));
    show({ ...game, revealed: revealed + 1 });
  }
  const playing = played.length < turns;
  const turning = !playing && revealed < turns;
  const title = playing ? t("companion.turn", { turn: played.length + 1 }) : t("companion.reveal");
  const said = last?.byBot && !revealed;
  return [
    said &&
      h(
        ".bubble",
        { "data-news": "" },
        h("small", t("companion.bot_led", { turn: played.length })),
        bigWord(last.word, game.language),
      ),
    h("h1", { tabindex: -1 }, title),
    playing && turnForm(game, "word", follow, show),
    playing && turnForm(game, "topic", lead, show),
    turning && h("p", t("companion.compare")),
    turning && primary(t("companion.turn_up", { turn: revealed + 1 }), turnUp),
    played.length > 0 && board(game, deck),
    revealed === turns && [h("p", t("companion.verdict")), primary(t("companion.again"), newGame)],
    h(
      ".row.links",
      last && !revealed && link("undo", () => show({ ...game, played: played.slice(0, -1) })),
      revealed < turns && link("give_up", () => confirm(t("companion.give_up.sure")) && newGame()),
    ),
  ];
}
