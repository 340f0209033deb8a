// The photo with the reading drawn on it, and enlarged crops of it.

import { address } from "../api.js";
import { svg } from "../dom.js";
import { ZOOMED_TILE_PX } from "./zoom.js";

// In tile widths.
const MARGIN = 1.5;
const CROP = 2.4;
const BADGE = 0.24;

const inPixels = (photo, outline) => outline.map(([x, y]) => [x * photo.width, y * photo.height]);
const width = ([a, b]) => Math.hypot(b[0] - a[0], b[1] - a[1]);
const polygon = (corners) => svg("polygon", { points: corners.join(" ") });
const image = (photo) =>
  svg("image", { href: address(photo.url), width: photo.width, height: photo.height });

/** The part of the photo that has tiles in it. */
function frame(photo, shapes) {
  if (!shapes.length) return [0, 0, photo.width, photo.height];
  const margin = MARGIN * Math.max(...shapes.map(width));
  const span = (axis, size) => {
    const values = shapes.flat().map((corner) => corner[axis]);
    const start = Math.max(0, Math.min(...values) - margin);
    return [start, Math.min(size, Math.max(...values) + margin) - start];
  };
  const [[x, across], [y, down]] = [span(0, photo.width), span(1, photo.height)];
  return [x, y, across, down];
}

function outlined({ corners, letter, mark, tap }) {
  const radius = BADGE * width(corners);
  const [x, y] = corners[0].map((at, axis) => at + (corners[2][axis] - at) * 0.1);
  return svg(
    "g",
    { class: tap ? `${mark} tappable` : mark, onclick: tap },
    polygon(corners),
    svg("circle", { cx: x, cy: y, r: radius }),
    svg("text", { x, y, "font-size": radius * 1.45 }, letter || "?"),
  );
}

/** `tap(grid, tile, event)` is optional. The clean grid offers the same to a keyboard. */
export function photoView({ photo, grids, loose }, tap) {
  const shown = [
    ...loose.map((tile) => ({ ...tile, mark: "unchecked" })),
    ...grids.flatMap((grid) =>
      grid.tiles.map((tile) => ({ ...tile, tap: tap && ((event) => tap(grid, tile, event)) })),
    ),
  ]
    .filter((tile) => tile.outline)
    .map((tile) => ({ ...tile, corners: inPixels(photo, tile.outline) }));
  const box = frame(
    photo,
    shown.map((tile) => tile.corners),
  );
  const sides = shown.flatMap(({ corners }) => [width(corners), width(corners.slice(1))]);
  return svg(
    "svg.photo",
    {
      style: `--zoomed-width: ${Math.ceil((ZOOMED_TILE_PX * box[2]) / Math.min(...sides))}px`,
      viewBox: box.join(" "),
      role: "img",
      "aria-label": "The photo, with the tiles as they were read",
    },
    image(photo),
    shown.map(outlined),
  );
}

/** One tile, enlarged and turned upright. */
export function cropView(photo, outline) {
  if (!photo || !outline) return null;
  const corners = inPixels(photo, outline);
  const [a, b, c] = corners;
  const [x, y] = [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2];
  const side = CROP * width(corners);
  const degrees = (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI;
  return svg(
    "svg.crop",
    {
      viewBox: [x - side / 2, y - side / 2, side, side].join(" "),
      role: "img",
      "aria-label": "The tile, enlarged",
    },
    svg("g", { transform: `rotate(${-degrees} ${x} ${y})` }, image(photo), polygon(corners)),
  );
}
