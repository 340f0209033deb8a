// The clean grid.

import { h } from "../dom.js";

const SPOKEN = { bad: ", at fault", doubted: ", in doubt" };

export const placeOf = ([row, column]) => `row ${row + 1}, column ${column + 1}`;

/** With `tap(tile, event)` the tiles are buttons, and with `gaps` so are the empty cells beside them. */
export function boardView(grid, { tap, gaps } = {}) {
  const empty = gaps ? grid.gaps.map((cell) => ({ cell, letter: "" })) : [];
  const cells = [...grid.tiles, ...empty];
  const [[top, rows], [left, columns]] = [0, 1].map((axis) => {
    const places = cells.map(({ cell }) => cell[axis]);
    return [Math.min(...places), Math.max(...places) - Math.min(...places) + 1];
  });

  function cellView(tile) {
    const { cell, letter, mark, wild } = tile;
    return h(
      `${tap ? "button" : "span"}.${mark ? "tile" : "gap"}${wild ? ".wild" : ""}`,
      {
        class: mark,
        style: `grid-area: ${cell[0] - top + 1} / ${cell[1] - left + 1}`,
        "aria-label":
          tap &&
          `${wild ? "Wild " : ""}${letter || "Empty"}, ${placeOf(cell)}${SPOKEN[mark] ?? ""}`,
        onclick: tap && ((event) => tap(tile, event)),
      },
      letter || (!mark && "+"),
    );
  }

  return h(
    "div.board-frame",
    h(
      "div.board",
      { style: `--rows: ${rows}; --columns: ${columns}`, role: "group", "aria-label": "The grid" },
      cells.map(cellView),
    ),
  );
}
