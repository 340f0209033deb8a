// The choice of game, dictionary and tiles, shared by set-up and by checking a photo.

import { get, post, Refusal, remove } from "../api.js";
import { h } from "../dom.js";
import { me } from "../me.js";
import { field, form, icon, note, select } from "../parts.js";
import { teaching } from "../sheets/teaching.js";
import { openTileCounts } from "../sheets/tile-counts.js";
import { closeSheet, confirmFirst, hideToast, openSheet, redraw, toast } from "../shell.js";
import { BUILT_IN, CORNERS } from "../wording.js";
import { renderUploadReport } from "./upload-report.js";

const TESSERACT = "tesseract";
const EVERYDAY = "everyday";

/** Starts from the `remembered` terms, and tells `changed` the name of each one chosen. */
export async function termsFields(remembered, changed = redraw) {
  let choices = await get("/api/choices");
  const listed = choices.dictionaries.find(({ id, name }) =>
    [id, name].includes(remembered.dictionary),
  );
  const taughtSet = (reader) => choices.tile_sets.find(({ name }) => name === reader);
  const isTesseract = (reader) => reader.split(":")[0] === TESSERACT;
  const stillHere = (reader) =>
    reader && (isTesseract(reader) || taughtSet(reader)) ? reader : BUILT_IN;
  const chosen = {
    game: remembered.game ?? choices.games[0].name,
    corners: remembered.corners ?? "forward",
    edition: remembered.edition ?? choices.editions[0].name,
    reader: stillHere(remembered.reader),
    dictionary: (listed ?? choices.dictionaries[0]).id,
  };
  const game = () => choices.games.find(({ name }) => name === chosen.game);
  // A taught set brings its own edition.
  const editionName = () => taughtSet(chosen.reader)?.edition ?? chosen.edition;
  const tilesQuery = () => ({
    reader: chosen.reader,
    edition: taughtSet(chosen.reader) ? null : chosen.edition,
  });
  const getEdition = () => choices.editions.find(({ name }) => name === editionName());
  const isBuiltIn = (listId) => [choices.dictionaries[0].id, EVERYDAY].includes(listId);
  function listDictionaries() {
    const builtIn = getEdition()?.dictionaries ?? choices.editions[0].dictionaries;
    return [
      ...(builtIn.length ? builtIn : choices.dictionaries.slice(0, 1)),
      ...choices.dictionaries.filter(({ id }) => !isBuiltIn(id)),
    ];
  }
  const hasDictionary = (listId) => listDictionaries().some(({ id }) => id === listId);
  const getDictionaryId = () =>
    hasDictionary(chosen.dictionary) ? chosen.dictionary : choices.dictionaries[0].id;
  let uploadReport, uploadError;
  const choose = (key) => (value) => ((chosen[key] = value), (uploadError = null), changed(key));

  async function adopt(key, value) {
    choices = await get("/api/choices");
    return choose(key)(value);
  }

  async function uploadList({ target }) {
    const [file] = target.files;
    target.value = "";
    if (!file) return;
    toast(`Reading ${file.name}…`);
    try {
      uploadReport = await post("/api/word-lists", file, { name: file.name, ...tilesQuery() });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      uploadError = `${file.name} was not uploaded. ${error.message}`;
      return redraw();
    } finally {
      hideToast();
    }
    await adopt("dictionary", uploadReport.id);
  }

  function deleteList() {
    const { id, name } = choices.dictionaries.find(({ id }) => id === chosen.dictionary);
    confirmFirst(`Delete ${name}?`, "The word list goes for good.", "Delete", async () => {
      await remove(`/api/word-lists?${new URLSearchParams({ name: id })}`);
      await adopt("dictionary", choices.dictionaries[0].id);
    });
  }

  async function saveEdition(described) {
    const { name } = await post("/api/editions", described);
    closeSheet();
    await adopt("edition", name);
  }

  function describeEdition() {
    openSheet("Describe your tiles", () =>
      form(
        ".stack",
        saveEdition,
        field("Name", h("input", { name: "name", required: true, autofocus: true, maxlength: 40 })),
        field(
          "Letters and how many of each",
          h("textarea", { name: "tiles", rows: 4, required: true, placeholder: "A13 B3 C3 Ä2" }),
          "Add the line “language: english”, or spanish, french or dutch, to use a bundled word list.",
        ),
        h("button.primary", { type: "submit" }, "Save the edition"),
      ),
    );
  }

  const teach = teaching({
    query: tilesQuery,
    editionName,
    taughtSets: () => choices.tile_sets,
    troubles: () => choices.unusable_tile_sets,
    async changed(name = chosen.reader) {
      choices = await get("/api/choices");
      return choose("reader")(stillHere(name));
    },
  });

  const beside = (control, action) => h("div.beside", control, me.is_host && action);

  const editionField = () =>
    beside(
      select(
        "Edition",
        chosen.edition,
        choices.editions.map(({ name, tiles, counts_known }) => [
          name,
          `${name[0].toUpperCase()}${name.slice(1)}, ${tiles} tiles${counts_known ? "" : " assumed"}`,
        ]),
        choose("edition"),
      ),
      h("button", { onclick: describeEdition }, "Describe"),
    );

  const renderCountsButton = () =>
    me.is_host &&
    getEdition()?.editable_counts &&
    h(
      "button",
      { onclick: () => openTileCounts(getEdition(), saveEdition) },
      "Enter your set's tile counts",
    );

  function renderEverydayToggle() {
    const isPressed = getDictionaryId() === EVERYDAY;
    const toggle = () => choose("dictionary")(isPressed ? choices.dictionaries[0].id : EVERYDAY);
    return h(
      "div.row.unbroken",
      h("button", { "aria-pressed": isPressed, onclick: toggle }, "Everyday words"),
      h("p.faint.small", "For families and schools"),
    );
  }

  const readerField = () =>
    beside(
      select(
        "Reader",
        isTesseract(chosen.reader) ? TESSERACT : chosen.reader,
        [
          [BUILT_IN, "Built in"],
          [TESSERACT, "Tesseract"],
          ...choices.tile_sets.map(({ name, edition }) => [name, `${name} (${edition})`]),
        ],
        choose("reader"),
      ),
      h("button", { onclick: teach }, "Teach"),
    );

  const languageField = () =>
    field(
      "Tesseract's language",
      h("input", {
        value: chosen.reader.split(":")[1] ?? "",
        placeholder: "The edition's own",
        autocapitalize: "none",
        onchange: ({ target }) =>
          choose("reader")([TESSERACT, target.value.trim()].filter(Boolean).join(":")),
      }),
      "Such as eng, rus or ell.",
    );

  return {
    game,
    hasUsualTiles: () => chosen.reader === BUILT_IN && chosen.edition === choices.editions[0].name,
    values: () => ({
      ...chosen,
      ...tilesQuery(),
      dictionary: getDictionaryId(),
      corners: game().shape === "worm" ? chosen.corners : null,
    }),
    gameField: () => [
      select(
        "Game",
        chosen.game,
        choices.games.map(({ name, title }) => [name, title]),
        choose("game"),
        game().in_brief,
      ),
      game().shape === "worm" &&
        select("Words may read", chosen.corners, Object.entries(CORNERS), choose("corners")),
    ],
    dictionaryField: () =>
      beside(
        select(
          "Dictionary",
          getDictionaryId(),
          listDictionaries().map(({ id, name }) => [id, name]),
          choose("dictionary"),
        ),
        h(
          "div.row.unbroken",
          h(
            "label.button",
            "Upload",
            h("input.unseen", {
              type: "file",
              "aria-label": "Upload a word list",
              onchange: uploadList,
            }),
          ),
          !isBuiltIn(chosen.dictionary) &&
            h(
              "button.quiet",
              { "aria-label": "Delete this word list", onclick: deleteList },
              icon("bad"),
            ),
        ),
      ),
    renderDictionaryDetails: () =>
      h(
        "div.stack.tight.notices",
        { "aria-live": "polite" },
        hasDictionary(EVERYDAY) && renderEverydayToggle(),
        uploadError && note("bad", uploadError),
        uploadReport?.id === chosen.dictionary && renderUploadReport(uploadReport),
      ),
    tilesFields: () =>
      h(
        "div.stack",
        readerField(),
        isTesseract(chosen.reader) && languageField(),
        !taughtSet(chosen.reader) && [editionField(), renderCountsButton()],
      ),
  };
}
