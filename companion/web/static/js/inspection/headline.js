// The verdict in two lines, for the screen and for a screen reader.

import { h } from "../dom.js";
import { count, icon } from "../parts.js";

/**
 * @typedef {object} Inspection
 * @property {"valid" | "invalid" | "unsure" | "no_grid"} verdict
 * @property {string} summary
 * @property {string | null} advice
 * @property {number} question_count
 * @property {boolean} can_choose
 * @property {number | null} chosen
 * @property {string | null} owner_question
 * @property {boolean} asks_loose
 * @property {unknown[]} doubts
 */

const MARKS = { valid: "good", invalid: "bad", unsure: "doubted", no_grid: "doubted" };
const TITLES = {
  valid: "All good",
  invalid: "Not good",
  unsure: "Not sure yet",
  no_grid: "No grid",
};

/**
 * Returns whether the photo should be retaken before any question is asked.
 * @param {Inspection} inspection
 */
export const needsRetake = ({ verdict, advice }) => verdict === "unsure" && Boolean(advice);

/**
 * Returns a title and a sentence.
 * @param {Inspection} inspection
 * @param {boolean} showsQuestions Whether the questions are asked below the headline.
 */
export function describeVerdict(inspection, showsQuestions = false) {
  const { verdict, summary, advice, can_choose, chosen, doubts, asks_loose } = inspection;
  if (needsRetake(inspection)) return ["Unclear photo", advice];
  // The number of further questions depends on which grid is chosen.
  const isChoosing = can_choose && chosen === null;
  const hasQuestions =
    showsQuestions && !isChoosing && (doubts.length > 0 || asks_loose || inspection.owner_question);
  if (verdict === "unsure" && hasQuestions)
    return [TITLES.unsure, `${count(inspection.question_count, "question")} to answer.`];
  return [TITLES[verdict], summary];
}

/**
 * @param {Inspection} inspection
 * @param {boolean} showsQuestions
 */
export function renderHeadline(inspection, showsQuestions) {
  const mark = MARKS[inspection.verdict];
  const [title, sentence] = describeVerdict(inspection, showsQuestions);
  return h(
    "div.note.verdict",
    { class: mark, "data-verdict": inspection.verdict },
    icon(mark),
    h("div", h("h2", title), h("p", sentence)),
  );
}
