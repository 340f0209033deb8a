// Chooses the screen from the address, and draws the bar above it.
//
// A screen is `async ({ id, signal }) => ({ draw, table, terms })`. `signal` aborts when it is
// left and `draw` builds its body. `table` or `terms()`, if given, say whose words to look up.

import { insist } from "./api.js";
import { capture } from "./camera/capture.js";
import { onAir } from "./camera/controls.js";
import { h } from "./dom.js";
import { me } from "./me.js";
import { resumeStoredRequests } from "./outbox.js";
import { icon, note, tiles } from "./parts.js";
import { redirectToScanner } from "./scanner/tls-origin.js";
import { aimScreen } from "./screens/aim.js";
import { checkScreen } from "./screens/check.js";
import { historyScreen } from "./screens/history.js";
import { scoreboardScreen } from "./screens/scoreboard.js";
import { setupScreen } from "./screens/setup.js";
import { tableScreen } from "./screens/table.js";
import { openInvitation } from "./sheets/invitation.js";
import { openRules } from "./sheets/rules.js";
import { openWords } from "./sheets/words.js";
import { showPage } from "./shell.js";
import { TOURNAMENT_SCREENS } from "./tournament/screens.js";

const SCREENS = {
  tables: scoreboardScreen,
  new: setupScreen,
  table: tableScreen,
  camera: aimScreen,
  check: checkScreen,
  history: historyScreen,
  ...TOURNAMENT_SCREENS,
};
const isProjector = me.tournament?.station_number === null;

let visit;
let lastTable = me.table;

function home() {
  if (me.is_host) return "#/tables";
  if (me.tournament) return isProjector ? "#/projector" : "#/station";
  return me.table ? `#/table/${me.table}` : "#/check";
}

function bar(name, { table, terms }) {
  const link = (screen, symbol, label) =>
    h(
      "a.button.quiet",
      { href: `#/${screen}`, "aria-current": name === screen && "page" },
      icon(symbol),
      label,
    );
  const opens = (open, symbol, label) => h("button.quiet", { onclick: open }, icon(symbol), label);
  return h(
    "header.bar",
    h("a.brand", { href: home(), "aria-label": "Home" }, tiles("Bananas")),
    h(
      "nav",
      { "aria-label": "Always at hand" },
      lastTable && !table && link(`table/${lastTable}`, "undo", "Table"),
      me.is_host && table && link("tables", "tables", "Tables"),
      opens(() => openWords({ table, terms: terms?.() }), "search", "Words"),
      opens(() => openRules(table?.state?.game), "book", "Rules"),
      link("check", "camera", "Check"),
      (me.is_host || me.table) && link("history", "cup", "History"),
      table && opens(() => openInvitation(table.path), "phone", "Invite"),
    ),
  );
}

async function route() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [, name, id] = location.hash.split("/");
  if (!Object.hasOwn(SCREENS, name) || isProjector !== (name === "projector"))
    return location.replace(home());
  const screen = await insist(() => SCREENS[name]({ id, signal })).catch((error) => ({
    draw: () => note("bad", error.message),
  }));
  if (signal.aborted) return;
  if (screen.table) lastTable = id;
  showPage(() => [
    isProjector ? h("header") : bar(name, screen),
    h("main", { "data-key": location.hash, tabindex: -1 }, screen.draw()),
    // The camera goes on watching its table from behind any other screen.
    h("div.afloat", capture.path && capture.path !== screen.table?.path && onAir(capture)),
  ]);
  scrollTo(0, 0);
  document.querySelector("main").focus({ preventScroll: true });
}

resumeStoredRequests((tableId) => me.is_host || tableId === me.table);
if (!(await redirectToScanner())) {
  addEventListener("hashchange", route);
  route();
}
