// The camera on a table's screens: its switch, its picture, and what it has to say.

import { post, remove } from "../api.js";
import { h } from "../dom.js";
import { me } from "../me.js";
import { icon, note, select } from "../parts.js";
import { redraw } from "../shell.js";
import { capture, startCapture, stopCapture } from "./capture.js";
import { fetchPictures, live, liveCanvas } from "./live.js";
import { renderPhoneCameraButton } from "./phone-invitation.js";
import { speaks, toggleVoice } from "./voice.js";

const isHeldHere = (table) => capture.path === table.path;

export const isOn = (table) => isHeldHere(table) || Boolean(table.state.camera);

/** Why the camera cannot see, if it cannot. The page that holds it knows best. */
export const trouble = (table) =>
  (isHeldHere(table) && capture.trouble) || table.state.camera?.trouble;

export const isWatching = (table) => Boolean(table.state.camera) && !trouble(table);

export function keepPictureComing(table, signal) {
  if (me.is_host) fetchPictures(table.path, () => isWatching(table) && !isHeldHere(table), signal);
}

export const turnOnButton = (table, classes) =>
  h("div.stack.tight", renderLocalCameraButton(table, classes), renderPhoneCameraButton(table, ""));

const renderLocalCameraButton = (table, classes) =>
  h(
    `button${classes}`,
    {
      onclick: () => (me.has_camera ? post(`${table.path}/camera`, {}) : startCapture(table.path)),
    },
    icon("video"),
    "Turn the camera on",
  );

export function turnOffButton(table) {
  async function turnOff() {
    if (isHeldHere(table)) stopCapture();
    redraw();
    if (table.state.camera) await remove(`${table.path}/camera`);
  }
  return h("button.quiet", { onclick: turnOff }, "Turn off");
}

export const onAir = ({ trouble, practice }) =>
  h(
    "span.pill.on-air",
    { class: trouble && "bad" },
    trouble ? "Camera lost" : practice ? "Camera on · Practice" : "Camera on",
  );

export function cameraChoice(table) {
  const options = capture.devices.map(({ deviceId, label }) => [deviceId, label]);
  const hasChoice = options.some(([id]) => id !== capture.chosen) && isHeldHere(table);
  return (
    hasChoice && select("Camera", capture.chosen, options, (id) => startCapture(table.path, id))
  );
}

/** The picture, or why there is none. */
export function pictureView(table, attributes) {
  if (trouble(table)) return h("div", { role: "alert" }, note("bad", trouble(table)));
  if (!table.state.camera)
    return h("p.row.centred.busy", { role: "status" }, "Starting the camera…");
  return liveCanvas(attributes);
}

export const adviceView = (table, most) =>
  h(
    "div.stack.tight.notices",
    isWatching(table) && live.view?.advice.slice(0, most).map((tip) => note("doubted", tip)),
  );

export function cameraCard(table) {
  const { camera, id } = table.state;
  const toggle = (label, pressed, onclick) =>
    h("button.quiet", { "aria-pressed": pressed, onclick }, label);
  const setPractice = () => post(`${table.path}/camera/practice`, { on: !camera.practice });
  return h(
    "section.card.stack.tight.camera",
    { "aria-label": "Camera" },
    pictureView(table),
    h(
      "div.row.apart",
      h(
        "div.row",
        camera && h("a.button.quiet", { href: `#/camera/${id}` }, "Aim"),
        camera && toggle("Practice", camera.practice, setPractice),
        toggle("Voice", speaks(), toggleVoice),
      ),
      turnOffButton(table),
    ),
    adviceView(table, 1),
    trouble(table) && cameraChoice(table),
    trouble(table) && renderPhoneCameraButton(table, ".quiet"),
  );
}

/** The camera hears of a call only with its next frame, and the screen need not wait for that. */
export function isAwaited(table, { player, seconds, inspection }) {
  if (!isWatching(table)) return false;
  const { awaited, heard } = table.state.camera;
  return awaited.includes(player) || (!inspection && heard[player] !== seconds);
}

/** In place of the photo, while the camera waits to read a caller's grid. */
export const waitingView = (table, otherWays) =>
  h(
    "section.card.stack.awaiting",
    h("p.row.centred.unbroken.lead.busy", { role: "status" }, table.state.camera.status),
    me.is_host && liveCanvas(),
    me.is_host && adviceView(table, 1),
    h("div.row.centred", otherWays),
  );

export const lookAgainButton = (table, player) =>
  isWatching(table) &&
  h(
    "button",
    { onclick: () => post(`${table.path}/camera/look`, { player }) },
    icon("video"),
    "Look again",
  );

/** What the camera makes of the bunch, beside the counter. */
export function bunchByEye(table) {
  const { camera, bunch } = table.state;
  const seen = isWatching(table) && camera.bunch;
  if (!seen) return null;
  if (!seen.exact) return h("p", seen.sentence);
  if (seen.tiles === bunch) return h("p", seen.reason ?? "Counted by the camera.");
  const use = () => table.send({ type: "set_bunch", tiles: seen.tiles });
  return h(
    "p.row.centred",
    `The camera sees ${seen.tiles}.`,
    h("button.quiet", { onclick: use }, `Use ${seen.tiles}`),
  );
}
