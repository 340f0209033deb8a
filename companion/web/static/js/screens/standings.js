// The all-time standings of one game.

import { h } from "../dom.js";
import { minutes } from "../parts.js";
import { openPlayerRecord } from "../sheets/player-record.js";
import { winsChart } from "./wins-chart.js";

/**
 * @typedef {object} Standing
 * @property {number} id
 * @property {string} player
 * @property {number} played
 * @property {number} hands The number of hands won.
 * @property {number | null} win_rate
 * @property {number} matches
 * @property {number} rotten
 * @property {number | null} fastest
 * @property {string} longest_word
 * @property {{ player: string, played: number, won: number, lost: number }[]} head_to_head
 * @property {[number, number][]} wins_over_time Pairs of Unix time and wins so far.
 */
/** @typedef {{ title: string, players: Standing[] }} GameStandings */

/** @type {[heading: string, classes: string, format: (row: Standing) => string | number][]} */
const COLUMNS = [
  ["Played", "", (row) => row.played],
  ["Won", "", (row) => row.hands],
  ["Rate", "", (row) => (row.win_rate === null ? "–" : `${Math.round(100 * row.win_rate)}%`)],
  ["Matches", "", (row) => row.matches],
  ["Rotten", ".wide-only", (row) => row.rotten],
  ["Fastest", ".wide-only", (row) => (row.fastest === null ? "–" : minutes(row.fastest))],
];

/**
 * @param {GameStandings} game
 * @param {GameStandings[]} allGames Supplies the players that a record can be merged into.
 * @param {() => Promise<void>} reload Fetches and redraws the standings.
 */
export function standingsView({ title, players }, allGames, reload) {
  const allPlayers = allGames.flatMap((game) => game.players);
  const headings = COLUMNS.map(([heading, classes]) => h(`th${classes}`, heading));
  const rows = players.map((row) =>
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        h(
          "button.quiet",
          { onclick: () => openPlayerRecord(row, allPlayers, reload) },
          h("span.player-name", row.player),
          h("span.faint.small", row.longest_word),
        ),
      ),
      COLUMNS.map(([, classes, format]) => h(`td${classes}`, format(row))),
    ),
  );
  return h(
    "section.card.stack.tight",
    h("h2", title),
    h(
      "div.scrolls",
      h(
        "table.standings",
        h("thead", h("tr", h("th", "Player, longest word"), headings)),
        h("tbody", rows),
      ),
    ),
    h("p.faint.small", "Tap a player for head-to-head, or to rename or merge them."),
    winsChart(players),
  );
}
