// One player's record: head-to-head, renaming and merging.

import { post } from "../api.js";
import { h } from "../dom.js";
import { count, field, form, minutes } from "../parts.js";
import { closeSheet, confirmFirst, openSheet } from "../shell.js";

/** @import { Standing } from "../screens/standings.js" */

/**
 * @param {string} currentName
 * @param {(values: { name: string }) => Promise<unknown>} submit
 */
export const renameForm = (currentName, submit) =>
  form(
    ".beside",
    submit,
    field(
      "New name",
      h("input", {
        name: "name",
        value: currentName,
        required: true,
        maxlength: 40,
        autocomplete: "off",
      }),
      null,
    ),
    h("button.primary", { type: "submit" }, "Rename"),
  );

/** @param {Standing} standing */
const headToHeadView = ({ head_to_head }) =>
  head_to_head.length > 0 &&
  h(
    "table.standings",
    h(
      "thead",
      h(
        "tr",
        ["Against", "Played", "Won", "Lost to them"].map((heading) => h("th", heading)),
      ),
    ),
    h(
      "tbody",
      head_to_head.map(({ player, played, won, lost }) =>
        h(
          "tr",
          h("th", { scope: "row" }, player),
          [played, won, lost].map((handCount) => h("td", handCount)),
        ),
      ),
    ),
  );

/**
 * @param {Standing} standing
 * @param {Standing[]} allStandings
 * @param {() => Promise<void>} reload Fetches and redraws the standings.
 */
export function openPlayerRecord(standing, allStandings, reload) {
  const path = `/api/players/${standing.id}`;
  const otherNames = new Map(allStandings.map(({ id, player }) => [id, player]));
  otherNames.delete(standing.id);

  /** @param {{ name: string }} values */
  async function renamePlayer({ name }) {
    await post(`${path}/name`, { name }, {});
    closeSheet();
    await reload();
  }

  /** @param {{ into: string }} values */
  function confirmMerge(values) {
    const into = Number(values.into);
    const targetName = otherNames.get(into);
    confirmFirst(
      `Merge ${standing.player} into ${targetName}?`,
      `Every hand that ${standing.player} played counts for ${targetName}. This cannot be undone.`,
      "Merge",
      () => post(`${path}/merge`, { into }, {}).then(reload),
    );
  }

  const mergeForm = () =>
    form(
      ".beside",
      confirmMerge,
      field(
        "Same person as",
        h(
          "select",
          { name: "into", required: true },
          h("option", { value: "" }, "Choose a player"),
          [...otherNames].map(([id, name]) => h("option", { value: id }, name)),
        ),
        null,
      ),
      h("button", { type: "submit" }, "Merge"),
    );

  const { player, rotten, fastest } = standing;
  openSheet(player, () => [
    h(
      "p.row",
      h("span.pill", count(rotten, "rotten banana")),
      fastest !== null && h("span.pill", `Fastest ${minutes(fastest)}`),
    ),
    headToHeadView(standing),
    renameForm(player, renamePlayer),
    otherNames.size > 0 && mergeForm(),
  ]);
}
