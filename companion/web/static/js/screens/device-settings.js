// The settings that belong to this phone or laptop, and not to the table.

import { h } from "../dom.js";
import { renderCheckbox, select } from "../parts.js";
import { renderScannerSwitch } from "../scanner/tls-origin.js";
import { redraw } from "../shell.js";
import { isSoundEnabled, setSoundEnabled } from "../sound.js";
import { getPreference, setPreference } from "../storage.js";
import { canCallWithCamera } from "./quick-call.js";

/** @param {string[]} players */
function renderOwnerField(players) {
  const owner = getPreference("owner");
  return select(
    "Whose phone is this?",
    players.includes(owner) ? owner : "",
    [["", "Shared: ask who called"], ...players.map((player) => [player, player])],
    (/** @type {string} */ player) => {
      setPreference("owner", player);
      redraw();
    },
    "With a name here, one tap makes the call and opens the camera.",
  );
}

/** @param {{ players: string[] }} state */
export const renderDeviceSettings = ({ players }) =>
  h(
    "section.card.stack.tight",
    { "aria-label": "This device" },
    canCallWithCamera && players.length > 1 && renderOwnerField(players),
    h(
      "div.row.apart",
      renderCheckbox("Sound", isSoundEnabled(), setSoundEnabled),
      renderScannerSwitch(),
    ),
  );
