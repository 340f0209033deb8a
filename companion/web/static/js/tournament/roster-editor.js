// Collects names that are pasted, picked or uploaded, and shows how the server parses them.

import { get, post, Refusal } from "../api.js";
import { h } from "../dom.js";
import { count, field, note } from "../parts.js";
import { redraw } from "../shell.js";

const PARSE_DELAY_MS = 250;
const MAX_LISTED_LINES = 8;
const MAX_FILE_BYTES = 1e6;

/** @typedef {{ line: number, text: string, first_line?: number | null }} RosterLine */
/** @typedef {{ players: string[], duplicates: RosterLine[], skipped: RosterLine[] }} Roster */

/** @type {Roster} */
const EMPTY_ROSTER = { players: [], duplicates: [], skipped: [] };

/** @param {string} name */
const quoteName = (name) => (/[,;"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);

/** @param {RosterLine} duplicate */
const describeDuplicate = ({ line, text, first_line }) =>
  `${text} (${first_line ? `lines ${first_line} and ${line}` : "already entered"})`;

/** @param {string[]} items */
function formatTruncatedList(items) {
  const omittedCount = items.length - MAX_LISTED_LINES;
  const listed = items.slice(0, MAX_LISTED_LINES).join("; ");
  return omittedCount > 0 ? `${listed}; and ${omittedCount} more` : listed;
}

/**
 * @param {Roster} roster
 * @param {string} prefix
 */
const renderWarnings = ({ duplicates, skipped }, prefix) => [
  duplicates.length > 0 &&
    note(
      "doubted",
      `${prefix}Entered only once: ${formatTruncatedList(duplicates.map(describeDuplicate))}. ` +
        "If these are two people, add an initial.",
    ),
  skipped.length > 0 &&
    note("doubted", `${prefix}Left out: ${formatTruncatedList(skipped.map(({ text }) => text))}.`),
];

/** @param {{ id: string, standings: { player: string }[] } | null} tournament Null if it is new. */
export async function createRosterEditor(tournament) {
  /** @type {string[]} */
  const knownNames = (await get("/api/players", {})).players;
  const enteredNames = tournament?.standings.map(({ player }) => player) ?? [];
  let text = "";
  let roster = EMPTY_ROSTER;
  let uploadedRoster = EMPTY_ROSTER;
  let errorMessage = "";
  let timer = 0;

  /** @type {(body: Blob) => Promise<Roster>} */
  const parseRoster = (body) => post("/api/rosters", body, { tournament: tournament?.id });
  const parseText = async () => (text.trim() ? parseRoster(new Blob([text])) : EMPTY_ROSTER);

  /** @param {() => Promise<void>} operation A refusal of it is shown under the field. */
  async function showErrors(operation) {
    try {
      await operation();
      errorMessage = "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      errorMessage = error.message;
    }
    redraw();
  }

  async function updatePreview() {
    const parsedText = text;
    const parsedRoster = await parseText();
    if (text === parsedText) roster = parsedRoster;
  }

  /** @param {string[]} names */
  async function appendNames(names) {
    // A pasted table or a comma-separated line is first rewritten as one name a line.
    if (/[,;\t]/.test(text)) text = (await parseText()).players.map(quoteName).join("\n");
    text = [text.trim(), ...names.map(quoteName)].filter(Boolean).join("\n");
    await updatePreview();
  }

  /** @param {{ target: HTMLInputElement }} event */
  function handleInput({ target }) {
    text = target.value;
    redraw();
    clearTimeout(timer);
    timer = setTimeout(showErrors, PARSE_DELAY_MS, updatePreview);
  }

  /** @param {{ target: HTMLInputElement }} event */
  async function handleUpload({ target }) {
    const file = target.files?.[0];
    target.value = "";
    if (!file) return;
    await showErrors(async () => {
      if (file.size > MAX_FILE_BYTES) throw new Refusal(`${file.name} is over the limit of 1 MB.`);
      uploadedRoster = await parseRoster(file);
      await appendNames(uploadedRoster.players);
    });
  }

  /** @param {string} name */
  function renderKnownName(name) {
    const isPicked = roster.players.includes(name);
    const pickName = () => showErrors(() => appendNames([name]));
    return h("button", { disabled: isPicked, onclick: pickName }, h("bdi", name));
  }

  const otherNames = knownNames.filter((name) => !enteredNames.includes(name));
  const render = () =>
    h(
      "div.stack.tight",
      field(
        "Players",
        h("textarea", {
          rows: tournament ? 3 : 8,
          required: true,
          spellcheck: "false",
          placeholder: "Paste names, one a line",
          value: text,
          oninput: handleInput,
        }),
        null,
      ),
      h(
        "div.row.apart",
        h("b", { role: "status" }, count(roster.players.length, "player")),
        h(
          "label.button",
          "Upload a CSV file",
          h("input.unseen", { type: "file", onchange: handleUpload }),
        ),
      ),
      h(
        "div.stack.tight.notices",
        { "aria-live": "polite" },
        errorMessage && note("bad", errorMessage),
        renderWarnings(uploadedRoster, "In the file. "),
        renderWarnings(roster, ""),
      ),
      otherNames.length > 0 &&
        h(
          "details",
          h("summary", "Pick known players"),
          h("div.row", otherNames.map(renderKnownName)),
        ),
    );

  return { render, getNames: async () => (await parseText()).players };
}
