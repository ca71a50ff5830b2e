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

/** Latest first, each { id, token, names, unfinished, draft, counted, revealed }. */
export const savedGames = () => load("games", []);
export const savedGame = (id) => savedGames().find((game) => game.id === id) ?? { id };

export function saveGame(id, changes) {
  const others = savedGames().filter((game) => game.id !== id);
  save("games", [{ ...savedGame(id), ...changes }, ...others].slice(0, KEPT_GAMES));
}

/** A game among the same names may be a rematch, where the old token holds. If not, it is refused. */
export function inheritSeat({ game_id, names }) {
  const earlier = savedGames().find((game) => game.token && `${game.names}` === `${names}`);
  if (!names.length || !earlier) return false;
  saveGame(game_id, { token: earlier.token });
  return true;
}

/** The secret by which bots know this player again. randomUUID is absent on plain http. */
export function playerKey() {
  const digits = [...crypto.getRandomValues(new Uint32Array(5))];
  const fresh = digits.map((part) => part.toString(16).padStart(8, "0")).join("");
  return load("key", "") || save("key", fresh);
}
