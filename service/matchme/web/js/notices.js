// Messages that belong to no one screen.

import { byId, h, sleep } from "./dom.js";

export const toast = byId("toast");
const RECONNECTING = "Reconnecting… Your game is safe.";

export const showTrouble = () => (toast.textContent = RECONNECTING);
export const clearToast = () => (toast.textContent = "");

/** Says a sentence to screen readers. */
export function announce(sentence) {
  const log = byId("announcer");
  log.append(h("p", sentence));
  if (log.children.length > 5) log.firstChild.remove();
}

const ENCODER_NEWS = {
  loading:
    "The bots are still warming up. They know everyday words, but a rare one may take a moment.",
  failed: "The bots could not load their language model, so they only guess at rare words.",
};

export const encoderNews = () => byId("encoder").textContent;

export async function watchEncoder() {
  for (;;) {
    const { encoder } = await fetch("readyz")
      .then((response) => response.json())
      .catch(() => ({}));
    const news = ENCODER_NEWS[encoder] ?? "";
    if (encoderNews() !== news) byId("encoder").textContent = news;
    if (["ready", "failed", "off"].includes(encoder)) return;
    await sleep(3000);
  }
}
