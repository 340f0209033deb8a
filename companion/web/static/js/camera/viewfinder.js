// A phone's rear camera, shown with the outlines of the tiles and one line of advice.

import { h, svg } from "../dom.js";
import { sleep } from "../sleep.js";
import { CameraStoppedError, watchFrames } from "./video-frames.js";

export const FRAME_LONG_SIDE_PX = 1920;
export const RETRY_DELAY_MS = 1000;
const START_TIMEOUT_MS = 10_000;
const CAMERA_CONSTRAINTS = {
  video: { facingMode: "environment", width: FRAME_LONG_SIDE_PX, height: 1440 },
};

/** @typedef {ReturnType<typeof createViewfinder>} Viewfinder */

export function createViewfinder() {
  /** @type {HTMLVideoElement} */
  const video = Object.assign(h("video"), { muted: true, playsInline: true });
  const overlay = svg("svg", { "aria-hidden": "true" });
  const advice = h("p.lead", { role: "status" }, "Starting the camera…");

  /**
   * @param {[number, number][][]} outlines Each tile's corners, as fractions of the frame.
   * @param {string} message
   */
  function showResult(outlines, message) {
    const { videoWidth, videoHeight } = video;
    overlay.setAttribute("viewBox", `0 0 ${videoWidth || 1} ${videoHeight || 1}`);
    overlay.replaceChildren(
      ...outlines.map((corners) =>
        svg("polygon", {
          points: corners.map(([x, y]) => [x * videoWidth, y * videoHeight]).join(" "),
        }),
      ),
    );
    if (advice.textContent !== message) advice.textContent = message;
  }

  return { video, elements: [advice, h("div.viewfinder", video, overlay)], showResult };
}

/**
 * Resolves to the result of `uploadFrames`. It reopens a camera that stops, as when the phone is
 * locked, and then calls `uploadFrames` again.
 * @template Result
 * @param {Viewfinder} viewfinder
 * @param {(waitForNewFrame: () => Promise<void>) => Promise<Result>} uploadFrames
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export async function runCamera(viewfinder, uploadFrames, signal) {
  for (;;) {
    const stream = await navigator.mediaDevices.getUserMedia(CAMERA_CONSTRAINTS);
    const [track] = stream.getVideoTracks();
    signal?.addEventListener("abort", () => track.stop());
    try {
      signal?.throwIfAborted();
      viewfinder.video.srcObject = stream;
      // `play` stays pending while a track delivers no frames.
      await Promise.race([viewfinder.video.play(), sleep(START_TIMEOUT_MS)]);
      return await uploadFrames(watchFrames(viewfinder.video, track));
    } catch (error) {
      if (!(error instanceof CameraStoppedError) || signal?.aborted) throw error;
      viewfinder.showResult([], "The camera has stopped. Starting it again…");
    } finally {
      track.stop();
    }
    await sleep(RETRY_DELAY_MS);
    signal?.throwIfAborted();
  }
}
