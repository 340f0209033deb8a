// Moves the page between the HTTP origin and the HTTPS one, which the live scanner needs.

import { h } from "../dom.js";
import { me } from "../me.js";
import { waitForPendingRequests } from "../outbox.js";
import { icon } from "../parts.js";
import { openSheet } from "../shell.js";
import { exportPreferences, getPreference, setPreference } from "../storage.js";

const PROBE_TIMEOUT_MS = 1500;

export const isScannerEnabled = location.protocol === "https:";

/** Returns this page's URL on the server's other port. */
function getOtherOriginUrl() {
  const url = new URL(location.href);
  url.protocol = isScannerEnabled ? "http:" : "https:";
  url.port = isScannerEnabled ? me.ports.http : me.ports.tls;
  return url;
}

async function switchOrigin() {
  await waitForPendingRequests();
  setPreference("scanner", isScannerEnabled ? "off" : "on");
  location.assign(exportPreferences(getOtherOriginUrl()));
}

/**
 * Goes to the HTTPS origin if the scanner was chosen and the browser still accepts the
 * certificate, so that opening a link never shows a warning. Resolves to whether it does.
 */
export async function redirectToScanner() {
  if (isScannerEnabled || !me.ports || getPreference("scanner") !== "on") return false;
  const url = getOtherOriginUrl();
  try {
    await fetch(new URL("/static/icon.svg", url), {
      mode: "no-cors",
      cache: "no-store",
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    });
  } catch {
    return false;
  }
  await waitForPendingRequests();
  location.replace(url);
  return true;
}

/** Explains how to accept the self-signed certificate. */
export const renderCertificateSteps = () => [
  h(
    "p",
    "It needs an encrypted link to the laptop. The laptop signs its own certificate, so the phone's ",
    "browser will first warn that the connection is not private. To go on:",
  ),
  h(
    "ul.bullets",
    h("li", "Safari: Show Details, then visit this website."),
    h("li", "Chrome or Firefox: Advanced, then proceed."),
  ),
];

function openScannerOffer() {
  openSheet("Use the live scanner", () => [
    h("p", "Point the phone at a grid and get the verdict, with no shutter."),
    renderCertificateSteps(),
    h("p.faint.small", "This phone remembers the choice. Photos work without it."),
    h("button.primary", { onclick: switchOrigin }, "Continue to the warning"),
  ]);
}

/** Returns the button that turns the scanner on or off, or null on the laptop itself. */
export function renderScannerSwitch() {
  if (isScannerEnabled)
    return h("button.quiet", { onclick: switchOrigin }, "Stop using the scanner");
  if (isSecureContext || !me.ports) return null;
  return h("button.quiet", { onclick: openScannerOffer }, icon("scan"), "Use the live scanner");
}
