// The QR code that brings a phone in, and what to try when it cannot connect.

import { address, get, post } from "../api.js";
import { h } from "../dom.js";
import { me } from "../me.js";
import { select } from "../parts.js";
import { confirmFirst, openSheet, redraw } from "../shell.js";

const CAUSES = [
  "The phone must be on the same Wi-Fi as the laptop, not on mobile data.",
  "A firewall on the laptop may be asking whether to let Python accept connections. Allow it on private networks.",
  "Guest, hotel and café Wi-Fi keep devices apart. Put the laptop on a phone's hotspot instead.",
  "A VPN on either device can hide the other. Pause it.",
];

// The latest invitation for each path, so that a renewed link replaces every copy on the page.
const invitations = new Map();

/** Gives a function that draws the invitation to the table at `path`. */
export function invitationCard(path) {
  const load = async () => (invitations.set(path, await get(`${path}/invitation`)), redraw());
  const renew = () =>
    confirmFirst(
      "Renew the link?",
      "The old link and QR code stop working, and every phone must scan the new one.",
      "Renew",
      async () => {
        invitations.set(path, await post(`${path}/token`, {}));
        openInvitation(path);
      },
    );
  const choose = (host) => post("/api/address", { address: host }).then(load);
  load();

  return (invitation = invitations.get(path)) =>
    invitation && [
      h("img.qr", {
        src: address(`${path}/invitation.svg`, { link: invitation.link }),
        alt: "QR code of the link below",
      }),
      h("p.link.faint", invitation.link),
      h(
        "details",
        h("summary", "Phone can't connect?"),
        h(
          "div.stack",
          invitation.addresses.length > 0 &&
            select(
              "The laptop's address",
              invitation.address,
              invitation.addresses.map(({ host, adapter }) => [host, `${host} (${adapter})`]),
              choose,
            ),
          h(
            "ul.bullets.small",
            CAUSES.map((cause) => h("li", cause)),
          ),
        ),
      ),
      me.is_host && path !== "/api" && h("button.quiet", { onclick: renew }, "Renew the link"),
    ];
}

export const openInvitation = (path) => openSheet("Scan to join on a phone", invitationCard(path));
