// The page's language, and speech in and out.

import { h } from "../lib/dom.js";
import { language, t } from "../lib/messages.js";
import { showAgain } from "../lib/route.js";
import { load, save } from "../lib/saved.js";
import { Recogniser, voiceFor, voicesListed } from "../lib/voice.js";
import { catalogIn } from "../pieces/cards.js";
import { closeButton } from "./dialog.js";
import { checkbox } from "./fields.js";

function languageButton({ id, name }) {
  function onclick() {
    save("language", id);
    location.reload();
  }
  const kind = id === language ? "button.button.primary" : "button.button";
  return h(kind, { lang: id, "aria-pressed": `${id === language}`, onclick }, name);
}

export async function content(dialog) {
  const [{ languages }] = await Promise.all([catalogIn(), voicesListed]);
  const hadMicrophone = load("microphone", false);
  // A clue may be awaited behind the dialog, and its form must gain or lose the button.
  dialog.addEventListener(
    "close",
    () => load("microphone", false) !== hadMicrophone && showAgain(),
  );
  const toggle = (name) =>
    checkbox(name, load(name), t(`language.${name}`), t(`language.${name}.more`));
  const onchange = ({ target }) => save(target.name, target.checked);
  return [
    h(".row.languages", languages.map(languageButton)),
    h("p", h("small", t("language.table"))),
    h(
      ".fields",
      { onchange },
      Recogniser && toggle("microphone"),
      languages.some(({ id }) => voiceFor(id)) && toggle("voices"),
    ),
    closeButton(dialog),
  ];
}
