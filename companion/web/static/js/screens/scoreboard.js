// The host's home: every table in play, under one scoreboard.

import { follow, get, post } from "../api.js";
import { h } from "../dom.js";
import { count, icon } from "../parts.js";
import { openInvitation } from "../sheets/invitation.js";
import { redraw, toast } from "../shell.js";
import { target, wording } from "../wording.js";
import { scoresView } from "./scores.js";

const CLUB_NIGHT_SECONDS = 12 * 3600;

function status({ phase, champion, hand, bunch, game }) {
  if (champion) return "Match over";
  if (phase === "ready") return hand ? "Between hands" : "Ready";
  if (phase === "called") return `${wording(game).call}!`;
  return game.dumps ? `${count(bunch, "tile")} left` : "Playing";
}

function tableCard(table) {
  const path = `/api/games/${table.id}`;
  return h(
    "section.card.stack.tight.table-card",
    { "aria-label": table.name },
    h(
      "div.row.apart",
      h("h2", table.name),
      h("span.pill", { class: table.phase === "called" && "live" }, status(table)),
    ),
    h("p.faint.small", `${table.game.title} · ${target(table)}`),
    scoresView(table),
    h(
      "div.row.even",
      h("a.button", { href: `#/table/${table.id}` }, "Open"),
      h("button", { onclick: () => openInvitation(path) }, "QR code"),
      h("button.quiet", { onclick: () => post(`${path}/put-away`, {}) }, "Put away"),
    ),
  );
}

export async function scoreboardScreen({ signal }) {
  let [board, { tournaments }] = await Promise.all([get("/api/games"), get("/api/tournaments")]);
  signal.throwIfAborted();
  const tonight = tournaments.find(
    ({ created_at }) => Date.now() / 1000 - created_at < CLUB_NIGHT_SECONDS,
  );
  const clubNightHash = tonight ? `#/tournament/${tonight.id}` : "#/club";
  if (!board.tables.length) location.replace(tonight ? clubNightHash : "#/new");
  else
    follow(
      "/api/games",
      (state) => ((board = state), redraw()),
      (error) => toast(error.message),
      signal,
    );

  const draw = () =>
    h(
      "div.stack",
      h(
        "div.row.apart",
        h("h1", "Tables"),
        h(
          "div.row",
          h("a.button", { href: clubNightHash }, "Club night"),
          h("a.button.primary", { href: "#/new" }, icon("plus"), "New table"),
        ),
      ),
      h(
        "div.cards",
        board.tables.map(tableCard),
        board.games.map(({ title, wins }) => {
          const heading = board.games.length > 1 ? `All tables: ${title}` : "All tables";
          return h(
            "section.card.stack.tight",
            { "aria-label": heading },
            h("h2", heading),
            h(
              "ol.scores",
              wins.map(([player, wins]) =>
                h("li", h("span.who", player), h("span.wins", wins)),
              ),
            ),
          );
        }),
      ),
    );

  return { draw };
}
