// A verdict in full: the photo, the questions, the words and the clean grid.

import { h } from "../dom.js";
import { count, icon, note } from "../parts.js";
import { redraw } from "../shell.js";
import { describeBundledWord, NO_DEFINITION } from "../wording.js";
import { renderBadWords } from "./bad-words.js";
import { boardView } from "./board.js";
import { isOwnerUnknown, renderGridOwner } from "./grid-owner.js";
import { needsRetake, renderHeadline } from "./headline.js";
import { photoView } from "./photo.js";
import { openTileEditor, questionsView } from "./questions.js";
import { createZoom } from "./zoom.js";

const SPOKEN = { good: "good", doubted: "in doubt" };
/** About one row on a phone. A longer list of good words starts collapsed. */
const MAX_EXPANDED_WORDS = 4;

let adding = false;
let zoomedPhotoUrl;
const [photoZoom, gridZoom] = ["the photo", "the grid"].map(createZoom);

function wordsView(words, lookUp) {
  const [doubted, good] = ["doubted", "good"].map((mark) =>
    words.filter((word) => word.mark === mark),
  );
  const renderList = (listed) =>
    h(
      "ul.words.notices",
      listed.map(({ word, mark }) =>
        h(
          "li",
          h(
            "button",
            { class: mark, "aria-label": `${word}: ${SPOKEN[mark]}`, onclick: () => lookUp(word) },
            icon(mark),
            word,
          ),
        ),
      ),
    );
  return [
    renderList(doubted),
    good.length > MAX_EXPANDED_WORDS
      ? h("details.good-words", h("summary", count(good.length, "good word")), renderList(good))
      : renderList(good),
  ];
}

const renderRareWords = (rareWords) =>
  h(
    "ul.definitions.small.notices",
    { "aria-label": "Rare words" },
    rareWords.map(({ word, definition }) =>
      h("li", h("b", `${word}: `), definition ?? h("span.faint", NO_DEFINITION)),
    ),
  );

const renderAllowOffer = (word, allowWord) =>
  note(
    "doubted",
    describeBundledWord(word),
    allowWord &&
      h(
        "button.small",
        { "aria-label": `Allow it: ${word}`, onclick: () => allowWord(word) },
        "Allow it",
      ),
  );

function gridsView(inspection, correct, edit) {
  const { grids, can_leave_out, can_choose, chosen } = inspection;
  // Whatever was typed is the caller's, joined or not.
  const shown = grids.filter((grid) => grid.judged || !inspection.photo);
  const next = (chosen + 1) % grids.length;
  const boards = h(
    `div${shown.length > 1 && !gridZoom.isZoomed ? ".several-boards" : ""}`,
    shown.map((grid) =>
      h(
        "div.stack.tight",
        boardView(grid, {
          tap: correct && ((tile, event) => gridZoom.handleTileTap(event, () => edit(grid, tile))),
          gaps: correct && adding,
        }),
        correct &&
          can_leave_out &&
          h(
            "button.quiet.small",
            { onclick: () => correct({ type: "leave_out", grid: grid.index }) },
            "Not the caller's",
          ),
      ),
    ),
  );
  return [
    gridZoom.renderViewport(boards),
    correct && h("p.faint.small", adding ? "Tap where the tile lies." : "Tap a tile to fix it."),
    h(
      "div.row.apart",
      gridZoom.renderButton(),
      correct &&
        can_choose &&
        chosen !== null &&
        h("button.quiet", { onclick: () => correct({ type: "choose", grid: next }) }, "Other grid"),
      correct &&
        h(
          "button.quiet",
          { "aria-pressed": adding, onclick: () => ((adding = !adding), redraw()) },
          icon("plus"),
          "Add a tile",
        ),
    ),
  ];
}

/**
 * Without `correct`, as in history, it is only to be looked at.
 * `player` is the caller, if there is one.
 * `again(isPrimary)` gives the buttons that replace the grid.
 */
export function inspectionView(inspection, options) {
  const { player, correct, lookUp, allowWord, warnings, again } = options;
  const { verdict, summary, photo, grids, words, faults } = inspection;
  if (photo?.url !== zoomedPhotoUrl) photoZoom.isZoomed = gridZoom.isZoomed = false;
  zoomedPhotoUrl = photo?.url;

  function edit(grid, tile) {
    adding = false;
    openTileEditor(inspection, correct, grid.index, tile);
  }

  function tapOnPhoto(grid, tile, event) {
    const isClaim = inspection.can_choose && inspection.chosen !== grid.index;
    return isClaim
      ? correct({ type: "choose", grid: grid.index })
      : photoZoom.handleTileTap(event, () => edit(grid, tile));
  }

  const [question] = correct ? questionsView(inspection, correct) : [];
  const isUnclear = needsRetake(inspection);
  // Until the caller's grid is known, or the photo is clear, a rejected word may not count.
  const isProvisional = verdict === "unsure" && (isUnclear || isOwnerUnknown(inspection));
  const badWords = renderBadWords(
    isProvisional ? { ...inspection, photo: null } : inspection,
    lookUp,
  );
  return h(
    "div.inspection",
    { class: photo ? "with-photo" : "typed" },
    h(
      "div.stack.tight.findings",
      renderHeadline(inspection, Boolean(correct)),
      player && !isUnclear && renderGridOwner(inspection, player, correct),
      again && h("div.row.centred", again(isUnclear || verdict === "no_grid")),
      !isProvisional && badWords,
      !isUnclear && question,
      !isUnclear && faults.filter((fault) => fault !== summary).map((fault) => note("bad", fault)),
      inspection.in_bundled.map((word) => renderAllowOffer(word, allowWord)),
      isUnclear && question && h("details", h("summary", "Use this photo anyway"), question),
      !isUnclear && warnings,
    ),
    h(
      "div.evidence.notices",
      photo &&
        h(
          "div.stack.tight.photo-frame",
          photoZoom.renderViewport(photoView(inspection, correct && tapOnPhoto)),
          photoZoom.renderButton(),
        ),
    ),
    grids.length > 0 &&
      h(
        "div.card.stack.tight.reading",
        gridsView(inspection, correct, edit),
        isProvisional && badWords,
        wordsView(words, lookUp),
        renderRareWords(inspection.rare_words),
      ),
  );
}
