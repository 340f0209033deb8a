// Chooses the voice that speaks verdicts.

/** macOS lists its voices by name, so a novelty voice such as Albert comes first. */
const NOVELTY_VOICE_PATTERN =
  /^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Deranged|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Hysterical|Jester|Junior|Kathy|Organ|Pipe Organ|Princess|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\b/;
/** macOS translates the names of novelty voices, but not these. */
const STANDARD_VOICE_PATTERN = /^(Samantha|Alex|Daniel|Karen|Moira|Rishi|Tessa)\b/;

/**
 * Returns a local English voice, or null if there is none. A remote voice would send the
 * players' names to its vendor.
 * @param {SpeechSynthesisVoice[]} voices
 */
export function selectVoice(voices) {
  const candidates = voices.filter(
    ({ lang, localService, name }) =>
      localService && lang.startsWith("en") && !NOVELTY_VOICE_PATTERN.test(name),
  );
  // Safari sets `default` on every voice.
  const hasOneDefault = voices.filter((voice) => voice.default).length === 1;
  return (
    candidates.find((voice) => hasOneDefault && voice.default) ??
    candidates.find(({ name }) => STANDARD_VOICE_PATTERN.test(name)) ??
    candidates[0] ??
    null
  );
}
