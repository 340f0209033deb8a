// Past hands and, for the host, the all-time standings. A phone sees its own table's hands.

import { address, get, remove } from "../api.js";
import { h } from "../dom.js";
import { inspectionView } from "../inspection/inspection.js";
import { me } from "../me.js";
import { icon, minutes } from "../parts.js";
import { openWords } from "../sheets/words.js";
import { closeSheet, confirmFirst, openSheet, redraw } from "../shell.js";
import { wording } from "../wording.js";
import { backupView } from "./backup.js";
import { standingsView } from "./standings.js";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const UNDECIDED_RULINGS = ["resume", "unruled", "abandon"];

function outcome(entry) {
  const { player, ruling, seconds, champion } = entry;
  const said = {
    win: `${player} won in ${minutes(seconds)}`,
    rotten: `${player}: ${wording(entry).rotten.toLowerCase()}`,
    last_standing: `${player} won as the last one in`,
    award: `${player} was given the hand`,
    resume: `${player} called, and the table played on`,
    unruled: `${player} called too`,
    abandon: "Nobody won the hand",
  }[ruling];
  return champion ? `${said}, and took the match` : said;
}

export async function historyScreen() {
  const path = me.is_host ? "/api/history" : `/api/games/${me.table}/history`;
  let page, standings;

  async function load() {
    [page, standings] = await Promise.all([
      get(path),
      me.is_host ? get("/api/standings") : { games: [] },
    ]);
  }

  async function loadMore() {
    const { hands } = page;
    const older = await get(path, { before: hands.at(-1).id });
    page = { hands: [...hands, ...older.hands], more: older.more };
    redraw();
  }

  const reload = () => load().then(redraw);

  const deleting = (what, target) => () =>
    confirmFirst(
      `Delete ${what}?`,
      "The hands, photos and standings go for good, with any automatic backup copies.",
      "Delete",
      () => remove(target).then(reload),
    );

  async function openHand({ id, table_id }) {
    const table = `/api/games/${table_id}`;
    const entry = await get(`${table}/history/${id}`);
    openSheet(outcome(entry), () => [
      entry.inspection
        ? inspectionView(entry.inspection, {
            lookUp: (word) => openWords({ table: { path: table }, word }),
          })
        : h("p.faint", "The table ruled without showing a grid."),
      me.is_host &&
        h(
          "div.row.even",
          h("a.button", { href: `#/table/${table_id}`, onclick: closeSheet }, "Open this table"),
          h("button.quiet", { onclick: deleting("this table", table) }, "Delete this table"),
        ),
    ]);
  }

  const entryView = (entry) =>
    h(
      "li",
      h(
        "button.quiet",
        { onclick: () => openHand(entry) },
        h(
          "span",
          outcome(entry),
          entry.bad_words.length > 0 && ` (${entry.bad_words.join(", ")})`,
          h(
            "span.faint.small",
            `${entry.title} · ${entry.table}, hand ${entry.hand} · ${when.format(entry.at * 1000)}`,
          ),
        ),
        !UNDECIDED_RULINGS.includes(entry.ruling) &&
          icon(entry.ruling === "rotten" ? "bad" : entry.champion ? "cup" : "good"),
      ),
    );

  const download = (file, label) =>
    h("a.button", { href: address(`/api/${file}`), download: true }, label);

  const draw = () =>
    h(
      "div.stack.narrow",
      h("h1", "History"),
      standings.games.map((game) => standingsView(game, standings.games, reload)),
      h(
        "section.card.stack.tight",
        h("h2", "Hands"),
        page.hands.length
          ? h("ol.history", page.hands.map(entryView))
          : h("p.faint", "Each ruling will be kept here, with its photo."),
        page.more && h("button", { onclick: loadMore }, "Show older hands"),
      ),
      me.is_host &&
        page.hands.length > 0 &&
        h(
          "div.row.even",
          download("history.csv", "Hands as CSV"),
          download("standings.csv", "Standings as CSV"),
          h(
            "button.quiet",
            { onclick: deleting("every table and all history", "/api/games") },
            "Delete all",
          ),
        ),
      me.is_host && backupView(reload),
    );

  await load();
  return { draw };
}
