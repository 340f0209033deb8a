// One table's players with their wins.

import { h } from "../dom.js";
import { icon } from "../parts.js";

const MOST_PIPS = 5;

export function scoresView({ players, wins, wins_needed, out, champion, phase }) {
  const pips = (won) =>
    wins_needed &&
    wins_needed <= MOST_PIPS &&
    h(
      "span.pips",
      { "aria-hidden": "true" },
      Array.from({ length: wins_needed }, (_, n) => h("span", { class: n < won && "won" })),
    );
  return h(
    "ul.scores",
    players.map((player) => {
      const isOut = out.includes(player) && ["playing", "called"].includes(phase);
      return h(
        "li",
        { class: isOut && "out" },
        h("span.who", player),
        isOut && h("span.pill.bad", "Out"),
        player === champion && h("span.pill.live", icon("cup"), h("span.unseen", "Champion")),
        pips(wins[player]),
        h("span.wins", wins[player]),
      );
    }),
  );
}
