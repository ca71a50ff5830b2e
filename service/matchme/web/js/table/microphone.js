// Taking a clue by voice. What was heard goes into the box, for the player to confirm.

import { h } from "../lib/dom.js";
import { localeOf, t } from "../lib/messages.js";
import { announce } from "../lib/notices.js";
import { Recogniser } from "../lib/voice.js";

const FAILURES = { "not-allowed": "refused", "no-speech": "silence", network: "offline" };
let unusable = false;

/** Puts the button between `input` and its submit button. `enter(word)` fills the box. */
export function addMicrophone(input, enter, error) {
  if (!Recogniser || unusable) return;
  const recogniser = new Recogniser();
  recogniser.lang = localeOf(input.lang);
  const attributes = { type: "button", "aria-label": t("microphone.button"), onclick: toggle };
  const button = h("button.button.microphone", attributes, "🎤");

  function setListening(listening) {
    button.ariaPressed = listening;
    input.placeholder = listening ? t("microphone.listening") : "";
  }
  function toggle() {
    if (button.ariaPressed === "true") return recogniser.stop();
    error.textContent = "";
    setListening(true);
    recogniser.start();
    // The microphone must not stay open once the turn has moved on.
    const watch = setInterval(() => input.isConnected || recogniser.abort(), 250);
    recogniser.onend = () => {
      clearInterval(watch);
      setListening(false);
    };
  }
  recogniser.onresult = ({ results }) => {
    const word = results[0][0].transcript.trim().replace(/[.。]$/, "");
    enter(word);
    announce(t("microphone.heard", { word }));
    button.nextElementSibling.focus();
  };
  recogniser.onerror = ({ error: cause }) => {
    if (cause === "aborted") return;
    const failure = FAILURES[cause] ?? "unusable";
    error.textContent = t(`microphone.${failure}`);
    unusable = ["refused", "unusable"].includes(failure);
    if (!unusable) return;
    button.remove();
    input.focus();
  };
  setListening(false);
  input.after(button);
}
