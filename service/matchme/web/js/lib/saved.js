// What this browser keeps between visits. Where storage is blocked, it lasts until a reload.

const KEPT_GAMES = 40;
const unstored = new Map();

export function load(name, otherwise) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(`matchme.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function save(name, value) {
  try {
    localStorage.setItem(`matchme.${name}`, JSON.stringify(value));
  } catch {
    unstored.set(name, value);
  }
  return value;
}

/** Latest first, each { id, table, token, lost, unfinished, draft, counted, revealed }. */
export const savedGames = () => load("games", []);
export const savedGame = (id) => savedGames().find((game) => game.id === id) ?? { id };

export function saveGame(id, changes) {
  const others = savedGames().filter((game) => game.id !== id);
  save("games", [{ ...savedGame(id), ...changes }, ...others].slice(0, KEPT_GAMES));
}

/** The secret by which bots know this player again. randomUUID is absent on plain http. */
export function playerKey() {
  const digits = [...crypto.getRandomValues(new Uint32Array(5))];
  const fresh = digits.map((part) => part.toString(16).padStart(8, "0")).join("");
  return load("key", "") || save("key", fresh);
}
