// Joining and leaving between hands.

import { h } from "../dom.js";
import { field, form } from "../parts.js";
import { openSheet } from "../shell.js";
import { renameForm } from "./player-record.js";

function openRename(table, player) {
  const rename = ({ name }) =>
    table.send({ type: "rename", player, name }).then(() => openPlayers(table));
  openSheet(`Rename ${player}`, () => renameForm(player, rename));
}

export function openPlayers(table) {
  const join = ({ player }, fields) =>
    table.send({ type: "join", player }).then(() => fields.reset());
  openSheet("Players", () => [
    h(
      "ul.scores",
      table.state.players.map((player) =>
        h(
          "li",
          h("span.who", player),
          h(
            "button.quiet",
            { "aria-label": `Rename ${player}`, onclick: () => openRename(table, player) },
            "Rename",
          ),
          h(
            "button.quiet",
            {
              "aria-label": `${player} leaves`,
              onclick: () => table.send({ type: "leave", player }),
            },
            "Leave",
          ),
        ),
      ),
    ),
    form(
      ".beside",
      join,
      field(
        "New player",
        h("input", { name: "player", required: true, maxlength: 40, autocomplete: "off" }),
      ),
      h("button.primary", { type: "submit" }, "Join"),
    ),
  ]);
}
