// A station's phone: it opens the station's current game, and can call the organizer.

import { post, remove } from "../api.js";
import { h } from "../dom.js";
import { me } from "../me.js";
import { note } from "../parts.js";
import { formatList } from "./parts.js";
import { getStationPath, subscribeToResource } from "./state.js";

/** @import { LiveResource, ScreenOptions, Station } from "./state.js" */
/**
 * The `tournament` field of a table's state.
 * @typedef {object} TablePosition
 * @property {string} id
 * @property {number} round
 * @property {Station} station
 * @property {boolean} closed
 * @property {Record<string, number> | null} entered_wins
 */

/**
 * @param {string} tournamentId
 * @param {Station} station
 */
function renderCallControl(tournamentId, { number, calling }) {
  const path = `${getStationPath(tournamentId, number)}/call`;
  if (!calling)
    return (
      !me.is_host && h("button.quiet", { onclick: () => post(path, {}, {}) }, "Call the organiser")
    );
  return note(
    "doubted",
    me.is_host ? `Table ${number} is calling you.` : "The organiser has been called.",
    h("button", { onclick: () => remove(path) }, me.is_host ? "Done" : "Cancel"),
  );
}

/**
 * The controls that a tournament adds to a table's screen.
 * @param {TablePosition} position
 */
export const renderTournamentControls = ({ id, station }) =>
  h(
    "div.stack.tight.tournament-controls",
    renderCallControl(id, station),
    me.is_host && h("a.button.quiet", { href: `#/tournament/${id}` }, "Back to the club night"),
  );

/**
 * Returns the card that replaces a table's own result once the organizer has overridden it.
 * @param {{ tournament: TablePosition | null, champion: string | null }} state
 */
export function renderOrganizerResult({ tournament, champion }) {
  if (!tournament?.entered_wins && (!tournament?.closed || champion)) return null;
  const { entered_wins, round } = tournament;
  const winners = Object.entries(entered_wins ?? {}).map(
    ([player, wins]) => `${player} won ${wins}`,
  );
  return h(
    "section.card.stage.stack",
    { "data-key": "organizer-result" },
    h("h2.lead", entered_wins ? "The organiser entered the result." : `Round ${round} is over.`),
    entered_wins && h("p.lead", `${formatList(winners) || "Nobody won a hand"}.`),
  );
}

/**
 * Leaves a game that was replaced, or that this page's token no longer opens.
 * @param {TablePosition | null | undefined} position
 */
export function leaveGame(position) {
  if (me.tournament) location.replace("#/station");
  else if (position) location.replace(`#/tournament/${position.id}`);
}

/** @param {Station} station */
function openCurrentGame({ game }) {
  if (!game) return;
  me.table = game;
  location.replace(`#/table/${game}`);
}

/** @param {ScreenOptions} options */
export async function createStationScreen({ signal }) {
  if (!me.tournament) return { draw: () => note("bad", "Scan a table's card to open this page.") };
  const { tournament_id, station_number } = me.tournament;
  const path = getStationPath(tournament_id, station_number);
  /** @type {LiveResource<Station>} */
  const station = await subscribeToResource(path, signal, openCurrentGame);
  openCurrentGame(station.state);

  const draw = () =>
    station.error
      ? note("bad", station.error)
      : h(
          "section.card.stage.stack.narrow",
          h("h1", `Table ${station_number}`),
          !station.state.game &&
            h("p.lead", "Nobody plays here in this round. The next game will open by itself."),
          renderCallControl(tournament_id, station.state),
        );

  return { draw };
}
