// Waits for a camera's frames, so that a frozen video is not mistaken for a still scene.

import { sleep } from "../sleep.js";

const STALL_TIMEOUT_MS = 3000;
const POLL_INTERVAL_MS = 10;

/** The camera's track has ended, or has delivered no frame for STALL_TIMEOUT_MS. */
export class CameraStoppedError extends Error {
  name = "CameraStoppedError";
}

/**
 * Calls `onFrame` for each frame of `video`. Returns a function that resolves once there is a
 * frame newer than at its previous call, or rejects with CameraStoppedError.
 * @param {HTMLVideoElement} video
 * @param {MediaStreamTrack} track
 */
export function watchFrames(video, track, onFrame = () => {}) {
  let hasNewFrame = false;
  video.requestVideoFrameCallback(function handleFrame() {
    hasNewFrame = true;
    onFrame();
    if (track.readyState === "live") video.requestVideoFrameCallback(handleFrame);
  });
  return async function waitForNewFrame() {
    for (let elapsedMs = 0; !hasNewFrame; elapsedMs += document.hidden ? 0 : POLL_INTERVAL_MS) {
      if (track.readyState !== "live" || elapsedMs > STALL_TIMEOUT_MS)
        throw new CameraStoppedError();
      await sleep(POLL_INTERVAL_MS);
    }
    hasNewFrame = false;
  };
}
