// The organizer's screen: the current round, the standings and the earlier rounds.

import { address, remove } from "../api.js";
import { h } from "../dom.js";
import { count, minutes, note } from "../parts.js";
import { announce, confirmFirst } from "../shell.js";
import { target } from "../wording.js";
import { openEntrant, openLateArrivals } from "./entrant-sheets.js";
import { openLinks } from "./link-sheet.js";
import {
  describeChampions,
  formatList,
  renderClock,
  renderPrizes,
  renderSeats,
  renderStatus,
  startClock,
} from "./parts.js";
import { openResult, openSettings, openSwap } from "./round-sheets.js";
import { getStationPath, getTournamentPath, subscribeToResource } from "./state.js";

/** @import { LiveTournament, Round, ScreenOptions, Standing, Tournament } from "./state.js" */

/**
 * @param {Tournament} state
 * @param {Tournament} previousState
 */
function announceCalls(state, previousState) {
  const newNumbers = state.calling.filter((number) => !previousState.calling.includes(number));
  if (!newNumbers.length) return;
  announce(`Table ${formatList(newNumbers)} is calling you.`);
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
}

/** @param {Tournament} state */
const renderCalls = ({ id, calling, tables }) =>
  calling.map((number) => {
    const game = tables.find((table) => table.number === number)?.game;
    return note(
      "bad",
      `Table ${number} is calling you.`,
      game && h("a.button", { href: `#/table/${game}` }, `Go to table ${number}`),
      h("button", { onclick: () => remove(`${getStationPath(id, number)}/call`) }, "Done"),
    );
  });

/** @param {LiveTournament} tournament */
function renderRoundAction({ state, send }) {
  const { round, tables, tied } = state;
  if (state.over) return note("good", describeChampions(state));
  if (tied.length) return note("doubted", `Enter a winner for table ${formatList(tied)}.`);
  if (state.finished)
    return h("button.primary.big", { onclick: () => send("rounds", { round }) }, "Next round");
  const finishedTables = tables.filter(({ status }) => ["finished", "walkover"].includes(status));
  const confirmEnd = () =>
    confirmFirst(
      "End the round now?",
      "Hands already won count. Hands in play are abandoned.",
      "End it",
      () => send(`rounds/${round}/end`),
    );
  return h(
    "div.row.apart",
    h("p", `${finishedTables.length} of ${count(tables.length, "table")} finished`),
    h("button", { onclick: confirmEnd }, "End the round"),
  );
}

/** @param {LiveTournament} tournament */
function renderUnseated({ state, send }) {
  if (!state.unseated.length || state.over) return null;
  const canReseat = state.tables.every(({ status }) => status === "seated");
  return note(
    "doubted",
    `No seat in this round: ${formatList(state.unseated)}.`,
    canReseat && h("button", { onclick: () => send("reseat") }, "Reseat the round"),
  );
}

/** @param {LiveTournament} tournament */
function renderToolbar(tournament) {
  const { id, over, tables } = tournament.state;
  const canSwap = tables.some(({ status }) => status === "seated");
  return h(
    "div.row.even.small",
    h("a.button", { href: `#/cards/${id}` }, "Table cards"),
    h("button", { onclick: () => openLinks(tournament) }, "Projector and phone"),
    h("button", { disabled: over, onclick: () => openLateArrivals(tournament) }, "Add players"),
    h("button", { disabled: !canSwap, onclick: () => openSwap(tournament) }, "Swap seats"),
    h("button", { onclick: () => openSettings(tournament) }, "Settings"),
  );
}

/**
 * @param {LiveTournament} tournament
 * @param {Round} round
 */
function renderTables(tournament, round) {
  const { state } = tournament;
  const calling = round.round === state.round ? state.calling : [];
  return h(
    "div.round-tables",
    round.tables.map((table) =>
      h(
        "section.card",
        { "aria-label": `Table ${table.number}, round ${round.round}` },
        h(
          "div.row.apart",
          h("h3", `Table ${table.number}`),
          renderStatus(table, state, calling.includes(table.number)),
        ),
        renderSeats(table),
        h(
          "div.row.apart.unbroken.small",
          h("a.button.quiet", { href: `#/table/${table.game}` }, "Open"),
          h("button.quiet", { onclick: () => openResult(tournament, round, table) }, "Result"),
        ),
      ),
    ),
  );
}

/**
 * @param {LiveTournament} tournament
 * @param {Standing} standing
 */
function renderStandingRow(tournament, standing) {
  const { rank, player, wins, rotten, opponent_wins, fastest, withdrawn, sits_out } = standing;
  const remark = withdrawn
    ? "Withdrawn"
    : sits_out.length > 0 && `Sits out round ${formatList(sits_out)}`;
  return h(
    "tr",
    h("td", rank),
    h(
      "th",
      { scope: "row" },
      h(
        "button.quiet",
        { onclick: () => openEntrant(tournament, player) },
        h("bdi.player-name", player),
        remark && h("small.faint", remark),
      ),
    ),
    [wins, rotten].map((value) => h("td", value)),
    h("td.wide-only", opponent_wins),
    h("td.wide-only", fastest === null ? "" : minutes(fastest)),
  );
}

/** @param {LiveTournament} tournament */
const renderStandings = (tournament) =>
  h(
    "section.card.stack.tight",
    { "aria-label": "Standings" },
    h(
      "div.row.apart",
      h("h2", "Standings"),
      h("a.button", { href: address(`${tournament.path}/standings.csv`) }, "Export CSV"),
    ),
    renderPrizes(tournament.state),
    h(
      "table.standings.ranking",
      h(
        "thead",
        h(
          "tr",
          ["Rank", "Player", "Won", "Rotten"].map((label) => h("th", label)),
          ["Opponents won", "Fastest"].map((label) => h("th.wide-only", label)),
        ),
      ),
      h(
        "tbody",
        tournament.state.standings.map((standing) => renderStandingRow(tournament, standing)),
      ),
    ),
    h("p.faint.small", "Tap a name to withdraw, rename, or sit out a round."),
  );

/** @param {ScreenOptions} options */
export async function createOrganizerScreen({ id, signal }) {
  const tournament = await subscribeToResource(getTournamentPath(id), signal, announceCalls);
  startClock(tournament, signal);

  function draw() {
    const { state, error } = tournament;
    if (error) return note("bad", error);
    return h(
      "div.stack.organizer",
      h("div.stack.tight.notices.calls", renderCalls(state)),
      h(
        "section.card.stack",
        h(
          "div.row.apart.unbroken",
          h(
            "div",
            h("h1", state.title),
            h("p.faint.small", `${state.name} · ${state.game.title} · ${target(state)}`),
          ),
          renderClock(state),
        ),
        h("div.stack.tight", renderRoundAction(tournament), renderUnseated(tournament)),
        renderToolbar(tournament),
      ),
      renderTables(tournament, state),
      renderStandings(tournament),
      state.earlier_rounds.map((round) =>
        h("details", h("summary", round.title), renderTables(tournament, round)),
      ),
    );
  }

  return { draw };
}
