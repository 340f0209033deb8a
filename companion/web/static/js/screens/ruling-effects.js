// The animation and sound for a win or a rotten banana. Neither delays a tap.

import { h } from "../dom.js";
import { me } from "../me.js";
import { icon } from "../parts.js";
import { playMelody, resumeAudio } from "../sound.js";
import { wording } from "../wording.js";

const EFFECT_DURATION_MS = 2600;
const CONFETTI_LETTERS = "BANANASBANANASBANANAS";
/** Coprime with 100, so that multiples of it are spread over the screen's width. */
const CONFETTI_STEP_PERCENT = 37;

/**
 * @typedef {object} HandState
 * @property {number} hand
 * @property {string[]} out
 * @property {string | null} winner
 * @property {{ shape: string }} game
 */

let isRulingFromThisPage = false;

/** Makes this page play the next ruling's sound, as the host's does. Call it from the tap. */
export function prepareRulingSound() {
  isRulingFromThisPage = true;
  resumeAudio();
}

/**
 * Returns the player who was eliminated between the two states, if any.
 * @param {HandState} state
 * @param {HandState} previousState
 */
export const findEliminatedPlayer = (state, previousState) =>
  state.hand === previousState.hand
    ? state.out.find((player) => !previousState.out.includes(player))
    : undefined;

/**
 * @param {HandState} state
 * @param {HandState} previousState
 */
export function playRulingEffect(state, previousState) {
  const eliminatedPlayer = findEliminatedPlayer(state, previousState);
  if (eliminatedPlayer) {
    const title = h("strong", `${wording(state.game).rotten}!`);
    showEffect("rotten", h("p", icon("bad"), title, `${eliminatedPlayer} is out.`));
  } else if (state.hand === previousState.hand && state.winner && !previousState.winner) {
    showEffect("win", [...CONFETTI_LETTERS].map(renderConfettiTile));
  }
}

/**
 * @param {string} letter
 * @param {number} index
 */
function renderConfettiTile(letter, index) {
  const leftPercent = (index * CONFETTI_STEP_PERCENT) % 100;
  return h("span.tile", { style: `left: ${leftPercent}%; --index: ${index}` }, letter);
}

/**
 * @param {"win" | "rotten"} kind
 * @param {Element | Element[]} content
 */
function showEffect(kind, content) {
  document.querySelector(".ruling-effect")?.remove();
  const effect = h("div.ruling-effect", { class: kind, "aria-hidden": "true" }, content);
  document.body.append(effect);
  setTimeout(() => effect.remove(), EFFECT_DURATION_MS);
  if (me.is_host || isRulingFromThisPage) playMelody(kind);
  isRulingFromThisPage = false;
}
