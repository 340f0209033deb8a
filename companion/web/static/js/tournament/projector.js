// The read-only view for the room. Whatever does not fit on the screen is shown page by page.

import { h } from "../dom.js";
import { me } from "../me.js";
import { note } from "../parts.js";
import { nameInTiles } from "../screens/between-hands.js";
import { redraw } from "../shell.js";
import {
  describeChampions,
  formatList,
  renderClock,
  renderPrizes,
  renderSeats,
  renderStatus,
  startClock,
} from "./parts.js";
import { getTournamentPath, subscribeToResource } from "./state.js";

/** @import { LiveTournament, ScreenOptions, Tournament } from "./state.js" */

const PAGE_INTERVAL_MS = 10_000;
const MAX_COLUMN_COUNT = 4;
/** The height of the tables' area, and of a table's heading and margins, in lines of text. */
const AREA_LINE_COUNT = 24;
const TABLE_EXTRA_LINE_COUNT = 2;
const MAX_TEXT_SCALE = 3;
const SIDEBAR_LINE_COUNT = 16;

/**
 * Returns the items of the page that is shown at `tick`, and a label if there are several pages.
 * @template Item
 * @param {Item[]} items
 * @param {number} pageSize
 * @param {number} tick
 */
function selectPage(items, pageSize, tick) {
  const pageCount = Math.max(1, Math.ceil(items.length / pageSize));
  const index = tick % pageCount;
  return {
    items: items.slice(index * pageSize, (index + 1) * pageSize),
    label: pageCount > 1 ? `${index + 1} of ${pageCount}` : "",
  };
}

/**
 * @param {Tournament} state
 * @param {number} tick
 */
function renderTables(state, tick) {
  const { tables, calling, unseated } = state;
  const lineCount = TABLE_EXTRA_LINE_COUNT + Math.max(...tables.map((item) => item.players.length));
  const maxRowCount = Math.floor(AREA_LINE_COUNT / lineCount);
  const columnCount = Math.min(
    MAX_COLUMN_COUNT,
    Math.ceil(Math.max(Math.sqrt(tables.length), tables.length / maxRowCount)),
  );
  const rowCount = Math.min(Math.ceil(tables.length / columnCount), maxRowCount);
  const scale = Math.min(
    MAX_TEXT_SCALE,
    MAX_COLUMN_COUNT / columnCount,
    AREA_LINE_COUNT / (rowCount * lineCount),
  );
  const page = selectPage(tables, columnCount * rowCount, tick);
  return h(
    "div.projector-main",
    h(
      "div.projector-tables",
      { style: `--columns: ${columnCount}; --rows: ${rowCount}; --scale: ${scale}` },
      page.items.map((table) =>
        h(
          "section",
          { "aria-label": `Table ${table.number}` },
          h(
            "div.row.apart.unbroken",
            h("h2", `Table ${table.number}`),
            renderStatus(table, state, calling.includes(table.number)),
          ),
          renderSeats(table),
        ),
      ),
    ),
    h(
      "p.projector-footer.faint",
      page.label && `Tables, page ${page.label}. `,
      unseated.length > 0 && `No seat in this round: ${formatList(unseated)}.`,
    ),
  );
}

/** @param {Tournament} state */
const renderChampions = (state) =>
  h(
    "section.projector-champion.stage",
    h("p.eyebrow", state.champions.length > 1 ? "Champions" : "Champion"),
    state.champions.length === 1 && nameInTiles(state.champions[0], ".golden"),
    h("h2", describeChampions(state)),
    renderPrizes(state),
  );

/** @type {(prefix: string | number, text: string, suffix: string | number) => Node} */
const renderLine = (prefix, text, suffix) =>
  h("li", h("span.faint", prefix), h("bdi", text), h("b", suffix));

/** Lists each knockout table's winner, latest round first. @param {Tournament} state */
const listBracketLines = (state) =>
  [state, ...[...state.earlier_rounds].reverse()].flatMap(({ title, tables }) => [
    h("li.round-title", title),
    ...tables.map(({ number, winner }) => renderLine(`T${number}`, winner ?? "To be decided", "")),
  ]);

/**
 * @param {Tournament} state
 * @param {number} tick
 */
function renderSidebar(state, tick) {
  const showsBracket = state.knockout && !state.over;
  const lines = showsBracket
    ? listBracketLines(state)
    : state.standings.map(({ rank, player, wins }) => renderLine(rank, player, wins));
  const page = selectPage(lines, SIDEBAR_LINE_COUNT, tick);
  return h(
    "aside",
    h("div.row.apart", h("h2", showsBracket ? "Winners" : "Standings"), h("p.faint", page.label)),
    h("ol", page.items),
    !state.over && renderPrizes(state),
  );
}

/** @param {ScreenOptions} options */
export async function createProjectorScreen({ signal }) {
  let tick = 0;
  const path = `${getTournamentPath(me.tournament.tournament_id)}/projector`;
  /** @type {LiveTournament} */
  const tournament = await subscribeToResource(path, signal, (state, previousState) => {
    if (state.round !== previousState.round || state.over !== previousState.over) tick = 0;
  });
  startClock(tournament, signal);
  const timer = setInterval(() => {
    tick += 1;
    redraw();
  }, PAGE_INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));

  function draw() {
    const { state, error } = tournament;
    if (error) return note("bad", error);
    return h(
      "div.projector",
      h("header", h("h1", state.title), h("bdi.faint", state.name), renderClock(state)),
      state.over ? renderChampions(state) : renderTables(state, tick),
      renderSidebar(state, tick),
    );
  }

  return { draw };
}
