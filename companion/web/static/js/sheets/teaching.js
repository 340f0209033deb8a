// Teaching it a tile set: one photo, a look over the proposed letters, and a name.

import { post, remove } from "../api.js";
import { h } from "../dom.js";
import { checkPhotoSize } from "../me.js";
import { field, form, icon, note } from "../parts.js";
import { closeSheet, confirmFirst, openSheet, redraw, toast } from "../shell.js";

const LEFT_OUT = "";

/**
 * Gives the function that opens the sheet. A lesson outlives the sheet, so closing it loses no
 * fixes. `changed` hears the name of a set that is saved, or nothing when one is forgotten.
 */
export function teaching({ query, editionName, taughtSets, troubles, changed }) {
  let lesson;
  let reading = false;
  let name = "";

  async function read({ target }) {
    const [file] = target.files;
    target.value = "";
    if (!file) return;
    checkPhotoSize(file);
    reading = true;
    redraw();
    try {
      const asked = { query: query(), edition: editionName() };
      lesson = { ...(await post("/api/lessons", file, asked.query)), ...asked };
    } finally {
      reading = false;
      redraw();
    }
  }

  const namesake = () =>
    taughtSets().find((set) => set.name.toLowerCase() === name.trim().toLowerCase());

  async function save() {
    const examples = lesson.tiles
      .filter(({ letter }) => letter !== LEFT_OUT)
      .map(({ letter, png, turns = 0 }) => ({ letter, png, turns: turns % 4 }));
    const replace = namesake() && 1;
    const saved = await post("/api/tile-sets", { name, examples }, { ...lesson.query, replace });
    closeSheet();
    lesson = undefined;
    name = "";
    toast(`Saved ${saved.name}. Photos are now read with it.`);
    await changed(saved.name);
  }

  const forget = (set) =>
    confirmFirst(
      `Forget ${set.name}?`,
      "Its photos of tiles go for good. A set that a table uses cannot be forgotten.",
      "Forget it",
      () =>
        remove(`/api/tile-sets?${new URLSearchParams({ name: set.name })}`).then(() => changed()),
    );

  const photoButton = (classes, label) =>
    h(
      `label.button${classes}`,
      icon("camera"),
      label,
      h("input.unseen", { type: "file", accept: "image/*,.heic,.heif", onchange: read }),
    );

  const invitation = () => [
    h(
      "p",
      `Lay out one tile of each letter of the ${editionName()} edition, in rows and all the same `,
      "way up. Take one photo from above.",
    ),
    photoButton(".primary.big", "Choose the photo"),
    troubles().map((sentence) => note("bad", sentence)),
    taughtSets().map((set) =>
      h(
        "div.row.apart.unbroken",
        h("span", set.name),
        h(
          "button.quiet",
          { "aria-label": `Forget ${set.name}`, onclick: () => forget(set) },
          "Forget",
        ),
      ),
    ),
  ];

  function exampleView(tile, index) {
    const change = (changes) => (Object.assign(tile, changes), redraw());
    const mark = tile.letter === LEFT_OUT ? "left-out" : !tile.sure && "guessed";
    const letters = lesson.alphabet.map((letter) => h("option", { value: letter }, letter));
    return h(
      "div.example",
      { class: mark },
      h(
        "button.repeatable",
        {
          "aria-label": `Turn tile ${index + 1}`,
          onclick: () => change({ turns: (tile.turns ?? 0) + 1 }),
        },
        h("img", {
          src: `data:image/png;base64,${tile.png}`,
          alt: "",
          style: `rotate: ${90 * (tile.turns ?? 0)}deg`,
        }),
      ),
      h(
        "select",
        {
          value: tile.letter,
          "aria-label": `Letter of tile ${index + 1}`,
          onchange: ({ target }) => change({ letter: target.value, sure: true }),
        },
        letters,
        h("option", { value: LEFT_OUT }, "– Leave out"),
      ),
      mark === "guessed" && h("span.guess", { role: "img", "aria-label": "A guess" }, "?"),
    );
  }

  function review() {
    const named = lesson.tiles.map(({ letter }) => letter);
    const missing = lesson.alphabet.filter((letter) => !named.includes(letter));
    return form(
      ".stack",
      save,
      h("p", "Tap a tile until it stands upright, and change any letter that is wrong."),
      lesson.note && note("doubted", lesson.note),
      h("div.examples", lesson.tiles.map(exampleView)),
      h(
        "div",
        { "aria-live": "polite" },
        missing.length
          ? note("bad", `No tile is named ${missing.join(", ")}.`)
          : note("good", "Every letter has a tile."),
      ),
      field(
        "Name of this set",
        h("input", {
          value: name,
          required: true,
          maxlength: 40,
          autocomplete: "off",
          oninput: ({ target }) => ((name = target.value), redraw()),
        }),
      ),
      h(
        "div.row.even",
        h(
          "button.primary",
          { type: "submit", disabled: missing.length > 0 },
          namesake() ? `Replace ${namesake().name}` : "Save the set",
        ),
        photoButton("", "New photo"),
      ),
    );
  }

  function draw() {
    if (reading) return h("p.row.centred.lead.busy", { role: "status" }, "Reading the tiles…");
    return lesson?.edition === editionName() ? review() : invitation();
  }

  return () => openSheet("Teach it your tiles", draw);
}
