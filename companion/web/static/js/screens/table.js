// One table, at whatever point its match has reached.

import { now } from "../api.js";
import { cameraCard, isOn, keepPictureComing, onAir, turnOnButton } from "../camera/controls.js";
import { speakNews } from "../camera/voice.js";
import { h } from "../dom.js";
import { describeVerdict } from "../inspection/headline.js";
import { me } from "../me.js";
import { count, minutes, note } from "../parts.js";
import { invitationCard } from "../sheets/invitation.js";
import { openPlayers } from "../sheets/players.js";
import { announce, closeSheet } from "../shell.js";
import { linkToTable } from "../table-link.js";
import { renderOrganizerResult, renderTournamentControls } from "../tournament/station.js";
import { BUILT_IN, target, wording } from "../wording.js";
import { betweenHands } from "./between-hands.js";
import { callView } from "./call.js";
import { counterView, undoButton } from "./counter.js";
import { renderDeviceSettings } from "./device-settings.js";
import { createQuickCall } from "./quick-call.js";
import { findEliminatedPlayer, playRulingEffect } from "./ruling-effects.js";
import { scoresView } from "./scores.js";

const whoCalled = ({ calls, game }) =>
  `${calls.map((call) => call.player).join(" and ")} ${wording(game).called}`;

function spoken(state) {
  if (state.champion)
    return `${state.champion} ${state.tournament ? "wins the match" : "is the champion"}.`;
  if (state.phase === "ready") return state.winner ? `${state.winner} wins the hand.` : "";
  const verdicts = state.calls
    .filter((call) => call.inspection)
    .map(({ player, inspection }) => `${player}: ${describeVerdict(inspection).join(". ")}`);
  if (state.calls.length) return verdicts.join(" ") || `${whoCalled(state)}.`;
  if (state.counter.turn) return `${state.counter.turn}'s turn.`;
  const live = state.game.peels && state.counter.live ? " Bananas is live." : "";
  return `${count(state.bunch, "tile")} in the bunch.${live}`;
}

function changed(state, before) {
  const eliminatedPlayer = findEliminatedPlayer(state, before);
  const elimination = eliminatedPlayer
    ? `${wording(state.game).rotten}: ${eliminatedPlayer}. `
    : "";
  // The stream repeats a state that a response has delivered, which must not cut this short.
  if (state.version !== before.version) announce(elimination + spoken(state));
  playRulingEffect(state, before);
  speakNews(state, before);
  const photos = ({ calls }) => calls.map((call) => call.inspection?.photo?.url).join();
  // Whatever was open was about the moment that has just passed.
  if (state.phase !== before.phase || state.hand !== before.hand) closeSheet();
  if (state.phase !== before.phase || photos(state) !== photos(before)) scrollTo(0, 0);
}

function termsLine({ game, dictionary, reader, allowed, banned, wild_tiles }) {
  const house = allowed.length + banned.length;
  const words = `${dictionary}${house ? ` with ${count(house, "house word")}` : ""}`;
  return [game.title, words, wild_tiles && "Wild tiles", reader !== BUILT_IN && `Reader: ${reader}`]
    .filter(Boolean)
    .join(" · ");
}

export async function tableScreen({ id, signal }) {
  const table = await linkToTable(id, signal, (state, before) => {
    changed(state, before);
    const hasRuling = before.calls.length > 0 && !state.calls.length;
    if (hasRuling || !state.counter || state.hand !== before.hand) quickCall.cancelCall();
  });
  signal.throwIfAborted();
  keepPictureComing(table, signal);
  const { draw: drawCall, source } = callView(table, signal);
  const quickCall = createQuickCall(table, source);
  const invitation = me.is_host && invitationCard(table.path);

  const ticking = setInterval(() => {
    const clock = document.querySelector(".clock");
    if (clock) clock.textContent = minutes(now() - table.state.counter.started_at);
  }, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));

  function stageAndScores(state) {
    const playing = state.phase === "playing";
    const isWatched = me.is_host && isOn(table);
    return h(
      "div.table",
      { class: isWatched && "watched" },
      playing ? counterView(table, quickCall) : (renderOrganizerResult(state) ?? betweenHands(table)),
      h(
        "aside.stack",
        state.tournament && renderTournamentControls(state.tournament),
        me.is_host && (isWatched ? cameraCard(table) : turnOnButton(table, "")),
        invitation &&
          state.hand === 0 &&
          h(
            "section.card.stack.tight.beside-laptop",
            h("h2", "Scan to join on a phone"),
            invitation(),
          ),
        h(
          "section.card.stack.tight",
          h("div.row.apart", h("h2", "Hands won"), h("span.faint.small", target(state))),
          scoresView(state),
          !playing &&
            state.game.seats[1] > 1 &&
            !me.tournament &&
            h("button.quiet", { onclick: () => openPlayers(table) }, "Change players"),
        ),
        renderDeviceSettings(state),
      ),
    );
  }

  function draw() {
    const { state, gone } = table;
    if (gone) return note("bad", gone);
    const title = state.calls.length
      ? whoCalled(state)
      : `${state.name}${state.counter ? ` · Hand ${state.hand}` : ""}`;
    return [
      h(
        "div.table-line.row.apart.unbroken",
        h(
          "div",
          h("h1", title),
          h(
            "p.faint.small",
            h("span", { class: state.calls.length > 0 && "wide-only" }, termsLine(state)),
            " ",
            state.camera && onAir(state.camera),
          ),
        ),
        undoButton(table),
      ),
      quickCall.renderPrompt() ?? (state.phase === "called" ? drawCall() : stageAndScores(state)),
      state.tournament && state.phase === "called" && renderTournamentControls(state.tournament),
    ];
  }

  return { draw, table };
}
