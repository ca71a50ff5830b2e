// Keeps a game's view current: by the event stream if it gets through, else by waiting GETs.

import { authorised, request, retrying } from "../lib/api.js";
import { sleep } from "../lib/dom.js";
import { load, save } from "../lib/saved.js";

// The server sends a view at once and a ping within 15 s. Longer silence means that a proxy holds
// them back, or that the connection has died.
const FIRST_VIEW_MS = 1500;
const SILENCE_MS = 20_000;
const PAUSE_MS = 400;
const LAG_MS = 1000;
const WAITING_GET_MS = 30_000;

/** Calls `onView` with every view until `signal` aborts, or `onRefusal` once. */
export function follow({ path, token, signal, onView, onRefusal }) {
  let connection = new AbortController();
  let version = -1;
  let heldBack = false;
  let finished = false;

  // Over plain http a browser has six connections for all its tabs. Of the hidden ones, only the
  // game last looked at keeps listening, so that its title can still say "Your move".
  const tab = Math.random();
  const claim = () => save("listener", tab);
  const resting = () => document.hidden && (finished || load("listener") !== tab);
  const reconnect = () => connection.abort();

  function receive(view) {
    version = Math.max(version, view.version);
    finished = Boolean(view.result);
    if (resting()) reconnect();
    // On its own, so that a fault in drawing is not mistaken for a lost connection.
    queueMicrotask(() => onView(view));
  }

  function distrustStream() {
    heldBack = true;
    reconnect();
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
        watchdog = setTimeout(reconnect, SILENCE_MS);
        const lines = (unfinished + chunk.value).split("\n");
        unfinished = lines.pop();
        for (const line of lines) if (line.startsWith("data:")) receive(JSON.parse(line.slice(5)));
      }
    } finally {
      clearTimeout(watchdog);
    }
  }

  async function poll() {
    const deadline = setTimeout(reconnect, WAITING_GET_MS);
    const waiting = request("GET", `${path}?after=${version}`, {
      token,
      signal: connection.signal,
    });
    receive(await waiting.finally(() => clearTimeout(deadline)));
  }

  // However a stream or a wait ends, the plain GET that follows finds out why.
  async function run() {
    for (;;) {
      connection = new AbortController();
      receive(await retrying(() => request("GET", path, { token }), signal));
      try {
        if (!heldBack) await stream();
        while (heldBack) await poll();
      } catch {
        // Reconnects below.
      }
      do await sleep(PAUSE_MS);
      while (resting() && !signal.aborted);
    }
  }

  // After a sleep or a change of network, a connection looks open and is not.
  function wake() {
    if (!document.hidden) claim();
    if (!document.hidden || resting()) reconnect();
  }
  document.addEventListener("visibilitychange", wake, { signal });
  for (const name of ["online", "focus"]) addEventListener(name, wake, { signal });
  addEventListener("storage", () => resting() && reconnect(), { signal });
  signal.addEventListener("abort", reconnect);
  claim();
  run().catch((error) => signal.aborted || onRefusal(error));

  /** Tells of a version learned another way. A stream that does not bring it soon is held back. */
  return (known) => setTimeout(() => version < known && distrustStream(), LAG_MS);
}
