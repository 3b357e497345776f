/** Sounds made in the browser, and calls spoken where it has a Chinese voice. */

import { sounds, voice } from "./preferences.js";

/** @typedef {[start: number, length: number, hertz: number, volume: number, slidesTo?: number]} Note in seconds */

/** @satisfies {Record<string, Note[]>} */
const TUNES = {
  pick: [[0, 0.03, 1100, 0.05]],
  card: [[0, 0.07, 420, 0.25, 140]],
  deal: [0, 1, 2, 3, 4, 5, 6, 7].map((beat) => /** @type {Note} */ ([beat * 0.07, 0.04, 700, 0.1, 260])),
  turn: [[0, 0.18, 784, 0.2], [0.13, 0.4, 1047, 0.2]],
  tick: [[0, 0.07, 1320, 0.16]],
  bomb: [[0, 0.6, 170, 0.6, 35], [0.03, 0.35, 420, 0.3, 60]],
  reveal: [[0, 0.2, 659, 0.16], [0.09, 0.2, 880, 0.16], [0.18, 0.45, 1319, 0.16]],
  win: [[0, 0.2, 523, 0.18], [0.12, 0.2, 659, 0.18], [0.24, 0.2, 784, 0.18], [0.36, 0.6, 1047, 0.18]],
  lose: [[0, 0.3, 440, 0.14], [0.22, 0.55, 330, 0.14]],
};

/** @type {AudioContext | null} */
let audio = null;

/** Browsers allow sound only after a touch or a key, and iOS speaks only if it first does so within one. */
function unlock() {
  const Context = window.AudioContext || /** @type {any} */ (window).webkitAudioContext;
  if (!Context || !sounds.on) return;
  if (!audio) speak("");
  audio = audio || new Context();
  if (audio.state !== "running") audio.resume().catch(() => {});
}
for (const gesture of ["touchend", "click", "keyup"]) document.addEventListener(gesture, unlock);

export const runningAudio = () => (audio && audio.state === "running" ? audio : null);

/** @param {keyof typeof TUNES} tune */
export function play(tune) {
  if (!sounds.on || !audio || audio.state !== "running") return;
  for (const [start, length, hertz, volume, slidesTo = hertz] of /** @type {Note[]} */ (TUNES[tune])) {
    const [tone, gain, at] = [audio.createOscillator(), audio.createGain(), audio.currentTime + start];
    tone.type = "triangle";
    tone.frequency.setValueAtTime(hertz, at);
    tone.frequency.exponentialRampToValueAtTime(slidesTo, at + length);
    gain.gain.setValueAtTime(volume, at);
    gain.gain.exponentialRampToValueAtTime(0.001, at + length);
    tone.connect(gain);
    gain.connect(audio.destination);
    tone.start(at);
    tone.stop(at + length);
  }
}

export function chineseVoice() {
  const voices = window.speechSynthesis ? speechSynthesis.getVoices() : [];
  return voices.find(({ lang }) => /^(zh.(CN|Hans)|cmn|zh$)/i.test(lang));
}

/**
 * @param {string} words
 * @param {(words: string) => boolean} [recorded] plays them if it has them
 */
export function speak(words, recorded) {
  const speaker = sounds.on && voice.on && !(recorded && recorded(words)) && chineseVoice();
  if (!speaker) return;
  // Calls must not fall behind the play.
  if (speechSynthesis.pending) speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice: speaker, lang: speaker.lang, rate: 1.15 }));
}
