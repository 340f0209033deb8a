// The printable sheet of table cards, each with its station's QR code.

import { address, get, post } from "../api.js";
import { h } from "../dom.js";
import { select } from "../parts.js";
import { confirmFirst, redraw } from "../shell.js";
import { getStationPath, getTournamentPath } from "./state.js";

/** @param {import("./state.js").ScreenOptions} options */
export async function createCardsScreen({ id }) {
  const path = getTournamentPath(id);
  const fetchLinks = () => Promise.all([get(`${path}/links`, {}), get("/api/invitation", {})]);
  const { name } = await get(path, {});
  let [links, invitation] = await fetchLinks();

  async function reloadLinks() {
    [links, invitation] = await fetchLinks();
    redraw();
  }

  /** @param {{ number: number, link: string }} station */
  function renderCard({ number, link }) {
    const stationPath = getStationPath(id, number);
    const confirmRenewal = () =>
      confirmFirst(
        `Renew table ${number}'s link?`,
        "Its printed card stops working, and its phones must scan the new one.",
        "Renew",
        () => post(`${stationPath}/token`, {}, {}).then(reloadLinks),
      );
    return h(
      "section.station-card",
      h("p", name),
      h("h2", `Table ${number}`),
      h("img", {
        src: address(`${stationPath}/invitation.svg`, { link }),
        alt: `QR code for table ${number}`,
      }),
      h("p", "Join the Wi-Fi, then scan this. It works all night."),
      h("p.link", link),
      h("button.quiet.screen-only", { onclick: confirmRenewal }, "Renew the link"),
    );
  }

  const renderAddressField = () =>
    select(
      "The laptop's address",
      invitation.address,
      invitation.addresses.map((/** @type {Record<string, string>} */ { host, adapter }) => [
        host,
        `${host} (${adapter})`,
      ]),
      (/** @type {string} */ host) => post("/api/address", { address: host }, {}).then(reloadLinks),
      "The codes hold this address, so print them on the night's network, and try one first.",
    );

  const draw = () => [
    h(
      "div.stack.screen-only",
      h(
        "div.row.apart",
        h("h1", "Table cards"),
        h(
          "div.row",
          h("a.button", { href: `#/tournament/${id}` }, "Back"),
          h("button.primary", { onclick: () => print() }, "Print"),
        ),
      ),
      renderAddressField(),
    ),
    h("div.station-cards", links.stations.map(renderCard)),
  ];

  return { draw };
}
