// The organizer's dialogs for results, seats and settings.

import { remove } from "../api.js";
import { h } from "../dom.js";
import { field, form } from "../parts.js";
import { closeSheet, confirmFirst, openSheet } from "../shell.js";
import { renderNumberField } from "./parts.js";

/** @import { LiveTournament, Round, RoundTable } from "./state.js" */
/** @typedef {Record<string, string>} FormValues */

/**
 * @param {LiveTournament} tournament
 * @param {Round} round
 * @param {RoundTable} table
 */
export function openResult({ state, send }, { round }, { number, players, wins, entered }) {
  const max = state.best_of ?? state.wins_needed ?? 1;
  /** @param {Record<string, number> | null} enteredWins */
  const sendResult = (enteredWins) =>
    send(`rounds/${round}/tables/${number}/result`, { wins: enteredWins }).then(closeSheet);
  /** @param {FormValues} values */
  const submitCounts = (values) =>
    sendResult(Object.fromEntries(players.map((name, index) => [name, Number(values[index])])));

  const renderWinnerButtons = () => [
    h("p", "Who won?"),
    h(
      "div.names",
      players.map((player) =>
        h(
          "button",
          { "aria-pressed": wins[player] > 0, onclick: () => sendResult({ [player]: 1 }) },
          h("bdi", player),
        ),
      ),
    ),
    h("button", { onclick: () => sendResult({}) }, "Nobody"),
  ];
  const renderCountsForm = () =>
    form(
      ".stack",
      submitCounts,
      h("p", "Hands won"),
      h(
        "div.names",
        players.map((player, index) =>
          renderNumberField(player, String(index), { min: 0, max, value: wins[player] }),
        ),
      ),
      h("button.primary", { type: "submit" }, "Save the result"),
    );

  openSheet(`Table ${number}, round ${round}`, () => [
    max === 1 ? renderWinnerButtons() : renderCountsForm(),
    entered && h("button.quiet", { onclick: () => sendResult(null) }, "Use the table's own result"),
  ]);
}

/** @param {LiveTournament} tournament */
export function openSwap({ state, send }) {
  const seatedOptions = state.tables
    .filter(({ status }) => status === "seated")
    .flatMap(({ number, players }) => players.map((name) => [name, `${name}, table ${number}`]));
  const seatedNames = new Set(state.tables.flatMap(({ players }) => players));
  const allowsSubstitutes = state.knockout && state.round > 1;
  const substituteOptions = state.standings
    .filter(({ player, withdrawn }) => allowsSubstitutes && !withdrawn && !seatedNames.has(player))
    .map(({ player }) => [player, `${player}, no seat`]);

  /** @type {(label: string, name: string, options: string[][]) => Node} */
  const renderPlayerField = (label, name, options) =>
    field(
      label,
      h(
        "select",
        { name, required: true },
        [["", "Choose a player"], ...options].map(([value, text]) => h("option", { value }, text)),
      ),
      null,
    );

  openSheet("Swap seats", () =>
    form(
      ".stack",
      (/** @type {FormValues} */ { first, second }) =>
        send("swap", { players: [first, second] }).then(closeSheet),
      renderPlayerField("Move", "first", seatedOptions),
      renderPlayerField("In exchange for", "second", [...seatedOptions, ...substituteOptions]),
      h("button.primary", { type: "submit" }, "Swap"),
    ),
  );
}

/** @param {LiveTournament} tournament */
export function openSettings(tournament) {
  const { path, send } = tournament;

  /** @type {(label: string, allowed: boolean, words?: string[]) => Node} */
  const renderHouseWordForm = (label, allowed, words = []) =>
    h(
      "div.stack.tight",
      form(
        ".beside",
        (/** @type {FormValues} */ { word }, /** @type {HTMLFormElement} */ element) =>
          send("house-words", { word, allowed }).then(() => element.reset()),
        field(
          `${label} a word at every table`,
          h("input", { name: "word", required: true, autocomplete: "off" }),
          null,
        ),
        h("button", { type: "submit" }, label),
      ),
      h("p.faint.small.notices", words.join(", ")),
    );

  const confirmDeletion = () =>
    confirmFirst(
      `Delete ${tournament.state.name}?`,
      "Its roster, hands and photos go for good, with any automatic backup copies.",
      "Delete",
      () => remove(path).then(() => location.replace("#/club")),
    );

  openSheet("Settings", () => {
    const { knockout, round, rounds, allowed, banned } = tournament.state;
    return [
      !knockout &&
        form(
          ".beside",
          (/** @type {FormValues} */ values) =>
            send("round-count", { rounds: Number(values.rounds) }).then(closeSheet),
          renderNumberField("Rounds", "rounds", { min: round, max: 20, value: rounds }),
          h("button", { type: "submit" }, "Set"),
        ),
      renderHouseWordForm("Allow", true, allowed),
      renderHouseWordForm("Ban", false, banned),
      h(
        "div.row.even",
        h("a.button", { href: "#/club" }, "New club night"),
        h("a.button", { href: "#/new" }, "One table"),
      ),
      h("button.quiet", { onclick: confirmDeletion }, "Delete this club night"),
    ];
  });
}
