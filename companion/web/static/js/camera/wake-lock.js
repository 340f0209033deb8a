// Keeps the screen on, since a locked phone stops its camera.

import { h } from "../dom.js";

/**
 * Holds a wake lock whenever the page is visible. Returns an element that is shown only while
 * there is none: Safari grants the first one only to a tap, and iOS 16.3 has no such API.
 * @returns {HTMLElement}
 */
export function keepScreenAwake() {
  if (!("wakeLock" in navigator))
    return h("p.small", "Set the phone's auto-lock to Never while it is the camera.");
  const button = h("button.primary", { hidden: true, onclick: requestLock }, "Keep the screen on");

  async function requestLock() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock.request("screen").catch(() => null);
    button.hidden = lock !== null;
    lock?.addEventListener("release", () => {
      button.hidden = false;
    });
  }

  document.addEventListener("visibilitychange", requestLock);
  requestLock();
  return button;
}
