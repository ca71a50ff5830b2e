// Each dialog is a module of this folder. It is fetched when first opened, and built afresh every
// time, so that it never shows or saves what another tab has changed since.

import { fill, h, notify } from "../lib/dom.js";
import { t } from "../lib/messages.js";

/** The module's `content(dialog, ...details)` gives all that goes under the title. */
export async function openDialog(name, ...details) {
  const dialog = h("dialog", { id: name, "aria-labelledby": "dialog-title" });
  const title = h("h2", { id: "dialog-title", tabindex: -1, autofocus: "" }, t(`${name}.title`));
  try {
    const { content } = await import(`./${name}.js`);
    fill(dialog, title, await content(dialog, ...details));
  } catch (error) {
    notify(t("unreachable"));
    throw error;
  }
  document.querySelector("dialog")?.remove();
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

export const closeButton = (dialog, label = t("close"), kind = "button.button") =>
  h(kind, { type: "button", onclick: () => dialog.close() }, label);
