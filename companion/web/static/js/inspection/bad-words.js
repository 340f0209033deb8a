// The rejected words, each with its tiles enlarged from the photo.

import { address } from "../api.js";
import { h, svg } from "../dom.js";
import { icon } from "../parts.js";

/** More crops than this would push the rest of the verdict off a phone's screen. */
const MAX_ENLARGED_WORDS = 2;
/** The side of the square that a tile is mapped to. The view box adds a small margin. */
const TILE_SIDE = 100;
const TILE_VIEW_BOX = "-5 -5 110 110";

/** @typedef {[number, number]} Pair */
/** @typedef {{ url: string, width: number, height: number }} Photo */
/** @typedef {{ word: string, grid: number, cells: Pair[] }} BadWord */
/** @typedef {{ tiles: { cell: Pair, outline: Pair[] | null }[] }} Grid */

/**
 * Returns one tile of `photo`, upright and square whatever the camera's angle.
 * @param {Photo} photo
 * @param {Pair[]} outline Its corners as fractions of the photo, clockwise from the top left.
 */
function renderTileCrop({ url, width, height }, outline) {
  const [[x, y], topRight, , bottomLeft] = outline.map(([x, y]) => [x * width, y * height]);
  const axes = [topRight[0] - x, topRight[1] - y, bottomLeft[0] - x, bottomLeft[1] - y];
  const { a, b, c, d, e, f } = new DOMMatrix([...axes, x, y]).scale(1 / TILE_SIDE).inverse();
  const transform = `matrix(${[a, b, c, d, e, f].join(" ")})`;
  return svg(
    "svg",
    { viewBox: TILE_VIEW_BOX },
    svg("image", { href: address(url), width, height, transform }),
  );
}

/**
 * @param {Photo} photo
 * @param {Grid} grid
 * @param {Pair[]} cells
 */
function renderWordCrop(photo, { tiles }, cells) {
  const outlines = new Map(tiles.map(({ cell, outline }) => [String(cell), outline]));
  return h(
    "span.word-crop",
    cells.map((cell) => {
      const outline = outlines.get(String(cell));
      return outline && renderTileCrop(photo, outline);
    }),
  );
}

/**
 * @param {{ bad_words: BadWord[], grids: Grid[], photo: Photo | null }} inspection
 * @param {(word: string) => void} lookUpWord
 */
export const renderBadWords = ({ bad_words, grids, photo }, lookUpWord) =>
  h(
    "ul.bad-words.notices",
    { "aria-label": "Words that are not good" },
    bad_words.map(({ word, grid, cells }, index) => {
      const crop = photo && index < MAX_ENLARGED_WORDS && renderWordCrop(photo, grids[grid], cells);
      return h(
        "li",
        { class: crop && "enlarged" },
        h(
          "button",
          { "aria-label": `${word}: not good`, onclick: () => lookUpWord(word) },
          h("span.row.unbroken.centred", icon("bad"), word),
          crop,
        ),
      );
    }),
  );
