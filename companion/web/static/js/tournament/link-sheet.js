// The dialog with the projector's link, and the host's QR code for the organizer's phone.

import { address, get } from "../api.js";
import { h } from "../dom.js";
import { confirmFirst, openSheet } from "../shell.js";

/** @param {import("./state.js").LiveTournament} tournament */
export async function openLinks(tournament) {
  const { projector } = await get(`${tournament.path}/links`, {});
  const confirmRenewal = () =>
    confirmFirst("Renew the projector's link?", "The old link stops working.", "Renew", () =>
      tournament.send("projector/token").then(() => openLinks(tournament)),
    );
  openSheet("Projector and phone", () => [
    h(
      "a.button.primary",
      { href: `/?${new URLSearchParams({ token: projector.token })}`, target: "_blank" },
      "Open the projector view",
    ),
    h("p.small", "Or open this link on another computer. It can change nothing."),
    h("p.link.faint", projector.link),
    h("button.quiet", { onclick: confirmRenewal }, "Renew the projector's link"),
    h(
      "details",
      h("summary", "Show the code for your own phone"),
      h(
        "div.stack.tight",
        h("p.small", "Whoever scans this can change everything, so keep it off the projector."),
        h("img.qr", { src: address("/api/host-invitation.svg"), alt: "The organiser's QR code" }),
      ),
    ),
  ]);
}
