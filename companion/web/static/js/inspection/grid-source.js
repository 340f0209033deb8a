// The ways in which a grid arrives: the camera, a file, a drop, a paste or the keyboard.

import { encodeJpeg } from "../camera/jpeg.js";
import { isTouchDevice, pickPhoto } from "../camera/photo-picker.js";
import { h } from "../dom.js";
import { checkPhotoSize } from "../me.js";
import { field, form, icon } from "../parts.js";
import { captureGrid } from "../scanner/scanner.js";
import { isScannerEnabled, renderScannerSwitch } from "../scanner/tls-origin.js";
import { closeSheet, openSheet, redraw } from "../shell.js";

const SHRUNK_LONG_SIDE = 2400;
const SMALL_ENOUGH_BYTES = 1e6;
const SEND_ORIGINAL = 422;

/** A quicker copy to send over Wi-Fi, or null if the photo should go as it is. */
async function shrink(file) {
  // Plain HTTP is secure only on the laptop itself, where sending is quicker than shrinking.
  if ((isSecureContext && !isScannerEnabled) || file.size <= SMALL_ENOUGH_BYTES) return null;
  // Most browsers cannot open HEIC; the referee can.
  const photo = await createImageBitmap(file).catch(() => null);
  if (!photo) return null;
  const isLarge = Math.max(photo.width, photo.height) > SHRUNK_LONG_SIDE;
  const copy = isLarge ? await encodeJpeg(photo, SHRUNK_LONG_SIDE).catch(() => null) : null;
  photo.close();
  return copy;
}

/**
 * Takes grids until `signal` aborts. `destination()` gives the function to send one with, as
 * `(form, body, query)`, or throws a Refusal if there is nowhere to send it.
 * `getScanTarget()` gives the path and query for the scanner's frames.
 */
export function gridSource(destination, getScanTarget, signal) {
  let reading = 0;

  function changePendingCount(change) {
    reading += change;
    document.getElementById("unsent-photo").hidden = !reading;
    redraw();
  }

  async function sendPhoto(file, send = destination()) {
    checkPhotoSize(file);
    changePendingCount(1);
    try {
      const copy = await shrink(file);
      if (!copy) return await send("photo", file);
      await send("photo", copy, { shrunk: 1 }).catch((error) => {
        if (error.status !== SEND_ORIGINAL) throw error;
        return send("photo", file);
      });
    } finally {
      changePendingCount(-1);
    }
  }

  // The table may move on while the camera is open, so `send` is fixed before it opens.
  async function sendCapture(pendingCapture, send = destination()) {
    const capture = await pendingCapture;
    if (capture?.file) await sendPhoto(capture.file, send);
    else if (capture) await send("check", { check: capture.checkId });
  }

  const openCamera = (send) => sendCapture(captureGrid(getScanTarget()), send);
  const chooseFile = () => sendCapture(pickPhoto("gallery").then((file) => ({ file })));

  function handed(event, { files }) {
    if (!files.length) return;
    event.preventDefault();
    return sendPhoto(files[0]);
  }

  function type() {
    const send = destination();
    openSheet("Type the grid", () =>
      form(
        ".stack",
        ({ grid }) => send("typed", { grid }).then(closeSheet),
        field(
          "Grid",
          h("textarea.grid-text", {
            name: "grid",
            rows: 8,
            required: true,
            autofocus: true,
            placeholder: "CAT\n..O\n..E",
            autocapitalize: "characters",
            autocomplete: "off",
            autocorrect: "off",
            spellcheck: "false",
          }),
          "A row on each line, and a dot for each empty cell.",
        ),
        h("button.primary", { type: "submit" }, "Check the grid"),
      ),
    );
  }

  addEventListener("paste", (event) => handed(event, event.clipboardData), { signal });
  addEventListener("drop", (event) => handed(event, event.dataTransfer), { signal });
  addEventListener("dragover", (event) => event.preventDefault(), { signal });

  const hasCamera = isTouchDevice || isScannerEnabled;
  const photoButton = (classes, label) =>
    h(
      `button${classes}`,
      { onclick: () => openCamera() },
      icon(isScannerEnabled ? "scan" : "camera"),
      label,
    );
  const cameraLabel = isScannerEnabled ? "Scan the grid" : "Take a photo";
  const typeButton = (classes) => h(`button${classes}`, { onclick: type }, "Type the grid");
  const busy = () => h("p.row.centred.lead.busy", { role: "status" }, "Reading the tiles…");

  return {
    openCamera,
    sendCapture,
    renderProgress: () => reading > 0 && busy(),
    /** The invitation to show a grid, for while there is none. */
    prompt: () =>
      h(
        "section.card.drop.stack",
        reading
          ? busy()
          : [
              photoButton(".primary.big", hasCamera ? cameraLabel : "Choose a photo"),
              h(
                "p.faint",
                hasCamera
                  ? "From above, with the whole grid in view."
                  : "Or drop or paste one here, or take it on a phone.",
              ),
              h(
                "div.row.centred",
                hasCamera && h("button", { onclick: chooseFile }, "Choose a file"),
                typeButton(""),
              ),
              renderScannerSwitch(),
            ],
      ),
    again: (isPrimary = false, label = isScannerEnabled ? "Scan again" : "New photo") =>
      reading ? busy() : [photoButton(isPrimary ? ".primary" : "", label), typeButton(".quiet")],
  };
}
