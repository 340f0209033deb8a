// A button for each player, who can also be picked by their seat's number.

import { h } from "../dom.js";
import { keyed, keyHint } from "../parts.js";

/**
 * @param {{ players: string[] }} state
 * @param {string[]} players
 * @param {(player: string) => unknown} selectPlayer
 */
export const renderPlayerButtons = (state, players, selectPlayer, attributes = {}) =>
  h(
    "div.names",
    players.map((player) => {
      const seat = String(state.players.indexOf(player) + 1);
      const onclick = () => selectPlayer(player);
      return h("button.big", keyed(seat, { onclick, ...attributes }), player, keyHint(seat));
    }),
  );
