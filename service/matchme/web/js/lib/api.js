// The public HTTP API.

import { sleep } from "./dom.js";
import { hasMessage, loadMessages, t } from "./messages.js";
import { showTrouble } from "./notices.js";

const HEALTH = new URL("../../../healthz", import.meta.url);
const TIMEOUT_MS = 40_000;
const OVERDUE_MS = 1200;
const CONNECTIONS_PER_SERVER = 6;

/** The server said no. The message is a sentence in the player's language. */
export class Refusal extends Error {
  constructor(status, { code, detail, params = {} }) {
    const key = [`refusal.${code}.${params.reason}`, `refusal.${code}`].find(hasMessage);
    const what = `refusal.what.${params.what}`;
    super(key ? t(key, { ...params, what: hasMessage(what) ? t(what) : params.what }) : detail);
    Object.assign(this, { status, code, params });
  }
}

export const authorised = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

/** `expected` lists the codes that the caller handles without showing them. */
export async function request(method, path, { token, body, signal, expected = [] } = {}) {
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      headers: { ...authorised(token), ...(body && { "Content-Type": "application/json" }) },
      body: JSON.stringify(body),
      signal: signal ?? AbortSignal.timeout(TIMEOUT_MS),
      cache: "no-store",
    });
    answer = response.status === 204 ? null : await response.json();
    if (response.ok) return answer;
    if (!expected.includes(answer.code) && !hasMessage("refusal.line")) {
      await loadMessages("refusals", { prefix: "refusal." });
    }
  } catch {
    throw new Error(t("unreachable"));
  }
  throw new Refusal(response.status, answer);
}

/**
 * Sends a harmless request again if its answer is overdue, and takes the first answer to come.
 * After a change of network the browser goes on using connections that are dead. It closes one
 * only when a request on it is abandoned, so short-lived probes first take up them all.
 */
export function hedged(send) {
  let settled = false;
  const probe = () => fetch(HEALTH, { cache: "no-store", signal: AbortSignal.timeout(1000) });
  return new Promise((resolve, reject) => {
    send().then(resolve, reject);
    setTimeout(async () => {
      if (!settled) await Promise.allSettled(Array.from({ length: CONNECTIONS_PER_SERVER }, probe));
      if (!settled) send().then(resolve, reject);
    }, OVERDUE_MS);
  }).finally(() => (settled = true));
}

/** For a request that must not be repeated: sends it once a connection has proved to be alive. */
export async function requestOnce(...details) {
  await hedged(() => request("GET", HEALTH));
  return request(...details);
}

// To repeat a clue that the bots cannot read yet is to insist on it, which the player must decide.
const isTemporary = (error) =>
  !(error instanceof Refusal) ||
  (error.code !== "bots_not_ready" && (error.status >= 500 || error.status === 429));

/** Repeats a harmless request until it is answered, however long the server is away. */
export async function retrying(send, signal) {
  try {
    for (let delay = 250; ; delay = Math.min(delay * 2, 3000)) {
      signal?.throwIfAborted();
      try {
        const answer = await hedged(send);
        signal?.throwIfAborted();
        return answer;
      } catch (error) {
        signal?.throwIfAborted();
        if (!isTemporary(error)) throw error;
        showTrouble(true);
        await sleep(delay);
      }
    }
  } finally {
    showTrouble(false);
  }
}
