// Copying text. Plain http on a home network has no clipboard API, so the old way stays.

import { h } from "./dom.js";
import { t } from "./messages.js";
import { announce } from "./notices.js";

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const box = h("textarea.unseen", { readonly: "" }, text);
    (document.querySelector("dialog[open]") ?? document.body).append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    return copied;
  }
}

/** A button that copies, and one that shares where the device can. */
export function copyButtons(label, text) {
  const button = h("button.button", label);
  button.onclick = async () => {
    button.textContent = t((await copy(text)) ? "copy.done" : "copy.failed");
    button.focus();
    announce(button.textContent);
    setTimeout(() => (button.textContent = label), 2000);
  };
  // Closing the share sheet counts as a failure, and needs no message.
  const share = () => navigator.share({ text }).catch(() => {});
  return [button, navigator.share && h("button.button", { onclick: share }, t("copy.share"))];
}
