// A few soft notes, off until the player asks for them.

import { load, save } from "./saved.js";

// Semitones above middle C.
const TUNES = {
  card: [7],
  turn: [7, 12],
  match: [12, 16, 19],
  miss: [-2, -6],
  win: [0, 4, 7, 12, 7, 12, 16, 19, 24],
};
let audio;

export function play(tune) {
  if (!load("sound", false)) return;
  audio ??= new AudioContext();
  audio.resume();
  TUNES[tune].forEach((semitones, beat) => {
    const at = audio.currentTime + beat * 0.09;
    const frequency = 261.6 * 2 ** (semitones / 12);
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.14, at).exponentialRampToValueAtTime(0.001, at + 0.35);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + 0.35);
  });
}

export function wireSound(button) {
  button.setAttribute("aria-pressed", load("sound", false));
  button.onclick = () => {
    button.setAttribute("aria-pressed", save("sound", !load("sound", false)));
    play("turn");
  };
}
