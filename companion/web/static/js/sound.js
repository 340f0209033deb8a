// Synthesized sounds for rulings.

import { getPreference, setPreference } from "./storage.js";

const VOLUME = 0.18;
const SILENT_GAIN = 0.001;

/** Each note is a frequency in hertz and a duration in seconds. */
const MELODIES = {
  win: [
    [523, 0.12],
    [659, 0.12],
    [784, 0.12],
    [1047, 0.6],
  ],
  rotten: [
    [294, 0.3],
    [277, 0.3],
    [262, 0.3],
    [247, 0.8],
  ],
};

/** @type {AudioContext | undefined} */
let audioContext;

export const isSoundEnabled = () => getPreference("sound") !== "off";

/** @param {boolean} isEnabled */
export const setSoundEnabled = (isEnabled) => setPreference("sound", isEnabled ? "on" : "off");

/** Returns the audio context, or undefined if muted. iOS starts audio only during a tap. */
export function resumeAudio() {
  if (!isSoundEnabled()) return undefined;
  audioContext ??= new AudioContext();
  // It rejects on a device with no audio output.
  audioContext.resume().catch(() => {});
  return audioContext;
}

/** @param {keyof typeof MELODIES} name */
export function playMelody(name) {
  // On a page with no tap yet, the notes would be queued and play at some later tap.
  if (navigator.userActivation?.hasBeenActive === false) return;
  const context = resumeAudio();
  if (!context) return;
  let startTime = context.currentTime;
  for (const [frequency, duration] of MELODIES[name]) {
    const oscillator = new OscillatorNode(context, { type: "triangle", frequency });
    const amplifier = new GainNode(context);
    amplifier.gain.setValueAtTime(VOLUME, startTime);
    amplifier.gain.exponentialRampToValueAtTime(SILENT_GAIN, startTime + 2 * duration);
    oscillator.connect(amplifier).connect(context.destination);
    oscillator.start(startTime);
    oscillator.stop(startTime + 2 * duration);
    startTime += duration;
  }
}
