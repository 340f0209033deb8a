// The laptop says what nobody is looking at the screen to see.

import { me } from "../me.js";
import { redraw } from "../shell.js";
import { wording } from "../wording.js";
import { selectVoice } from "./voice-selection.js";

export const speaks = () => localStorage.getItem("voice") !== "off";

export function toggleVoice() {
  localStorage.setItem("voice", speaks() ? "off" : "on");
  speechSynthesis.cancel();
  redraw();
}

function verdict({ game }, { player, inspection: { verdict, summary } }) {
  const opening =
    { valid: "That is good", invalid: wording(game).rotten }[verdict] ?? "Not sure yet";
  // In capitals, a voice would spell the words out.
  return `${player}. ${opening}. ${summary.toLowerCase()}`;
}

function news(state, before) {
  const told = ({ player }) => before.calls.find((call) => call.player === player)?.inspection;
  const verdicts = state.calls
    .filter((call) => call.inspection && call.inspection.summary !== told(call)?.summary)
    .map((call) => verdict(state, call));
  const isLive = state.game.peels && state.counter?.live && before.counter?.live === false;
  return isLive ? ["Bananas is live.", ...verdicts] : verdicts;
}

export function speakNews(state, before) {
  if (!me.is_host || !state.camera || !speaks()) return;
  for (const sentence of news(state, before)) {
    const utterance = Object.assign(new SpeechSynthesisUtterance(sentence), { lang: "en" });
    utterance.voice = selectVoice(speechSynthesis.getVoices());
    speechSynthesis.speak(utterance);
  }
}
