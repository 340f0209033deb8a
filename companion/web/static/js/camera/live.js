// The live picture and what the referee sees in it, painted on whichever canvas the screen has.

import { Refusal, address, get } from "../api.js";
import { h } from "../dom.js";
import { redraw } from "../shell.js";
import { sleep } from "../sleep.js";
import { paintView } from "./overlay.js";

const WIDTH = 1280;
const RETRY_MS = 500;

/** `view` is the referee's latest. `drawn` is an area that is being marked. */
export const live = { view: null, drawn: null };

/** A raw picture has not been through the referee, who flips a mirrored one back. */
export function showPicture(picture, isRaw) {
  const canvas = document.querySelector("canvas.live");
  if (!canvas) return;
  const pen = canvas.getContext("2d");
  pen.save();
  if (isRaw && live.view?.aim.mirrored) pen.transform(-1, 0, 0, 1, canvas.width, 0);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  pen.restore();
  if (live.view) paintView(pen, live.view, live.drawn);
}

export function showView(view) {
  // The page round the canvas is redrawn only when its own words change.
  const words = (of) => JSON.stringify([of?.size, of?.advice, of?.aim, of?.tiles.length]);
  const changed = words(view) !== words(live.view);
  live.view = view;
  if (changed) redraw();
}

export function liveCanvas(attributes = {}) {
  const [width, height] = live.view?.size[0] > 1 ? live.view.size : [16, 9];
  return h("canvas.live", {
    width: WIDTH,
    height: Math.round((WIDTH * height) / width),
    role: "img",
    "aria-label": "The camera's picture, with the tiles that it sees",
    ...attributes,
  });
}

/** Fetch the picture whenever `wanted()`, for a camera that this page does not hold itself. */
export async function fetchPictures(path, wanted, signal) {
  while (!signal.aborted) {
    if (!wanted() || document.hidden) await sleep(RETRY_MS);
    else await fetchPicture(path).catch(passing);
  }
}

async function fetchPicture(path) {
  const view = await get(`${path}/camera`);
  const image = Object.assign(new Image(), {
    src: address(`${path}/camera/picture`, { at: Date.now() }),
  });
  await image.decode();
  showView(view);
  showPicture(image, false);
}

// The table's own stream says when the camera is off or the referee is away.
function passing(error) {
  if (!(error instanceof Refusal || error.name === "EncodingError")) throw error;
  return sleep(RETRY_MS);
}
