// The public HTTP API.

import { sleep } from "./dom.js";

const PATIENCE_MS = 40_000;

/** The server said no. The message is its sentence for the player. */
export class Refusal extends Error {
  constructor(status, { code, detail }) {
    super(detail);
    Object.assign(this, { status, code });
  }
}

export const authorised = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

export async function request(method, path, { token, body, signal } = {}) {
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      headers: { ...authorised(token), ...(body && { "Content-Type": "application/json" }) },
      body: JSON.stringify(body),
      signal: signal ?? AbortSignal.timeout(PATIENCE_MS),
      cache: "no-store",
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Error("The server cannot be reached. Please try again.");
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

/** Whether the same request may yet succeed. */
export const passing = (error) =>
  !(error instanceof Refusal) || error.status >= 500 || error.status === 429;

/** Repeats a harmless request until it is answered, however long the server is away. */
export async function insist(send, onTrouble, signal) {
  for (let delay = 250; ; delay = Math.min(delay * 2, 3000)) {
    signal?.throwIfAborted();
    try {
      return await send();
    } catch (error) {
      if (!passing(error) || signal?.aborted) throw error;
      onTrouble();
      await sleep(delay);
    }
  }
}
