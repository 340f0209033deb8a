// The QR code that makes a spare phone a table's camera.

import { address, post, remove } from "../api.js";
import { h } from "../dom.js";
import { icon, note } from "../parts.js";
import { renderCertificateSteps } from "../scanner/tls-origin.js";
import { closeSheet, openSheet } from "../shell.js";

/** @typedef {{ path: string, state: { camera: { phone: boolean, trouble: ?string } | null } }} Table */

/** @param {Table} table */
async function openPhoneInvitation(table) {
  const path = `${table.path}/camera/phone`;
  const { link } = await post(path, {}, {});
  openSheet("Use a phone as the camera", () => {
    const { camera } = table.state;
    return [
      camera?.phone && !camera.trouble
        ? note("good", "The phone is now this table's camera.")
        : h("p", "Scan this with a spare phone, and prop it on a shelf or a stack of books."),
      h("img.qr", { src: address(`${path}.svg`, { link }), alt: "QR code of the camera's link" }),
      h("p.link.faint", link),
      renderCertificateSteps(),
      h(
        "div.row.apart",
        h("p.faint.small", "This link can only send pictures."),
        h("button.quiet", { onclick: () => remove(path).then(closeSheet) }, "Revoke the link"),
      ),
    ];
  });
}

/**
 * @param {Table} table
 * @param {string} classes
 */
export const renderPhoneCameraButton = (table, classes, label = "Use a phone as the camera") =>
  h(`button${classes}`, { onclick: () => openPhoneInvitation(table) }, icon("phone"), label);
