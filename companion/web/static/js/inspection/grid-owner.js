// Says whose grid a verdict is about, with one tap for each alternative.

import { h } from "../dom.js";

/** @typedef {{ index: number, name: string }} Grid */

/**
 * Returns whether the table has yet to say which grid, if any, is the caller's.
 * @param {{ can_choose: boolean, chosen: ?number, owner_question: ?string }} inspection
 */
export const isOwnerUnknown = ({ can_choose, chosen, owner_question }) =>
  Boolean(owner_question) || (can_choose && chosen === null);

/**
 * Asks whether the only grid in view is the caller's.
 * @param {{ grids: Grid[], owner_question: string }} inspection
 * @param {(correction: object) => unknown} correct
 */
export function renderOwnerQuestion({ grids: [grid], owner_question }, correct) {
  /** @param {string} type */
  const createHandler = (type) => () => correct({ type, grid: grid.index });
  return h(
    "section.card.question",
    h(
      "div.stack.tight",
      h("h3", owner_question),
      h("p.small", `The camera sees one grid, with ${grid.name}.`),
      h(
        "div.row.even",
        h("button.primary", { onclick: createHandler("choose") }, "Yes, it is"),
        h("button", { onclick: createHandler("leave_out") }, "No, it is not"),
      ),
    ),
  );
}

/**
 * Returns null for a typed grid, for pairs, and while the table is being asked to choose.
 * @param {{ photo: ?object, grids: Grid[], can_choose: boolean, can_leave_out: boolean,
 *   chosen: ?number, owner_question: ?string }} inspection
 * @param {string} player
 * @param {(correction: object) => unknown} correct
 */
export function renderGridOwner(inspection, player, correct) {
  const { photo, grids, can_choose, can_leave_out, chosen } = inspection;
  if (!photo || !grids.length || can_leave_out || isOwnerUnknown(inspection)) return null;
  const judgedGrid = grids[chosen ?? 0];
  /**
   * @param {string} label
   * @param {string} type
   * @param {Grid} grid
   */
  const renderButton = (label, type, grid) =>
    h("button.quiet.small", { onclick: () => correct({ type, grid: grid.index }) }, label);
  return h(
    "div.row.centred.grid-owner",
    h("p.small", h("b", `${player}'s grid:`), ` the one with ${judgedGrid.name}`),
    can_choose
      ? grids
          .filter((grid) => grid !== judgedGrid)
          .map((grid) => renderButton(`No, ${grid.name}`, "choose", grid))
      : renderButton(`Not ${player}'s`, "leave_out", judgedGrid),
  );
}
