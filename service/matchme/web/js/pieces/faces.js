// A face for each seat. Its mood is the nearest `data-mood`: thinking, glad or sad.

const HAIR = [
  "M7 24C6 6 42 6 41 24c-9 0-15-3-19-8-3 5-8 8-15 8z",
  "M7 23C8 7 40 7 41 23c-10-6-24-6-34 0zM19 7a5 5 0 1 0 10 0 5 5 0 0 0-10 0z",
  "M8 21l1-11 7 2 4-7 6 5 7-4 2 7 6 1-1 7c-10-4-22-4-32 0z",
];
const AERIALS = [
  "M24 13V7m-3-2a3 3 0 1 0 6 0 3 3 0 0 0-6 0z",
  "M16 13l-3-6m19 6l3-6M9.5 5.5a2.5 2.5 0 1 0 0-.1zm24 0a2.5 2.5 0 1 0 0-.1z",
  "M17 13c0-10 14-10 14 0z",
  "M12 14l2-10 7 9m6 0l7-9 2 10",
  "M16 13l-1-8 5 3 4-5 4 5 5-3-1 8z",
  "M24 13L15 5v8zl9-8v8z",
];
const PERSON = "M6 27a18 18 0 1 0 36 0 18 18 0 0 0-36 0z";
const BOT = "M15 13h18q9 0 9 9v2h3v10h-3v2q0 9-9 9H15q-9 0-9-9v-2H3V24h3v-2q0-9 9-9z";
const VISOR = "M17 19h14q6 0 6 6v9q0 6-6 6H17q-6 0-6-6v-9q0-6 6-6z";
const FEATURES = [
  ["eyes", "M18 26v2m12-2v2"],
  ["mouth easy", "M20 33q4 3 8 0"],
  ["mouth thinking", "M22 35l5-1"],
  ["mouth glad", "M19 32h10c-1 6-9 6-10 0z"],
  ["mouth sad", "M20 36q4-4 8 0"],
];

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** A bot's character has a colour and an aerial of its own, in whichever seat it sits. */
export function face({ kind, stand_in, color, character }, seat) {
  const bot = kind === "bot" || stand_in;
  const aerial = AERIALS[(character?.id.charCodeAt(0) ?? seat) % AERIALS.length];
  const head = bot
    ? [
        ["skin", aerial],
        ["skin", BOT],
        ["visor", VISOR],
      ]
    : [
        ["skin", PERSON],
        ["hair", HAIR[seat % 3]],
      ];
  const edge = head.map(([, outline]) => ["edge", outline]);
  const parts = kind === "open" ? [["vacant", PERSON]] : [...edge, ...head, ...FEATURES];
  const drawing = svg("svg", { class: "face", viewBox: "0 0 48 48", "aria-hidden": true });
  drawing.dataset.seat = seat;
  if (color) drawing.style.setProperty("--face", color);
  drawing.append(...parts.map(([name, d]) => svg("path", { class: name, d })));
  return drawing;
}
