// This browser's camera: it sends the newest frame, takes back the view, and outlasts a pulled cable.

import { Refusal, Unreachable, address, post } from "../api.js";
import { redraw, toast } from "../shell.js";
import { sleep } from "../sleep.js";
import { encodeJpeg } from "./jpeg.js";
import { showPicture, showView } from "./live.js";
import { watchFrames } from "./video-frames.js";

const RETRY_MS = 1500;
const NO_CAMERA = "No camera was found. Plug it in, and it will start by itself.";
const BUSY =
  "The camera is busy. Close any other program that uses it, and it will start by itself.";
const STOPPED = "The camera has stopped. Check its cable, and it will start by itself.";
const CAUSES = {
  NotAllowedError: "The camera is blocked. Allow it for this page, and for the browser itself.",
  NotFoundError: NO_CAMERA,
  OverconstrainedError: NO_CAMERA,
  NotReadableError: BUSY,
  AbortError: BUSY,
  CameraStoppedError: STOPPED,
};

/** `path` is the table's while this page holds the camera. It is kept from screen to screen. */
export const capture = { path: null, trouble: null, devices: [], chosen: null };

let current;

export async function startCapture(path, wanted = localStorage.getItem("camera")) {
  if (!isSecureContext)
    throw new Refusal("Browsers lend a camera only on the laptop's own link, at 127.0.0.1.");
  stopCapture();
  const stopper = new AbortController();
  const { signal } = stopper;
  const session = (current = { path, signal, stopper, run: null, isRegistered: false });
  Object.assign(capture, { path, chosen: wanted });
  redraw();
  let isResolved = !wanted;
  while (!signal.aborted) {
    try {
      if (!isResolved) {
        const deviceId = await findSavedDeviceId(wanted);
        signal.throwIfAborted();
        [capture.chosen, isResolved] = [deviceId, true];
      }
      await film(session);
    } catch (error) {
      if (!signal.aborted) await recover(error, signal);
    }
  }
}

export function stopCapture() {
  current?.stopper.abort();
  current = null;
  Object.assign(capture, { path: null, trouble: null });
}

async function listDevices() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  capture.devices = devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
}

/** Returns the current ID of the camera that was saved as `savedId`, or null if it is absent. */
async function findSavedDeviceId(savedId) {
  await listDevices();
  // Firefox and WebKit list no IDs until this page has opened a camera.
  if (!capture.devices.length) {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { deviceId: savedId } });
    await listDevices().finally(() => stream.getVideoTracks()[0].stop());
  }
  // A browser may also change the IDs between visits.
  const device =
    capture.devices.find(({ deviceId }) => deviceId === savedId) ??
    capture.devices.find(({ label }) => label === localStorage.getItem("camera-label"));
  return device?.deviceId ?? null;
}

async function film(session) {
  const { signal } = session;
  const stream = await navigator.mediaDevices.getUserMedia({
    // Once one is chosen, another must not stand in for it: that one may face the room.
    video: { deviceId: capture.chosen ? { exact: capture.chosen } : {}, width: 1920, height: 1080 },
  });
  const [track] = stream.getVideoTracks();
  const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true });
  const release = () => track.stop();
  signal.addEventListener("abort", release);
  try {
    signal.throwIfAborted();
    localStorage.setItem("camera", (capture.chosen = track.getSettings().deviceId));
    localStorage.setItem("camera-label", track.label);
    await Promise.all([video.play(), listDevices()]);
    await sendFrames(video, track, session);
  } finally {
    signal.removeEventListener("abort", release);
    release();
  }
}

async function sendFrames(video, track, session) {
  const { path, signal } = session;
  const newFrame = watchFrames(video, track, () => showPicture(video, true));
  for (;;) {
    await newFrame();
    const began = performance.now();
    const jpeg = await encodeJpeg(video);
    signal.throwIfAborted();
    try {
      if (!session.isRegistered)
        session.run = (await post(`${path}/camera`, { name: track.label })).run;
      session.isRegistered = true;
      const view = await post(`${path}/camera/frames`, jpeg, { run: session.run });
      signal.throwIfAborted();
      showView(view);
      setTrouble(null);
      await sleep(1000 * view.pause - (performance.now() - began));
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      // A referee that has restarted must be told of the camera again.
      // `run` is kept for the pagehide handler, before which WebKit fails requests in flight.
      session.isRegistered = false;
      await sleep(RETRY_MS);
    }
  }
}

async function recover(error, signal) {
  if (error instanceof Refusal) {
    stopCapture();
    toast(error.message);
    return redraw();
  }
  await listDevices();
  setTrouble(CAUSES[error.name] ?? error.message);
  do await sleep(RETRY_MS);
  while (
    // Asking again while it is refused would put the same question up over and over.
    error.name === "NotAllowedError" &&
    !signal.aborted &&
    !(await isAllowed())
  );
}

const isAllowed = async () =>
  (await navigator.permissions.query({ name: "camera" })).state === "granted";

function setTrouble(sentence) {
  if (capture.trouble === sentence) return;
  capture.trouble = sentence;
  redraw();
}

addEventListener("pagehide", () => {
  if (current?.run)
    fetch(address(`${capture.path}/camera`, { run: current.run }), {
      method: "DELETE",
      keepalive: true,
    });
  stopCapture();
});
