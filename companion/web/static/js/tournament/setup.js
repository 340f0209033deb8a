// Starts a club night, and lists the earlier ones.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { field, form, renderCheckbox, select } from "../parts.js";
import { LENGTHS, wordsIn } from "../screens/setup.js";
import { termsFields } from "../screens/terms-fields.js";
import { redraw } from "../shell.js";
import { renderNumberField } from "./parts.js";
import { createRosterEditor } from "./roster-editor.js";

const FORMATS = [
  ["rounds", "Reseated rounds"],
  ["rounds-then-knockout", "Rounds, then a knockout"],
  ["knockout", "Knockout"],
];
const NUMBER_FIELDS = ["rounds", "table_size", "finalists", "knockout_table_size", "round_minutes"];

/** @param {{ id: string, name: string, created_at: number }} summary */
const renderSummary = ({ id, name, created_at }) =>
  h(
    "li.row.apart",
    h("a.button.quiet", { href: `#/tournament/${id}` }, name),
    h("span.faint", new Date(1000 * created_at).toLocaleDateString()),
  );

/**
 * @param {string} label
 * @param {string} name
 */
const renderWordsField = (label, name) =>
  field(
    label,
    h("input", { name, autocomplete: "off", placeholder: "Words, with spaces between" }),
    null,
  );

export async function createSetupScreen() {
  const [{ tournaments }, terms, rosterEditor] = await Promise.all([
    get("/api/tournaments", {}),
    termsFields({}),
    createRosterEditor(null),
  ]);
  const choices = { format: "rounds", length: "wins_needed:1" };
  let allowsWildTiles = false;

  /** @param {keyof typeof choices} key */
  const createSetter = (key) => (/** @type {string} */ value) => {
    choices[key] = value;
    redraw();
  };

  /** @param {Record<string, string>} values */
  async function createTournament(values) {
    const [lengthField, length] = choices.length.split(":");
    const numbers = NUMBER_FIELDS.filter((name) => values[name]).map((name) => [
      name,
      Number(values[name]),
    ]);
    const body = {
      ...terms.values(),
      ...Object.fromEntries(numbers),
      [lengthField]: Number(length),
      name: values.name.trim() || null,
      format: choices.format,
      players: await rosterEditor.getNames(),
      allowed: wordsIn(values.allowed),
      banned: wordsIn(values.banned),
      wild_tiles: allowsWildTiles,
    };
    location.hash = `#/tournament/${(await post("/api/tournaments", body, {})).id}`;
  }

  /**
   * Keeps the form's other children at their indexes, so that a redraw keeps their values.
   * @param {boolean} isShown
   * @param {Node[]} fields
   */
  const renderOptionalFields = (isShown, ...fields) => h("div.pair.notices", isShown && fields);

  const renderPlanFields = () => [
    select("Format", choices.format, FORMATS, createSetter("format"), null),
    h(
      "div.pair",
      renderNumberField("Players at a table", "table_size", { min: 2, max: 8, value: 4 }),
      renderNumberField("Minutes a round", "round_minutes", {
        min: 1,
        max: 600,
        placeholder: "No limit",
      }),
    ),
    renderOptionalFields(
      choices.format !== "knockout",
      renderNumberField("Rounds", "rounds", { min: 1, max: 20, value: 3 }),
    ),
    renderOptionalFields(
      choices.format !== "rounds",
      renderNumberField("Players at a table in the finals", "knockout_table_size", {
        min: 2,
        max: 8,
        placeholder: "The same",
      }),
      ...(choices.format === "knockout"
        ? []
        : [renderNumberField("Players who qualify", "finalists", { min: 2, max: 256, value: 4 })]),
    ),
  ];

  const renderMatchFields = () => [
    h("div.stack", terms.gameField()),
    h(
      "div.pair",
      select("Each round", choices.length, LENGTHS.slice(0, -1), createSetter("length"), null),
      terms.dictionaryField(),
    ),
    terms.renderDictionaryDetails(),
    h(
      "details",
      h("summary", "House words and tiles"),
      h(
        "div.stack",
        renderWordsField("Also allow", "allowed"),
        renderWordsField("Ban", "banned"),
        terms.tilesFields(),
        renderCheckbox(
          "Allow wild or blank tiles",
          allowsWildTiles,
          (/** @type {boolean} */ isChecked) => {
            allowsWildTiles = isChecked;
          },
        ),
      ),
    ),
  ];

  const draw = () =>
    h(
      "div.stack.narrow",
      form(
        ".card.stack",
        createTournament,
        h("div.row.apart", h("h1", "Club night"), h("a.button", { href: "#/new" }, "One table")),
        rosterEditor.render(),
        field(
          "Title",
          h("input", { name: "name", maxlength: 40, placeholder: "Club night" }),
          null,
        ),
        renderPlanFields(),
        renderMatchFields(),
        h("button.primary.big", { type: "submit" }, "Seat round 1"),
      ),
      tournaments.length > 0 &&
        h(
          "section.card.stack.tight",
          h("h2", "Earlier club nights"),
          h("ul", tournaments.map(renderSummary)),
        ),
    );

  return { draw, terms: terms.values };
}
