// The organizer's dialogs that change the roster.

import { h } from "../dom.js";
import { form } from "../parts.js";
import { renameForm } from "../sheets/player-record.js";
import { closeSheet, openSheet } from "../shell.js";
import { createRosterEditor } from "./roster-editor.js";

/** @import { LiveTournament, Standing, Tournament } from "./state.js" */

/** @param {LiveTournament} tournament */
export async function openLateArrivals({ state, send }) {
  const editor = await createRosterEditor(state);
  const addPlayers = async () =>
    send("players", { players: await editor.getNames() }).then(closeSheet);
  openSheet("Add players", () =>
    form(".stack", addPlayers, editor.render(), h("button.primary", { type: "submit" }, "Add")),
  );
}

/**
 * Returns which of the current and the next round `player` can still sit out or rejoin.
 * @param {Tournament} state
 * @param {string} player
 */
function listOptionalRounds({ format, round, rounds, finished, tables }, player) {
  if (format === "knockout") return [];
  const table = tables.find(({ players }) => players.includes(player));
  const hasStarted = finished || (table && table.status !== "seated");
  return (hasStarted ? [round + 1] : [round, round + 1]).filter((number) => number <= rounds);
}

/**
 * @param {LiveTournament} tournament
 * @param {string} player
 */
export function openEntrant(tournament, player) {
  /** @type {(action: string, fields?: object) => Promise<void>} */
  const sendAction = (action, fields) =>
    tournament.send(`players/${action}`, { player, ...fields }).then(closeSheet);

  /** @type {(label: string, action: string, fields?: object) => Node} */
  const renderButton = (label, action, fields) =>
    h("button", { onclick: () => sendAction(action, fields) }, label);

  /** @param {Standing} standing */
  function renderActions({ withdrawn, sits_out, played }) {
    if (withdrawn) return renderButton("Take back the withdrawal", "reinstate");
    return [
      listOptionalRounds(tournament.state, player).map((round) => {
        const isSittingOut = sits_out.includes(round);
        const label = `${isSittingOut ? "Play in" : "Sit out"} round ${round}`;
        return renderButton(label, "sit-out", { round, sitting_out: !isSittingOut });
      }),
      renderButton("Withdraw", "withdraw"),
      played === 0 && renderButton("Remove from the roster", "remove"),
    ];
  }

  openSheet(player, () => {
    const standing = tournament.state.standings.find((item) => item.player === player);
    return [
      h("div.stack.tight", standing && renderActions(standing)),
      renameForm(player, ({ name }) => sendAction("rename", { name })),
    ];
  });
}
