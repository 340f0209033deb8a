// A hand in play: the bunch, and the taps that move it.

import { now } from "../api.js";
import { bunchPhoto } from "../camera/bunch-photo.js";
import { bunchByEye, isWatching } from "../camera/controls.js";
import { h } from "../dom.js";
import { me } from "../me.js";
import { count, field, form, icon, keyHint, keyed, minutes, tiles } from "../parts.js";
import { closeSheet, openSheet } from "../shell.js";
import { wording } from "../wording.js";
import { nameInTiles } from "./between-hands.js";
import { renderPlayerButtons } from "./player-buttons.js";
import { canCallWithCamera } from "./quick-call.js";

export function undoButton(table) {
  const { undoes, undo_label, undo_host_only } = table.state;
  const isHostOnly = undo_host_only && !me.is_host;
  return h(
    "button.quiet.undo",
    keyed("U", { disabled: !undoes || isHostOnly, onclick: () => table.send({ type: "undo" }) }),
    icon("undo"),
    h("span", "Undo ", h("span.undo-label", isHostOnly ? "is up to the host" : undo_label)),
    keyHint("U"),
  );
}

export function openSetBunch(table, reason) {
  const set = ({ left }) => table.send({ type: "set_bunch", tiles: Number(left) }).then(closeSheet);
  const fromPhoto = bunchPhoto(table);
  openSheet("Set the bunch", () =>
    form(
      ".stack",
      set,
      reason && h("p", `${reason} If the counter is wrong, count the bunch.`),
      field(
        "Tiles in the bunch",
        h("input", {
          name: "left",
          type: "number",
          inputmode: "numeric",
          min: 0,
          max: table.state.tiles,
          placeholder: table.state.bunch,
          required: true,
          autofocus: true,
        }),
      ),
      h("button.primary", { type: "submit" }, "Set"),
      fromPhoto(),
    ),
  );
}

const playerButtons = (table, players, type, attributes) =>
  renderPlayerButtons(
    table.state,
    players,
    (player) => (closeSheet(), table.send({ type, player })),
    attributes,
  );

export function askWhoCalled(table, players) {
  if (table.state.players.length === 1) return table.send({ type: "bananas", player: players[0] });
  openSheet(`Who ${wording(table.state.game).called}?`, () =>
    playerButtons(table, players, "bananas"),
  );
}

function openEnding(table) {
  openSheet("End the hand", () => [
    h("p", "For a stalemate, give the hand to a player, such as the one with the longest word."),
    playerButtons(table, table.state.counter?.still_in ?? [], "award"),
    h("button", { onclick: () => table.send({ type: "abandon" }) }, "Nobody wins it"),
  ]);
}

function bunchView({ bunch, counter, game }) {
  const left = Math.min(1, bunch / Math.max(1, counter.bunch_at_split));
  return [
    h("p.hero", { "data-bunch": bunch }, tiles(bunch)),
    game.peels &&
      h(
        "p",
        h(
          "span.pill.lead",
          { class: counter.live ? "live" : "plain" },
          counter.live ? "Bananas is live" : `${count(counter.peels_left, "peel")} left`,
        ),
      ),
    h("div.meter", { "aria-hidden": "true" }, h("div", { style: `width: ${100 * left}%` })),
  ];
}

function situation(state) {
  const { game, counter, bunch } = state;
  if (game.dumps) return ["In the bunch", bunchView(state)];
  if (counter.turn)
    return [
      "To play",
      nameInTiles(counter.turn),
      h("p.faint", `${count(bunch, "tile")} to draw from`),
    ];
  const aim = game.pairs_to_win ? `Make ${game.pairs_to_win} pairs` : "Use all your tiles";
  return ["Racing", nameInTiles("Go"), h("p.lead", aim)];
}

export function counterView(table, quickCall) {
  const { state } = table;
  const { game, counter } = state;
  const tap = (label, key, isPrimary, onclick, classes = "") =>
    h(
      `button.big${classes}`,
      keyed(key, { class: isPrimary && "primary", onclick }),
      label,
      keyHint(key),
    );
  const fromBunch = (type) => () =>
    table.send({ type }).catch((error) => {
      const isShort =
        type === "peel" ? table.state.counter?.live : table.state.counter?.can_dump === false;
      const isCountedByCamera = isWatching(table) && table.state.camera.bunch?.following;
      if (!isShort || isCountedByCamera || table.state.phase !== "playing") throw error;
      openSetBunch(table, error.message);
    });
  const turn = (type) => () => table.send({ type, player: counter.turn });
  const dump = h("span", "Dump", !counter.can_dump && h("small", "No more dumps"));
  const taps = [
    game.peels &&
      tap("Peel", "P", counter.in_use && !counter.live, fromBunch("peel"), ".repeatable"),
    game.dumps && tap(dump, "D", false, fromBunch("dump")),
    counter.turn && tap("Played", "P", true, turn("play")),
    counter.turn && tap(`Draw ${game.draw}`, "D", false, turn("draw")),
  ].filter(Boolean);
  const { call } = wording(game);
  const [eyebrow, ...body] = situation(state);
  const isTimeToCall = (counter.live || !counter.in_use) && !counter.turn;
  const owner = quickCall.findOwner();
  const hasCallerButtons = isWatching(table) && state.players.length > 1;
  const opensCamera = canCallWithCamera && !isWatching(table);
  const showsOwner = opensCamera && owner && state.players.length > 1;
  // With a camera to do the rest, the call is all that anyone taps.
  const callers = () =>
    h(
      "div.stack.tight.callers",
      { role: "group", "aria-label": `${call}!` },
      h("p.eyebrow", `${call}! Who called?`),
      playerButtons(table, counter.still_in, "bananas", {
        class: isTimeToCall ? "call primary" : "call",
      }),
    );

  return h(
    "section.card.stage.stack",
    { "data-key": "playing" },
    h(
      "div.row.apart",
      h("h2.eyebrow", eyebrow),
      h("span.pill.clock", { role: "timer" }, minutes(now() - counter.started_at)),
    ),
    state.out.length > 0 &&
      h(
        "p.row.centred",
        state.out.map((player) => h("span.pill.bad", `${player} is out`)),
      ),
    body,
    h(
      "div.faint.small",
      { class: state.camera && game.dumps ? "by-eye" : "notices" },
      bunchByEye(table),
    ),
    taps.length > 0 && h("div.taps", taps),
    hasCallerButtons
      ? callers()
      : tap(
          h("span", `${call}!`, showsOwner && h("small", `for ${owner}`)),
          call[0],
          isTimeToCall,
          () => (opensCamera ? quickCall.startCall(owner) : askWhoCalled(table, counter.still_in)),
          ".call",
        ),
    h(
      "div.row.centred",
      showsOwner &&
        h("button.quiet", { onclick: () => quickCall.startCall(null) }, "Someone else called"),
      taps.length > 0 && h("button.quiet", { onclick: () => openSetBunch(table) }, "Set the bunch"),
      h("button.quiet", { onclick: () => openEnding(table) }, "End the hand"),
    ),
    !counter.in_use && h("p.faint.small", "Tapping Peel is optional."),
  );
}
