// The form for the tile counts of a bundled edition whose counts are unknown.

import { h } from "../dom.js";
import { count, field, form } from "../parts.js";
import { openSheet, redraw } from "../shell.js";

/**
 * @param {{ name: string, editable_counts: [string, number | null][] }} edition
 * @param {(body: { name: string, tiles: string }) => Promise<unknown>} saveEdition
 */
export function openTileCounts({ name, editable_counts }, saveEdition) {
  /** @type {Map<string, number | string | null>} */
  const counts = new Map(editable_counts);
  const getTotal = () => [...counts.values()].map(Number).reduce((sum, value) => sum + value, 0);
  const submitCounts = () =>
    saveEdition({ name, tiles: [...counts].map(([key, value]) => key + Number(value)).join(" ") });

  /** @param {string} letter */
  const renderCountField = (letter) =>
    field(
      letter,
      h("input", {
        type: "number",
        inputmode: "numeric",
        min: 0,
        max: 999,
        required: true,
        value: counts.get(letter) ?? "",
        oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => {
          counts.set(letter, target.value);
          redraw();
        },
      }),
      null,
    );

  openSheet("Count your tiles", () =>
    form(
      ".stack",
      submitCounts,
      h("p.faint", "How many tiles carry each letter? Enter 0 for a letter that your set lacks."),
      h("div.tile-counts", [...counts.keys()].map(renderCountField)),
      h("button.primary", { type: "submit" }, `Save ${count(getTotal(), "tile")}`),
    ),
  );
}
