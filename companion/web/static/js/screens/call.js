// An open call: the caller's grid is inspected, and the table rules on it.

import { Refusal } from "../api.js";
import { isAwaited, lookAgainButton, trouble, waitingView } from "../camera/controls.js";
import { h } from "../dom.js";
import { gridSource } from "../inspection/grid-source.js";
import { inspectionView } from "../inspection/inspection.js";
import { count, icon, note } from "../parts.js";
import { openWords } from "../sheets/words.js";
import { redraw } from "../shell.js";
import { wording } from "../wording.js";
import { askWhoCalled, openSetBunch } from "./counter.js";
import { prepareRulingSound } from "./ruling-effects.js";

export function callView(table, signal) {
  let looksAt;
  const current = () =>
    table.state.calls.find((call) => call.player === looksAt) ?? table.state.calls[0];

  const source = gridSource(
    () => {
      const call = current();
      if (!call) throw new Refusal("Say who called first, then send the photo.");
      return (...grid) => table.sendToCall(call, ...grid);
    },
    () => ({ path: table.path }),
    signal,
  );

  function callers({ calls }, call) {
    const tab = ({ player }) =>
      h(
        "button",
        { "aria-pressed": player === call.player, onclick: () => ((looksAt = player), redraw()) },
        player,
      );
    return h(
      "div.stack.tight.notices",
      calls.length > 1 && [
        h("div.row.even", calls.map(tab)),
        h("p.faint.small", "Check each grid. If several are good, use the agreed tie-break."),
      ],
    );
  }

  function calledToo({ calls, counter }) {
    const others = counter.still_in.filter(
      (player) => !calls.some((call) => call.player === player),
    );
    return (
      others.length > 0 &&
      h("button.quiet", { onclick: () => askWhoCalled(table, others) }, "Someone called too")
    );
  }

  function warnings({ counter, bunch }, call) {
    const behind =
      counter.in_use &&
      !counter.live &&
      `The counter still shows ${count(bunch, "tile")} in the bunch.`;
    const sentences = [call.misfit, behind].filter(Boolean);
    return (
      sentences.length > 0 &&
      note(
        "doubted",
        sentences.join(" "),
        behind && h("button.small", { onclick: () => openSetBunch(table) }, "Set the bunch"),
      )
    );
  }

  function rulings({ game }, { player, inspection, returns, estimated_tiles }) {
    const verdict = inspection?.verdict;
    const returnedText = `${estimated_tiles ? `about ${estimated_tiles}` : returns} tiles go back`;

    function sendRuling(type) {
      if (type !== "resume") prepareRulingSound();
      return table.send({ type, player, tiles: type === "rotten" ? estimated_tiles : null });
    }

    const rule = (type, advised, ...label) =>
      h("button", { class: advised && "primary", onclick: () => sendRuling(type) }, label);
    return h(
      "div.ruling",
      { role: "group", "aria-label": "The table's ruling" },
      rule("win", verdict === "valid", icon("good"), "Win"),
      rule(
        "rotten",
        verdict === "invalid",
        h("span", wording(game).rotten, returns > 0 && h("small", returnedText)),
      ),
      rule("resume", false, "Play on"),
    );
  }

  function draw() {
    const [state, call] = [table.state, current()];
    const { inspection, player } = call;
    if (isAwaited(table, call))
      return h(
        "div.stack.tight.call-view",
        callers(state, call),
        waitingView(table, [source.again(false, "Use a photo"), calledToo(state)]),
        // The last reading is about to be replaced, so it advises nothing.
        rulings(state, { ...call, inspection: null }),
      );
    return h(
      "div.stack.tight.call-view",
      callers(state, call),
      inspection
        ? inspectionView(inspection, {
            player: state.game.shape === "crossword" && player,
            correct: (body) =>
              table.sendToCall(call, "corrections", body, { exhibit: inspection.id }),
            lookUp: (word) => openWords({ table, word }),
            allowWord: (word) => table.send({ type: "allow", word }),
            warnings: warnings(state, call),
            again: (isPrimary) => [lookAgainButton(table, player), source.again(isPrimary)],
          })
        : h(
            "div.stack",
            trouble(table) && note("bad", trouble(table)),
            source.prompt(),
            warnings(state, call),
          ),
      h("div.row.centred", !inspection && lookAgainButton(table, player), calledToo(state)),
      rulings(state, call),
    );
  }

  return { draw, source };
}
