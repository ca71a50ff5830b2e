// A link for another device, with its QR code.

import { copyButtons } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/messages.js";

export function linkPanel({ url, qr, local_only }) {
  const src = `data:image/svg+xml,${encodeURIComponent(qr)}`;
  const onfocus = (event) => event.target.select();
  return [
    local_only
      ? h("p.caution", t("invite.local"), h("code", "matchme serve --host 0.0.0.0"))
      : h("img.qr", { src, alt: t("invite.qr") }),
    h("input", { value: url, readonly: "", "aria-label": t("invite.link"), onfocus }),
    h(".row", copyButtons(t("invite.copy"), url)),
  ];
}
