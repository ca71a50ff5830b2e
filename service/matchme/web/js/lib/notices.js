// Messages that belong to no one screen.

import { byId, h, sleep } from "./dom.js";
import { percent, t } from "./messages.js";

const reconnecting = h("span", t("reconnecting"));

export function showTrouble(shown) {
  if (!shown) reconnecting.remove();
  else if (!reconnecting.isConnected) byId("toast")?.append(reconnecting);
}

/** Says a sentence to screen readers. */
export function announce(sentence) {
  const log = byId("announcer");
  log.append(h("p", sentence));
  if (log.children.length > 8) log.firstChild.remove();
}

export const setTitle = (title) => (document.title = title ? `${title} · Match Me!` : "Match Me!");

/** Keeps a line in the footer while the encoder loads, or if it could not be loaded. */
export async function watchEncoder() {
  const [news, bar] = [byId("encoder"), byId("download")];
  for (;;) {
    const { encoder, downloaded = null } = await fetch("v1/encoder")
      .then((response) => response.json())
      .catch(() => ({}));
    const loading = t(downloaded === null ? "encoder.loading" : "encoder.downloading");
    const sentence = { loading, failed: t("encoder.failed") }[encoder] ?? "";
    if (news.textContent !== sentence) news.textContent = sentence;
    bar.hidden = downloaded === null;
    bar.firstChild.value = downloaded / 100;
    bar.lastChild.textContent = percent(downloaded / 100);
    if (["ready", "failed", "off"].includes(encoder)) return;
    await sleep(2000);
  }
}
