// Encodes a photo or a video frame as JPEG. OffscreenCanvas would need iOS 16.4.

const JPEG_QUALITY = 0.9;

/**
 * Resolves to a JPEG of `source`, downscaled if its long side exceeds `maxLongSidePx`.
 * @param {ImageBitmap | HTMLVideoElement} source
 * @returns {Promise<Blob>}
 */
export function encodeJpeg(source, maxLongSidePx = Infinity) {
  const [width, height] =
    source instanceof HTMLVideoElement
      ? [source.videoWidth, source.videoHeight]
      : [source.width, source.height];
  const scale = Math.min(1, maxLongSidePx / Math.max(width, height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  const context = canvas.getContext("2d");
  if (context) {
    context.imageSmoothingQuality = "high";
    // JPEG has no alpha channel, and transparent pixels would be black.
    context.fillStyle = "#fff";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(source, 0, 0, canvas.width, canvas.height);
  }
  return new Promise((resolve, reject) => {
    /** @param {Blob | null} jpeg */
    function settlePromise(jpeg) {
      // Safari limits total canvas memory, and is slow to collect a canvas.
      canvas.width = canvas.height = 0;
      if (context && jpeg) resolve(jpeg);
      else reject(new Error(`The browser could not encode a ${width}x${height} image.`));
    }
    canvas.toBlob(settlePromise, "image/jpeg", JPEG_QUALITY);
  });
}
