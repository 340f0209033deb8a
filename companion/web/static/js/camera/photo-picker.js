// Opens the device's own camera app or file chooser.

export const isTouchDevice = matchMedia("(pointer: coarse)").matches;

/**
 * Resolves to the chosen file, and stays pending on a cancel, which iOS 16.0 does not report.
 * Browsers open the picker only if this is called synchronously from a tap.
 * @param {"camera" | "gallery"} inputId
 * @returns {Promise<File>}
 */
export function pickPhoto(inputId = isTouchDevice ? "camera" : "gallery") {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(inputId));
  return new Promise((resolve) => {
    input.onchange = () => {
      const file = input.files?.[0];
      input.value = "";
      if (file) resolve(file);
    };
    input.click();
  });
}
