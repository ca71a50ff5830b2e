// What the browser can do with speech, and bots that say their clues aloud.

/** The recogniser's class. Browsers refuse it the microphone on plain http. */
export const Recogniser =
  isSecureContext && (window.SpeechRecognition ?? window.webkitSpeechRecognition);

/** A voice for the language; by preference one on this device, which sends the text nowhere. */
export function voiceFor(language) {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const fitting = voices.filter((voice) => voice.lang.split(/[-_]/)[0] === language);
  return fitting.find((voice) => voice.localService) ?? fitting[0];
}

/** Some browsers list their voices only a moment after they are first asked. */
export const voicesListed = new Promise((done) => {
  if (window.speechSynthesis?.getVoices().length !== 0) return done();
  speechSynthesis.addEventListener("voiceschanged", done);
  setTimeout(done, 500);
});

export async function sayAloud(word, language) {
  await voicesListed;
  const voice = voiceFor(language);
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(
    Object.assign(new SpeechSynthesisUtterance(word), { voice, lang: voice.lang }),
  );
}
