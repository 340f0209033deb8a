// What each game calls things.

const BANANAS = {
  start: "Split",
  call: "Bananas",
  called: "called Bananas",
  rotten: "Rotten banana",
};
const SISTERS = { start: "Start", call: "Finished", called: "finished", rotten: "Out of the hand" };

export const wording = ({ shape }) => (shape === "crossword" ? BANANAS : SISTERS);

export function target({ wins_needed, best_of }) {
  if (best_of) return `Best of ${best_of}`;
  return wins_needed ? `First to ${wins_needed}` : "Open-ended";
}

export const CORNERS = {
  forward: "Left to right and top to bottom",
  "either-way": "Either way along the worm",
};

/** The reader that a table has unless it chooses another. */
export const BUILT_IN = "built-in";

export const NO_DEFINITION = "There is no definition of this word here.";
export const describeBundledWord = (word) =>
  `${word} is not an everyday word, but the bundled list has it.`;
