// A step chart of the leading players' cumulative wins.

import { h, svg } from "../dom.js";
import { count } from "../parts.js";

/** @import { Standing } from "./standings.js" */

// Each series has its own dash pattern, so that color is not the only difference.
const LINE_STYLES = [
  "stroke: var(--banana-edge)",
  "stroke: var(--focus); stroke-dasharray: 8 3",
  "stroke: var(--good); stroke-dasharray: 2 3",
  "stroke: var(--bad); stroke-dasharray: 10 3 2 3",
  "stroke: var(--ink); stroke-dasharray: 4 4",
  "stroke: var(--edge); stroke-dasharray: 14 5",
];
const SECONDS_PER_DAY = 86400;
/** The share of the width left free at each end, so that the first and last steps show. */
const MARGIN = 0.03;

/** @param {Standing[]} standings */
export function winsChart(standings) {
  const leaders = standings
    .filter((standing) => standing.hands > 0)
    .sort((a, b) => b.hands - a.hands)
    .slice(0, LINE_STYLES.length);
  const timestamps = leaders.flatMap((leader) => leader.wins_over_time.map(([time]) => time));
  if (timestamps.length < 2) return null;
  const [startTime, endTime] = [Math.min(...timestamps), Math.max(...timestamps)];
  const maxWins = leaders[0].hands;
  const timeFormat = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: endTime - startTime < SECONDS_PER_DAY ? "short" : undefined,
  });

  /** @param {[number, number]} point */
  function formatStep([time, winCount]) {
    const x = MARGIN + ((1 - 2 * MARGIN) * (time - startTime)) / (endTime - startTime || 1);
    return `H${100 * x}V${100 * (1 - winCount / maxWins)}`;
  }

  const lines = leaders.map(({ wins_over_time }, index) =>
    svg("path", {
      d: `M0 100${wins_over_time.map(formatStep).join("")}H100`,
      style: LINE_STYLES[index],
    }),
  );
  const legendItems = leaders.map(({ player }, index) =>
    h(
      "li",
      svg(
        "svg.swatch",
        { "aria-hidden": "true" },
        svg("path", { d: "M0 5H40", style: LINE_STYLES[index] }),
      ),
      player,
    ),
  );
  const summary = leaders.map(({ player, hands }) => `${player}: ${count(hands, "win")}`);
  return h(
    "figure.wins-chart",
    h("figcaption", h("h3", "Wins over time")),
    h("div.y-axis.faint.small", h("span", maxWins), h("span", 0)),
    svg(
      "svg.plot",
      {
        viewBox: "0 0 100 100",
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": summary.join(", "),
      },
      lines,
    ),
    h(
      "div.x-axis.row.apart.faint.small",
      [startTime, endTime].map((time) => h("span", timeFormat.format(time * 1000))),
    ),
    h("ul.legend.row.small", legendItems),
  );
}
