// The page of a phone that is a table's camera. Its token permits only the upload of frames.

import { post, Refusal, randomId } from "../api.js";
import { h } from "../dom.js";
import { sleep } from "../sleep.js";
import { encodeJpeg } from "./jpeg.js";
import { createViewfinder, FRAME_LONG_SIDE_PX, RETRY_DELAY_MS, runCamera } from "./viewfinder.js";
import { keepScreenAwake } from "./wake-lock.js";

/** A request that is in flight when the Wi-Fi drops may otherwise hang for minutes. */
const UPLOAD_TIMEOUT_MS = 10_000;
const [UNAUTHORIZED, FORBIDDEN, CONFLICT] = [401, 403, 409];
const AIMING_ADVICE = "Prop the phone up high, looking down on every grid and the bunch.";
const REVOKED_MESSAGE = "This camera was turned off. To use it again, scan a new camera code.";
const BLOCKED_MESSAGE = "The camera is blocked. Allow it for this page.";
/** @type {Record<string, string>} */
const RETRIED_ERROR_MESSAGES = {
  NotFoundError: "No camera was found.",
  NotReadableError: "Another app is using the camera. Close it.",
};

const runId = randomId();
const viewfinder = createViewfinder();
const indicator = h("span.pill.on-air", { hidden: true });
const restartButton = h("button", { hidden: true, onclick: startCamera }, "Start again");
/** Until its first frame is accepted, this page replaces any other that has the same link. */
let isTakeover = true;

/**
 * Uploads frames at the interval that the server sets. Rejects if the token is refused, or if
 * another page takes over.
 * @param {() => Promise<void>} waitForNewFrame
 */
async function uploadFrames(waitForNewFrame) {
  for (;;) {
    await waitForNewFrame();
    const startTimeMs = performance.now();
    const jpeg = await encodeJpeg(viewfinder.video, FRAME_LONG_SIDE_PX);
    try {
      const query = { run: runId, takeover: isTakeover ? 1 : null };
      const preview = await post("/api/camera/frames", jpeg, query, UPLOAD_TIMEOUT_MS);
      isTakeover = false;
      Object.assign(indicator, { hidden: false, textContent: `Camera on · ${preview.table}` });
      const defaultAdvice = preview.outlines.length
        ? "The tiles are in clear view."
        : AIMING_ADVICE;
      viewfinder.showResult(preview.outlines, preview.advice || defaultAdvice);
      await sleep(1000 * preview.pause - (performance.now() - startTimeMs));
    } catch (error) {
      if (!(error instanceof Refusal) || [UNAUTHORIZED, FORBIDDEN, CONFLICT].includes(error.status))
        throw error;
      indicator.hidden = true;
      viewfinder.showResult([], error.message);
      await sleep(RETRY_DELAY_MS);
    }
  }
}

/** Runs the camera, retrying after every error that does not need a person. */
async function startCamera() {
  isTakeover = restartButton.hidden = true;
  for (;;) {
    const error = await runCamera(viewfinder, uploadFrames).catch((reason) => reason);
    indicator.hidden = true;
    // A browser may also refuse the camera because the phone is locked.
    const isBlocked = error.name === "NotAllowedError" && !document.hidden;
    if (isBlocked || error instanceof Refusal) {
      const isRevoked = error.status === UNAUTHORIZED;
      const message = isBlocked ? BLOCKED_MESSAGE : error.message;
      viewfinder.showResult([], isRevoked ? REVOKED_MESSAGE : message);
      restartButton.hidden = isRevoked;
      return;
    }
    viewfinder.showResult([], RETRIED_ERROR_MESSAGES[error.name] ?? error.message);
    await sleep(RETRY_DELAY_MS);
  }
}

document.body.append(
  h(
    "main.scanner.phone-camera",
    viewfinder.elements,
    h("div.row.centred", indicator, keepScreenAwake(), restartButton),
  ),
);
if (isSecureContext) startCamera();
else viewfinder.showResult([], "A camera needs the https link. Scan the camera code again.");
