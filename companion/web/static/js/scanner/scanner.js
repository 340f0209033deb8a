// The live scanner: a full-screen viewfinder that uploads frames until the server has a reading.

import { post, Refusal, randomId, Unreachable } from "../api.js";
import { encodeJpeg } from "../camera/jpeg.js";
import { pickPhoto } from "../camera/photo-picker.js";
import {
  createViewfinder,
  FRAME_LONG_SIDE_PX,
  RETRY_DELAY_MS,
  runCamera,
} from "../camera/viewfinder.js";
import { h } from "../dom.js";
import { icon } from "../parts.js";
import { sleep } from "../sleep.js";
import { guardTaps } from "../tap-guard.js";
import { isScannerEnabled } from "./tls-origin.js";

const TOO_MANY_REQUESTS = 429;
const DEFAULT_ADVICE = "Point the camera at the whole grid.";
/** @type {Record<string, string>} */
const CAMERA_ERROR_MESSAGES = {
  NotAllowedError: "The camera is blocked. Allow it for this page, or take a photo.",
  NotFoundError: "No camera was found.",
  NotReadableError: "Another app is using the camera. Close it, or take a photo.",
};

/**
 * @typedef {object} ScanTarget
 * @property {string} path "/api", or a table's path.
 * @property {object} [query] The settings of a scan that has no table.
 */
/** @typedef {{ checkId: string } | { file: File }} CapturedGrid */
/** @typedef {import("../camera/viewfinder.js").Viewfinder} Viewfinder */

/** @type {AbortController | undefined} */
let activeScan;

export function cancelScan() {
  activeScan?.abort();
}

/**
 * Opens the scanner. Resolves to its check, to a photo taken instead, or to null on a cancel.
 * @param {ScanTarget} target
 * @returns {Promise<CapturedGrid | null>}
 */
function scanGrid(target) {
  cancelScan();
  const scan = new AbortController();
  const { signal } = scan;
  activeScan = scan;
  addEventListener("hashchange", () => scan.abort(), { signal });
  return new Promise((resolve) => {
    const resolveAsCanceled = () => resolve(null);
    signal.addEventListener("abort", resolveAsCanceled);
    const viewfinder = openScannerDialog(scan, () => {
      signal.removeEventListener("abort", resolveAsCanceled);
      // The modal dialog makes the file input inert, and the camera app needs the camera.
      scan.abort();
      resolve(pickPhoto().then((file) => ({ file })));
    });
    runCamera(
      viewfinder,
      (waitForNewFrame) => uploadFrames(viewfinder, waitForNewFrame, target, signal),
      signal,
    ).then(
      (checkId) => {
        resolve({ checkId });
        scan.abort();
      },
      (error) => viewfinder.showResult([], CAMERA_ERROR_MESSAGES[error.name] ?? error.message),
    );
  });
}

/**
 * Opens the scanner if it is enabled, and otherwise the camera app. Call it from a tap.
 * @param {ScanTarget} target
 * @returns {Promise<CapturedGrid | null>}
 */
export const captureGrid = (target) =>
  isScannerEnabled ? scanGrid(target) : pickPhoto().then((file) => ({ file }));

/**
 * Shows the scanner's dialog until `scan` is aborted.
 * @param {AbortController} scan
 * @param {() => void} takePhoto
 */
function openScannerDialog(scan, takePhoto) {
  const viewfinder = createViewfinder();
  const dialog = h(
    "dialog.scanner",
    { "aria-label": "Scanner", onclose: () => scan.abort() },
    viewfinder.elements,
    h(
      "div.row.even",
      h("button", { autofocus: true, onclick: () => scan.abort() }, "Close"),
      h("button", { onclick: takePhoto }, icon("camera"), "Take a photo"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  scan.signal.addEventListener("abort", () => {
    dialog.close();
    dialog.remove();
    guardTaps("screen");
  });
  return viewfinder;
}

/**
 * Sends the newest frame after each response, and resolves to the ID of the resulting check.
 * @param {Viewfinder} viewfinder
 * @param {() => Promise<void>} waitForNewFrame
 * @param {ScanTarget} target
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
async function uploadFrames({ video, showResult }, waitForNewFrame, { path, query }, signal) {
  const framesPath = `${path}/scans/${randomId()}/frames`;
  showResult([], DEFAULT_ADVICE);
  for (;;) {
    await waitForNewFrame();
    const jpeg = await encodeJpeg(video, FRAME_LONG_SIDE_PX);
    signal.throwIfAborted();
    try {
      const { outlines, advice, check } = await post(framesPath, jpeg, query);
      if (check) return check;
      showResult(outlines, advice || (outlines.length ? "Hold still…" : DEFAULT_ADVICE));
    } catch (error) {
      const isOverloaded = error instanceof Refusal && error.status === TOO_MANY_REQUESTS;
      if (!(isOverloaded || error instanceof Unreachable)) throw error;
      showResult([], error.message);
      await sleep(RETRY_DELAY_MS);
    }
  }
}
