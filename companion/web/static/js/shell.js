// What stands round every screen: redrawing, the sheet, the toast and the keyboard.

import { Refusal } from "./api.js";
import { h, patch } from "./dom.js";
import { icon } from "./parts.js";
import { guardTaps } from "./tap-guard.js";

const TOAST_MS = 5000;
const [page, sheet, sheetBody, toaster, announcer] = [
  "page",
  "sheet",
  "sheet-body",
  "toast",
  "announcer",
].map((id) => document.getElementById(id));

let drawPage = () => [];
let drawSheet, toastTimer;

export function showPage(draw) {
  drawPage = draw;
  closeSheet();
  redraw();
}

export function redraw() {
  patch(page, drawPage());
  if (sheet.open) patch(sheetBody, [...drawSheet().childNodes]);
}

/** Open a dialog whose body `draw` builds, again at every redraw. */
export function openSheet(title, draw) {
  drawSheet = () =>
    h(
      "div.stack",
      h(
        "div.row.apart.unbroken",
        h("h2", { id: "sheet-title" }, title),
        h("button.quiet", { "aria-label": "Close", onclick: closeSheet }, icon("bad")),
      ),
      draw(),
    );
  sheet.close();
  sheetBody.replaceChildren(...drawSheet().childNodes);
  sheet.showModal();
  sheet.scrollTop = 0;
  moveToastToTopLayer();
  guardTaps("screen");
}

export function closeSheet() {
  sheet.close();
  guardTaps("screen");
}

export function confirmFirst(title, sentence, label, action) {
  openSheet(title, () => [
    h("p", sentence),
    h("button.primary", { onclick: () => (closeSheet(), action()) }, label),
  ]);
}

/** A modal dialog covers everything outside it, and a popover would need iOS 17. */
function moveToastToTopLayer() {
  if (sheet.open) sheet.prepend(toaster);
  else sheet.after(toaster);
}

export function toast(sentence) {
  moveToastToTopLayer();
  toaster.hidden = false;
  toaster.textContent = sentence;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, TOAST_MS);
}

export function hideToast() {
  toaster.hidden = true;
}

/** Tell a screen reader of a change made on another screen. */
export function announce(sentence) {
  if (announcer.textContent !== sentence) announcer.textContent = sentence;
}

sheet.addEventListener("close", moveToastToTopLayer);
sheet.addEventListener("click", (event) => event.target === sheet && closeSheet());

// Handlers simply await their calls: whatever the referee refuses ends up here.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) return;
  const shortcut = `[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`;
  const button = (document.querySelector("dialog[open]") ?? page).querySelector(shortcut);
  if (!button) return;
  event.preventDefault();
  button.click();
});
