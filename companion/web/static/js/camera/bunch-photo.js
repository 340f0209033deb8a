// Counting the bunch from one photo.

import { post } from "../api.js";
import { h } from "../dom.js";
import { checkPhotoSize } from "../me.js";
import { icon, note } from "../parts.js";
import { redraw } from "../shell.js";
import { paintBacks } from "./overlay.js";

const WIDTH = 900;

/** Gives the function that draws it. */
export function bunchPhoto(table) {
  let busy, count, photo;

  async function picked({ target }) {
    const [file] = target.files;
    target.value = "";
    if (!file) return;
    checkPhotoSize(file);
    [busy, count] = [true, null];
    redraw();
    try {
      const { hand, version } = table.state;
      const answer = await post(`${table.path}/bunch`, file, { hand, version });
      // Most browsers cannot open HEIC, and then the count comes without its picture.
      photo = await createImageBitmap(file).catch(() => null);
      count = answer;
    } finally {
      busy = false;
      redraw();
    }
    const canvas = document.querySelector("canvas.counted");
    if (!canvas) return;
    const pen = canvas.getContext("2d");
    pen.drawImage(photo, 0, 0, canvas.width, canvas.height);
    paintBacks(pen, count.outlines);
  }

  const result = () => [
    count.set
      ? note("good", `${count.sentence} The counter is set.`)
      : note("doubted", count.sentence),
    photo &&
      h("canvas.counted", {
        width: WIDTH,
        height: Math.round((WIDTH * photo.height) / photo.width),
        role: "img",
        "aria-label": "The photo, with the tiles that were counted",
      }),
  ];

  return () =>
    h(
      "div.stack.tight",
      h(
        "label.button",
        icon("camera"),
        "Count from a photo",
        h("input.unseen", {
          type: "file",
          accept: "image/*",
          capture: "environment",
          onchange: picked,
        }),
      ),
      h(
        "div.stack.tight.notices",
        { role: "status" },
        busy && h("p.row.centred.busy", "Counting…"),
        count && result(),
      ),
    );
}
