// The types of a tournament's HTTP responses, and a live copy of one.

import { follow, get, post } from "../api.js";
import { redraw } from "../shell.js";

/**
 * @typedef {object} RoundTable
 * @property {number} number
 * @property {string} game
 * @property {string[]} players
 * @property {string[]} absent
 * @property {Record<string, number>} wins
 * @property {string | null} winner
 * @property {boolean} entered
 * @property {"seated" | "playing" | "called" | "ready" | "finished" | "walkover"} status
 */
/** @typedef {{ round: number, title: string, knockout: boolean, tables: RoundTable[] }} Round */
/**
 * @typedef {object} Standing
 * @property {number} rank
 * @property {string} player
 * @property {number} wins
 * @property {number} rotten
 * @property {number} opponent_wins
 * @property {number | null} fastest
 * @property {string | null} longest_word
 * @property {number} played
 * @property {boolean} withdrawn
 * @property {number[]} sits_out
 */
/**
 * @typedef {object} TournamentFields
 * @property {string} id
 * @property {string} name
 * @property {string} format
 * @property {number} rounds
 * @property {number | null} round_minutes
 * @property {{ title: string, shape: string }} game
 * @property {number | null} wins_needed
 * @property {number | null} best_of
 * @property {number | null} started_at
 * @property {boolean} finished
 * @property {boolean} over
 * @property {number[]} tied
 * @property {number[]} calling
 * @property {string[]} unseated
 * @property {Round[]} earlier_rounds
 * @property {Standing[]} standings
 * @property {string[]} champions
 * @property {{ longest_word: Standing[], fastest_hand: Standing[] }} prizes
 * @property {Record<number, number>} [bunches] By table number. Only the projector has it.
 * @property {string[]} [allowed]
 * @property {string[]} [banned]
 */
/** @typedef {TournamentFields & Round} Tournament */
/** @typedef {{ number: number, game: string | null, calling: boolean }} Station */
/** @typedef {{ id: string, signal: AbortSignal }} ScreenOptions */
/**
 * @template State
 * @typedef {object} LiveResource
 * @property {string} path
 * @property {State} state
 * @property {string | null} error Why the resource can no longer be read.
 * @property {(endpoint: string, body?: object) => Promise<any>} send
 */
/** @typedef {LiveResource<Tournament>} LiveTournament */

/** @param {string} id */
export const getTournamentPath = (id) => `/api/tournaments/${id}`;

/**
 * @param {string} tournamentId
 * @param {number} number
 */
export const getStationPath = (tournamentId, number) =>
  `${getTournamentPath(tournamentId)}/stations/${number}`;

/**
 * Fetches `path`, and redraws the page whenever its state changes. These states have no version,
 * so only the stream updates them, and never the response to `send`.
 * @template State
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(state: State, previousState: State) => void} [onChange]
 * @returns {Promise<LiveResource<State>>}
 */
export async function subscribeToResource(path, signal, onChange) {
  /** @type {LiveResource<State>} */
  const resource = {
    path,
    state: await get(path, {}),
    error: null,
    send: (endpoint, body = {}) => post(`${path}/${endpoint}`, body, {}),
  };
  signal.throwIfAborted();
  follow(
    path,
    (/** @type {State} */ state) => {
      const previousState = resource.state;
      resource.state = state;
      onChange?.(state, previousState);
      redraw();
    },
    (/** @type {Error} */ error) => {
      resource.error = error.message;
      redraw();
    },
    signal,
  );
  return resource;
}
