// What the table is asked about a reading, each answered with one tap.

import { h } from "../dom.js";
import { count, renderCheckbox } from "../parts.js";
import { closeSheet, openSheet, redraw } from "../shell.js";
import { boardView, placeOf } from "./board.js";
import { renderOwnerQuestion } from "./grid-owner.js";
import { cropView } from "./photo.js";

const question = (picture, sentence, ...answers) =>
  h(
    "section.card.question",
    picture,
    h("div.stack.tight", h("h3", sentence), h("div.row", answers)),
  );

/** Change, add or remove the tile in one cell. */
export function openTileEditor(inspection, correct, grid, { cell, letter, outline, wild }) {
  let isWild = Boolean(wild);
  const set = (to) => () => {
    closeSheet();
    return correct({ type: "tile", grid, cell, letter: to, wild: isWild && to !== "" });
  };
  openSheet(`The tile in ${placeOf(cell)}`, () => [
    h("div.row.centred", cropView(inspection.photo, outline)),
    h(
      "div.stack.tight.notices",
      inspection.wild_tiles && [
        renderCheckbox("Wild tile", isWild, (isChecked) => ((isWild = isChecked), redraw())),
        h("p.faint.small", "The caller names its letter, which must serve across and down."),
      ],
    ),
    h(
      "div.keys",
      [...inspection.alphabet].map((key) =>
        h(
          "button.tile",
          { "aria-keyshortcuts": key, "aria-pressed": key === letter, onclick: set(key) },
          key,
        ),
      ),
    ),
    h("button", { onclick: set("") }, "No tile here"),
  ]);
}

function doubtView(inspection, correct, doubt) {
  const { grid, cell, choices } = doubt;
  const answer = (classes, label, correction) =>
    h(`button${classes}`, { onclick: () => correct({ grid, ...correction }) }, label);
  return question(
    cropView(inspection.photo, doubt.outline),
    doubt.sentence,
    doubt.may_be_wild &&
      h(
        "button.primary",
        { onclick: () => openTileEditor(inspection, correct, grid, { ...doubt, wild: true }) },
        "A wild tile",
      ),
    choices.map((letter) =>
      answer(letter && ".tile", letter || "No tile", { type: "tile", cell, letter }),
    ),
    !choices.length &&
      answer("", "The grid shown is right", { type: "settle", doubt: doubt.index }),
    doubt.kind === "way_up" && answer("", "Turn it", { type: "turn" }),
    cell &&
      h(
        "button.quiet",
        { onclick: () => openTileEditor(inspection, correct, grid, doubt) },
        choices.some(Boolean) ? "Other" : "Pick a letter",
      ),
  );
}

function whoseView({ grids }, correct) {
  return h(
    "section.card.question",
    h(
      "div.stack.tight",
      h("h3", "Tap the caller's grid"),
      h(
        "div.grid-choices",
        grids.map((grid) =>
          h(
            "button",
            {
              "aria-label": `Grid ${grid.index + 1}: ${grid.tiles.map((tile) => tile.letter).join("")}`,
              // The verdict that follows is at the top of the page.
              onclick: () => (scrollTo(0, 0), correct({ type: "choose", grid: grid.index })),
            },
            boardView({ tiles: grid.tiles.map((tile) => ({ ...tile, mark: "unchecked" })) }),
          ),
        ),
      ),
    ),
  );
}

function looseView({ loose }, correct) {
  const letters = loose.map((tile) => tile.letter).join(" ");
  return question(
    null,
    `${count(loose.length, "loose tile")} in view: ${letters}`,
    h("button", { onclick: () => correct({ type: "leave_out_loose" }) }, "Not the caller's"),
    h("p.faint.small", "If they are, the table rules: rotten, or play on."),
  );
}

/** In the order in which to ask them. */
export function questionsView(inspection, correct) {
  const { doubts, can_choose, chosen, asks_loose } = inspection;
  if (inspection.owner_question) return [renderOwnerQuestion(inspection, correct)];
  if (can_choose && chosen === null) return [whoseView(inspection, correct)];
  return [
    ...doubts.map((doubt) => doubtView(inspection, correct, doubt)),
    ...(asks_loose ? [looseView(inspection, correct)] : []),
  ];
}
