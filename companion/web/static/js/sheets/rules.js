// The rules in brief.

import { h } from "../dom.js";
import { openSheet } from "../shell.js";
import { CORNERS } from "../wording.js";

const BANANAGRAMS = { title: "Bananagrams", shape: "crossword", peels: true, dumps: true };
const OUT = [
  "A bad word",
  "The caller is out of the hand, and the last player in wins it. This is our own ruling.",
];

const RULES = {
  crossword: ({ peels, dumps }) => [
    [
      "Split",
      "Turn your tiles over and build one connected crossword. There are no turns, and you may rebuild at will.",
    ],
    peels && ["Peel", "Placed every tile? Call it, and everyone still in draws one."],
    dumps && ["Dump", "Put one tile back and draw three, while the bunch has three."],
    [
      "Bananas",
      peels
        ? "Call it on placing your last tile, once the bunch has fewer tiles than players."
        : "Call it on placing your last tile.",
    ],
    [
      "Words",
      "They read across and down, and must be in the agreed dictionary: no names, no abbreviations.",
    ],
    [
      "Rotten banana",
      "A bad word puts the caller out of the hand, and their tiles go back to the bunch.",
    ],
    [
      "Our own rulings",
      "Peels then count only those still in, and the last player in wins the hand.",
    ],
  ],
  pairs: ({ pairs_to_win }) => [
    [
      "Winning",
      `The first to make ${pairs_to_win} pairs calls out, and shows them all in one photo.`,
    ],
    ["Patterns", "Whether a word's letters must share a pattern is for the table to judge."],
    OUT,
  ],
  worm: ({ corners }) => [
    ["The worm", "No tile may touch more than two others."],
    ["Words", `${CORNERS[corners]}, as this table chose.`],
    OUT,
  ],
};

export function openRules(game = BANANAGRAMS) {
  openSheet(game.title, () => [
    game.in_brief && h("p.faint", game.in_brief),
    h(
      "dl.stack",
      RULES[game.shape](game)
        .filter(Boolean)
        .map(([term, rule]) => h("div", h("dt", h("b", term)), h("dd", rule))),
    ),
  ]);
}
