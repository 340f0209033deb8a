// This page's link to one table: its latest state, and the taps on their way to it.

import { follow, get, insist, post, randomId } from "./api.js";
import { me } from "./me.js";
import { enqueueRequest } from "./outbox.js";
import { redraw } from "./shell.js";
import { guardTaps } from "./tap-guard.js";
import { getTournamentPath } from "./tournament/state.js";
import { leaveGame } from "./tournament/station.js";

const device = randomId();
/** The statuses for a station's game of an earlier round, and for one that was reseated. */
const REPLACED_STATUSES = [403, 404];

/** Returns a string that changes whenever the table's buttons change their meaning. */
const getScreenKey = ({ phase, hand, players, out, counter, calls }) =>
  JSON.stringify([
    [phase, hand, players, out, counter?.turn],
    calls.map((call) => [call.id, call.inspection?.id]),
  ]);

export async function linkToTable(id, signal, changed) {
  const path = `/api/games/${id}`;
  const lastStateByCallId = new Map();

  const table = {
    path,
    state: await get(path).catch((error) => {
      if (REPLACED_STATUSES.includes(error.status) && !signal.aborted) leaveGame(null);
      throw error;
    }),
    /** Why the table can no longer be shown, if it cannot. */
    gone: null,

    /** Taps are sent in order until they are answered; the id makes a retry count once. */
    send(event, tappedAtMs = Date.now()) {
      const { hand, version, tournament } = table.state;
      // A tournament's house words apply to all its tables.
      if (tournament && me.is_host && ["allow", "ban"].includes(event.type))
        return post(`${getTournamentPath(tournament.id)}/house-words`, {
          word: event.word,
          allowed: event.type === "allow",
        });
      const body = { ...event, id: randomId(), device, hand, version };
      return enqueueRequest({ tableId: id, endpoint: "events", body }, tappedAtMs).then(receive);
    },

    /** Send a photo, a typed grid or a correction to a player's open call. */
    async sendToCall(call, kind, body, query = {}) {
      // If the call closed while the grid was being typed or photographed, the server refuses it.
      const { hand, version } = table.state.calls.some(({ id }) => id === call.id)
        ? table.state
        : lastStateByCallId.get(call.id);
      const tagged = { ...query, player: call.player, id: randomId(), hand, version };
      receive(
        await (body instanceof Blob
          ? insist(() => post(`${path}/${kind}`, body, tagged))
          : enqueueRequest({ tableId: id, endpoint: kind, body, query: tagged })),
      );
    },
  };

  function receive(state) {
    // An answer to a tap and the stream race each other.
    if (state.version < table.state.version) return;
    if (me.tournament && state.tournament.station.game !== id && !signal.aborted) leaveGame(null);
    const before = table.state;
    // The camera's news is no event, so it has a clock of its own, which a restart sets to 0.
    const isStale = state.camera_at > 0 && state.camera_at < before.camera_at;
    table.state = isStale
      ? { ...state, camera: before.camera, camera_at: before.camera_at }
      : state;
    for (const call of before.calls) lastStateByCallId.set(call.id, before);
    if (getScreenKey(state) !== getScreenKey(before)) guardTaps("screen");
    if (state.version !== before.version) guardTaps("undo");
    changed(table.state, before);
    redraw();
  }

  function refused(error) {
    if (REPLACED_STATUSES.includes(error.status)) leaveGame(table.state.tournament);
    table.gone = error.message;
    redraw();
  }

  follow(path, receive, refused, signal);
  return table;
}
