// Ignores the second tap of a double tap, and any tap on a control that has only just changed.
// tap-guard.css lists the controls that each scope disables.

/** Longer than the gap in a double tap, and shorter than reading a new screen. */
const GUARD_MS = 400;

/** @typedef {"screen" | "tap" | "undo"} GuardScope */

/** @type {Map<GuardScope, number>} */
const timers = new Map();
/** @type {string | null} */
let previousKey = null;

/**
 * Disables the controls in `scope` for the next GUARD_MS.
 * @param {GuardScope} scope
 */
export function guardTaps(scope) {
  releaseGuard(scope);
  document.documentElement.classList.add(`guard-${scope}`);
  timers.set(scope, setTimeout(releaseGuard, GUARD_MS, scope));
}

/** @param {GuardScope} scope */
function releaseGuard(scope) {
  clearTimeout(timers.get(scope));
  document.documentElement.classList.remove(`guard-${scope}`);
}

/** @param {MouseEvent} event */
function filterClick(event) {
  if (!(event.target instanceof Element)) return;
  const control = event.target.closest("button, a, summary, label.button, .tappable");
  // A label forwards its click to its input, which is not a second tap.
  if (!control || event.target instanceof HTMLInputElement) return;
  // A pointer cannot reach a guarded control, but the keyboard can.
  if (getComputedStyle(control).pointerEvents === "none") {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (!control.matches(".repeatable")) {
    guardTaps("tap");
  }
}

/**
 * Releases the guards for a different key, since a sequence such as B, 1 is deliberate.
 * @param {KeyboardEvent} event
 */
function releaseGuardsOnNewKey({ key }) {
  if (key !== previousKey) for (const scope of timers.keys()) releaseGuard(scope);
  previousKey = key;
}

addEventListener("click", filterClick, { capture: true });
addEventListener("keydown", releaseGuardsOnNewKey, { capture: true });
addEventListener("pointerdown", () => {
  previousKey = null;
});
