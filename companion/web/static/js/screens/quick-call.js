// A call that opens the camera in the same tap. On a shared phone, the caller is named meanwhile.

import { insist, post, Refusal } from "../api.js";
import { isTouchDevice } from "../camera/photo-picker.js";
import { h } from "../dom.js";
import { note, renderCheckbox } from "../parts.js";
import { cancelScan } from "../scanner/scanner.js";
import { isScannerEnabled } from "../scanner/tls-origin.js";
import { redraw } from "../shell.js";
import { getPreference, setPreference } from "../storage.js";
import { guardTaps } from "../tap-guard.js";
import { wording } from "../wording.js";
import { renderPlayerButtons } from "./player-buttons.js";

/** @typedef {Awaited<ReturnType<typeof import("../table-link.js").linkToTable>>} Table */
/** @typedef {ReturnType<typeof import("../inspection/grid-source.js").gridSource>} GridSource */
/**
 * @typedef {object} CallerPrompt
 * @property {(player: string | null) => void} resolve Takes null on a cancel.
 * @property {boolean} remembersOwner
 */

export const canCallWithCamera = isTouchDevice || isScannerEnabled;

/**
 * @param {Table} table
 * @param {GridSource} source
 */
export function createQuickCall(table, source) {
  /** @type {CallerPrompt | null} */
  let prompt = null;
  let isGridRead = false;

  /** Returns the phone's owner if they are still in the hand, and otherwise null. */
  function findOwner() {
    const { players, counter } = table.state;
    const owner = players.length === 1 ? players[0] : getPreference("owner");
    return canCallWithCamera && counter.still_in.includes(owner) ? owner : null;
  }

  /** @returns {Promise<string | null>} */
  function promptForCaller() {
    return new Promise((resolve) => {
      prompt = { resolve, remembersOwner: false };
      guardTaps("screen");
      redraw();
    });
  }

  /** @param {string | null} player */
  function answerPrompt(player) {
    if (!prompt) return;
    if (player && prompt.remembersOwner) setPreference("owner", player);
    prompt.resolve(player);
    prompt = null;
    guardTaps("screen");
    redraw();
  }

  /**
   * Records the call of `knownCaller`, or asks who called if it is null. The call is timed from
   * now. Resolves to the call, or to null if it was canceled or refused.
   * @param {string | null} knownCaller
   */
  async function openCall(knownCaller) {
    const tappedAtMs = Date.now();
    const player = knownCaller ?? (await promptForCaller());
    if (!player) return null;
    await table.send({ type: "bananas", player }, tappedAtMs);
    /** @type {{ player: string }[]} */
    const calls = table.state.calls;
    const call = calls.find((openedCall) => openedCall.player === player);
    if (!call) throw new Refusal(`${player}'s call has already been ruled on.`);
    return call;
  }

  /** @param {string | null} knownCaller */
  function startCall(knownCaller) {
    isGridRead = false;
    const pendingCall = openCall(knownCaller);

    /**
     * Reads the grid without waiting for the call, and then attaches it.
     * @param {"photo" | "check"} kind
     * @param {Blob | { check: string }} body
     * @param {object} [query]
     */
    async function sendGrid(kind, body, query) {
      const readPhoto = () => post(`${table.path}/checks/${kind}`, body, query);
      const check = body instanceof Blob ? (await insist(readPhoto)).id : body.check;
      isGridRead = true;
      redraw();
      // The caller of `startCall` reports a refusal.
      const call = await pendingCall.catch(() => null);
      if (call) await table.sendToCall(call, "check", { check });
    }

    source.openCamera(sendGrid);
    return pendingCall.catch((error) => {
      cancelScan();
      throw error;
    });
  }

  function renderStatus() {
    if (isGridRead) return note("good", "The grid is read.");
    return source.renderProgress();
  }

  /** Returns the card that asks who called, or null if nothing is being asked. */
  function renderPrompt() {
    const currentPrompt = prompt;
    if (!currentPrompt || !table.state.counter) return null;
    return h(
      "section.card.stack.narrow",
      { "data-key": "caller" },
      h("h2.lead", `Who ${wording(table.state.game).called}?`),
      renderPlayerButtons(table.state, table.state.counter.still_in, answerPrompt),
      renderCheckbox("This is my phone: do not ask again", false, (/** @type {boolean} */ isOn) => {
        currentPrompt.remembersOwner = isOn;
      }),
      h("button.quiet", { onclick: () => answerPrompt(null) }, "Cancel"),
      h("div.notices", renderStatus()),
    );
  }

  /** Closes the prompt and the scanner, after the table has ruled on another screen. */
  function cancelCall() {
    answerPrompt(null);
    cancelScan();
  }

  return { findOwner, startCall, renderPrompt, cancelCall };
}
