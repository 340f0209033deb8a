// Looking a word up, ruling on it, and the two-letter words.

import { get } from "../api.js";
import { h } from "../dom.js";
import { me } from "../me.js";
import { field, form, note, tiles } from "../parts.js";
import { openSheet, redraw } from "../shell.js";
import { describeBundledWord, NO_DEFINITION } from "../wording.js";

function sentence({ word, valid, too_short, house_word, in_bundled }) {
  if (too_short) return `${word} is too short for this game.`;
  if (house_word) return `${word} is ${valid ? "allowed" : "banned"} at this table.`;
  if (in_bundled) return describeBundledWord(word);
  return `${word} is ${valid ? "in" : "not in"} the dictionary.`;
}

/** Under a `table`'s dictionary, or else under `terms`. Starts on `word` if one is given. */
export async function openWords({ table, terms, word }) {
  const path = table?.path ?? "/api";
  let found, twos;

  async function lookUp(wanted) {
    found = await get(`${path}/word`, { ...terms, word: wanted });
    redraw();
  }

  async function listTwos() {
    twos = (await get(`${path}/two-letter-words`, terms)).words;
    redraw();
  }

  async function overrule() {
    await table.send({ type: found.valid ? "ban" : "allow", word: found.word });
    await Promise.all([lookUp(found.word), listTwos()]);
  }

  const foundView = () => [
    h("p", tiles(found.word)),
    note(found.valid ? "good" : "bad", sentence(found)),
    found.definition && h("p", found.definition),
    found.valid && !found.definition && h("p.faint", NO_DEFINITION),
    found.suggestions.length > 0 &&
      h(
        "div.row",
        { role: "group", "aria-label": "Near misses" },
        h("b", "Did you mean"),
        found.suggestions.map((suggestion) =>
          h("button", { onclick: () => lookUp(suggestion) }, suggestion),
        ),
      ),
    h(
      "div.row.even",
      !found.definition &&
        h("a.button", { href: found.link, target: "_blank", rel: "noreferrer" }, "Wiktionary"),
      table?.send &&
        !found.too_short &&
        !me.tournament &&
        h(
          "button",
          { onclick: overrule },
          `${found.valid ? "Ban" : "Allow"} it at ${table.state.tournament ? "every" : "this"} table`,
        ),
    ),
  ];

  const houseWords = (label, words) =>
    words?.length > 0 && h("p.small", h("b", label), words.join(", "));

  if (word) await lookUp(word);
  openSheet("Words", () => [
    form(
      ".beside",
      ({ wanted }) => lookUp(wanted),
      field(
        "Look a word up",
        h("input", {
          name: "wanted",
          required: true,
          autofocus: !word && matchMedia("(hover: hover)").matches,
          autocomplete: "off",
          autocapitalize: "characters",
          autocorrect: "off",
          spellcheck: "false",
        }),
      ),
      h("button.primary", { type: "submit" }, "Look up"),
    ),
    h("div.stack.notices", { "aria-live": "polite" }, found && foundView()),
    h(
      "div.notices",
      houseWords("Allowed: ", table?.state?.allowed),
      houseWords("Banned: ", table?.state?.banned),
    ),
    twos?.length > 0 &&
      h(
        "details",
        { open: !word },
        h("summary", `The ${twos.length} two-letter words`),
        h(
          "ul.twos",
          twos.map((two) => h("li", tiles(two))),
        ),
      ),
  ]);
  await listTwos();
}
