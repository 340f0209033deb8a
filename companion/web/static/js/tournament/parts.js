// The elements and labels that the organizer's screen and the projector share.

import { now } from "../api.js";
import { h } from "../dom.js";
import { minutes } from "../parts.js";
import { wording } from "../wording.js";

/** @import { RoundTable, Standing, Tournament } from "./state.js" */

const CLOCK_INTERVAL_MS = 250;

/** @param {(string | number)[]} items */
export const formatList = (items) => new Intl.ListFormat("en-GB").format(items.map(String));

/**
 * @param {RoundTable} table
 * @param {Tournament} tournament
 */
function describeStatus({ number, status, entered }, { game, bunches }) {
  const bunchCount = bunches?.[number];
  return {
    seated: "Ready",
    playing: bunchCount === undefined ? "Playing" : `Bunch ${bunchCount}`,
    called: `${wording(game).call}!`,
    ready: "Next hand",
    finished: entered ? "Entered" : "Finished",
    walkover: "Walkover",
  }[status];
}

/**
 * @param {RoundTable} table
 * @param {Tournament} tournament
 * @param {boolean} isCalling Whether the table is calling the organizer.
 */
export const renderStatus = (table, tournament, isCalling) =>
  isCalling
    ? h("span.pill.bad", "Organiser!")
    : h(
        "span.pill",
        { class: table.status === "called" ? "live" : table.status },
        describeStatus(table, tournament),
      );

/** @param {RoundTable} table */
export const renderSeats = ({ players, absent, wins, winner }) =>
  h(
    "ul.seats",
    players.map((player) =>
      h(
        "li",
        { class: player === winner ? "winner" : absent.includes(player) && "absent" },
        h("bdi", player),
        wins[player] > 0 && h("b", wins[player]),
      ),
    ),
  );

/** @param {Tournament} tournament */
function formatClock({ started_at, round_minutes }) {
  const elapsedSeconds = started_at === null ? 0 : now() - started_at;
  if (round_minutes === null) return minutes(elapsedSeconds);
  const remainingSeconds = Math.ceil(60 * round_minutes - elapsedSeconds);
  return remainingSeconds > 0 ? minutes(remainingSeconds) : "Time!";
}

/** @param {Tournament} tournament */
export const renderClock = (tournament) =>
  h("span.round-clock", { role: "timer", hidden: tournament.finished }, formatClock(tournament));

/**
 * Updates the element of `renderClock` until `signal` aborts.
 * @param {{ state: Tournament }} tournament
 * @param {AbortSignal} signal
 */
export function startClock(tournament, signal) {
  const timer = setInterval(() => {
    const clock = document.querySelector(".round-clock");
    const text = formatClock(tournament.state);
    if (clock && clock.textContent !== text) clock.textContent = text;
  }, CLOCK_INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/**
 * @param {string} title
 * @param {Standing[]} holders
 * @param {(holder: Standing) => string | null} formatValue
 */
const renderPrize = (title, holders, formatValue) =>
  holders.length > 0 &&
  h(
    "div",
    h("dt.faint", `${title}: ${[...new Set(holders.map(formatValue))].join(", ")}`),
    h("dd", formatList(holders.map(({ player }) => player))),
  );

/** @param {Tournament} tournament */
export const renderPrizes = ({ prizes }) =>
  h(
    "dl.prizes",
    renderPrize("Longest word", prizes.longest_word, (holder) => holder.longest_word),
    renderPrize("Fastest hand", prizes.fastest_hand, (holder) => minutes(holder.fastest)),
  );

/** @param {Tournament} tournament */
export function describeChampions({ champions }) {
  if (!champions.length) return "The tournament is over, with no champion.";
  return `${formatList(champions)} ${champions.length > 1 ? "share the title" : "is the champion"}.`;
}

/**
 * A labelled input for a whole number, whose value a form submits under `name`.
 * @param {string | Node} label
 * @param {string} name
 * @param {{ min: number, max: number, value?: number, placeholder?: string }} attributes
 */
export const renderNumberField = (label, name, attributes) =>
  h(
    "label.field",
    label,
    h("input", {
      name,
      type: "number",
      inputmode: "numeric",
      required: "value" in attributes,
      ...attributes,
    }),
  );
