// Aiming the camera, and marking where the bunch and each player's grid lie.

import { post } from "../api.js";
import {
  adviceView,
  cameraChoice,
  isOn,
  isWatching,
  keepPictureComing,
  onAir,
  pictureView,
  turnOffButton,
  turnOnButton,
} from "../camera/controls.js";
import { live } from "../camera/live.js";
import { h } from "../dom.js";
import { count, icon, note } from "../parts.js";
import { redraw } from "../shell.js";
import { linkToTable } from "../table-link.js";

const SMALLEST_SIDE = 0.04;
const BUNCH = { name: "The bunch" };

const flipped = ([left, top, right, bottom]) => [1 - right, top, 1 - left, bottom];

function placeOf({ currentTarget, clientX, clientY }) {
  const { x, y, width, height } = currentTarget.getBoundingClientRect();
  return [(clientX - x) / width, (clientY - y) / height].map((at) => Math.min(1, Math.max(0, at)));
}

export async function aimScreen({ id, signal }) {
  const table = await linkToTable(id, signal, () => {});
  keepPictureComing(table, signal);
  let [marking, from] = [BUNCH, null];
  const save = (change) => post(`${table.path}/camera/aim`, { ...live.view.aim, ...change });
  const areaOf = ({ player }, { bunch, players }) =>
    player ? Object.hasOwn(players, player) && players[player] : bunch;

  function mark(sides) {
    const { player } = marking;
    return save(
      player ? { players: { ...live.view.aim.players, [player]: sides } } : { bunch: sides },
    );
  }

  function flip() {
    const { mirrored, bunch, players } = live.view.aim;
    const areas = Object.entries(players).map(([player, sides]) => [player, flipped(sides)]);
    return save({
      mirrored: !mirrored,
      bunch: bunch && flipped(bunch),
      players: Object.fromEntries(areas),
    });
  }

  const dragging = {
    class: "marking",
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      from = placeOf(event);
    },
    onpointermove(event) {
      if (!from) return;
      const to = placeOf(event);
      const sides = [Math.min, Math.max].flatMap((end) => [0, 1].map((n) => end(from[n], to[n])));
      live.drawn = { name: marking.name, sides };
    },
    onlostpointercapture() {
      const [left, top, right, bottom] = live.drawn?.sides ?? [];
      from = live.drawn = null;
      if (Math.min(right - left, bottom - top) > SMALLEST_SIDE)
        return mark([left, top, right, bottom]);
    },
  };

  function areasView(aim) {
    const targets = [BUNCH, ...table.state.players.map((player) => ({ name: player, player }))];
    const choice = (target) =>
      h(
        "button",
        {
          "aria-pressed": target.player === marking.player,
          onclick: () => ((marking = target), redraw()),
        },
        areaOf(target, aim) && icon("good"),
        target.name,
      );
    return h(
      "section.card.stack.tight",
      h("h2", "Mark areas, if you like"),
      h(
        "p.faint.small",
        "Choose one, then drag a box round it on the picture. They are kept for this camera.",
      ),
      h("div.row", targets.map(choice)),
      targets.some((target) => areaOf(target, aim)) &&
        h("button.quiet", { onclick: () => save({ bunch: null, players: {} }) }, "Clear the areas"),
    );
  }

  const sightView = ({ advice, tiles, aim }) =>
    h(
      "section.card.stack.tight",
      h("h2", "What it sees"),
      adviceView(table),
      h(
        "div.notices",
        !advice.length &&
          tiles.length > 0 &&
          note("good", `${count(tiles.length, "letter")} in clear view.`),
      ),
      h(
        "p.faint.small",
        aim.mirrored
          ? "This camera sends a mirror image, which is flipped back."
          : "Lay a word or two face up. A mirrored picture is then noticed.",
      ),
      h("button.quiet", { "aria-pressed": aim.mirrored, onclick: flip }, "Flip the picture"),
    );

  function draw() {
    if (table.gone) return note("bad", table.gone);
    const view = isWatching(table) && live.view;
    return [
      h(
        "div.table-line.row.apart.unbroken",
        h(
          "div",
          h("h1", "Aim the camera"),
          h(
            "p.faint.small",
            "Look down on the table, with every tile in view. ",
            table.state.camera && onAir(table.state.camera),
          ),
        ),
        h("a.button.primary", { href: `#/table/${id}` }, "Done"),
      ),
      isOn(table)
        ? h(
            "div.table",
            h(
              "section.card.stack.tight.camera",
              pictureView(table, dragging),
              h("div.beside", cameraChoice(table), turnOffButton(table)),
            ),
            h("aside.stack", view && [sightView(view), areasView(view.aim)]),
          )
        : h("section.card.drop.stack", turnOnButton(table, ".primary.big")),
    ];
  }

  return { draw, table };
}
