// Keeps a game's view current: by the event stream if it gets through, else by waiting GETs.

import { authorised, insist, request } from "./api.js";
import { sleep } from "./dom.js";
import { load, save } from "./saved.js";

// The server sends a view at once and a ping every 12 s. Longer silence means a proxy holds them.
const FIRST_VIEW_MS = 1500;
const SILENCE_MS = 20_000;
const PAUSE_MS = 400;
const LAG_MS = 1000;
const WAITING_GET_MS = 35_000;

/** Calls `onView` with every view until `signal` aborts, or `onRefusal` once. */
export function follow({ path, token, signal, onView, onTrouble, onRefusal }) {
  let connection;
  let version = -1;
  let heldBack = false;
  let finished = false;

  // Over plain http a browser has six connections for all its tabs. Of the hidden ones, only the
  // game last looked at keeps listening, so that its title can still say "Your move".
  const tab = Math.random();
  const claim = () => save("listener", tab);
  const resting = () => document.hidden && (finished || load("listener") !== tab);

  function receive(view) {
    version = view.version;
    finished = Boolean(view.result);
    if (resting()) connection.abort();
    // On its own, so that a fault in drawing is not mistaken for a lost connection.
    queueMicrotask(() => onView(view));
  }

  function distrustStream() {
    heldBack = true;
    connection.abort();
  }

  async function stream() {
    let watchdog = setTimeout(distrustStream, FIRST_VIEW_MS);
    try {
      const response = await fetch(`${path}/events`, {
        headers: authorised(token),
        signal: connection.signal,
      });
      heldBack ||= !response.ok;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      for (let chunk; !heldBack && !(chunk = await reader.read()).done;) {
        clearTimeout(watchdog);
        watchdog = setTimeout(distrustStream, SILENCE_MS);
        const lines = (unfinished + chunk.value).split("\n");
        unfinished = lines.pop();
        for (const line of lines) if (line.startsWith("data:")) receive(JSON.parse(line.slice(5)));
      }
    } finally {
      clearTimeout(watchdog);
    }
  }

  async function get(wait) {
    const mine = (connection = new AbortController());
    const deadline = setTimeout(() => mine.abort(), WAITING_GET_MS);
    const query = wait ? `?after=${version}` : "";
    try {
      return await request("GET", path + query, { token, signal: mine.signal });
    } finally {
      clearTimeout(deadline);
    }
  }

  async function poll() {
    while (!signal.aborted && !resting()) receive(await get(true));
  }

  // However a stream or a wait ends, the plain GET that follows finds out why.
  async function run() {
    for (;;) {
      receive(await insist(() => get(false), onTrouble, signal));
      if (!heldBack) await stream().catch(() => {});
      if (heldBack) await poll().catch(() => {});
      do await sleep(PAUSE_MS);
      while (resting());
    }
  }

  // A phone that slept holds a connection that looks open and is not.
  function reconnect() {
    if (!document.hidden) claim();
    if (!document.hidden || resting()) connection.abort();
  }
  document.addEventListener("visibilitychange", reconnect, { signal });
  addEventListener("online", reconnect, { signal });
  addEventListener("storage", () => resting() && connection.abort(), { signal });
  signal.addEventListener("abort", () => connection.abort());
  claim();
  run().catch((error) => signal.aborted || onRefusal(error));

  /** Tells of a version learned another way. A stream that does not bring it soon is held back. */
  return (known) => setTimeout(() => version < known && distrustStream(), LAG_MS);
}
