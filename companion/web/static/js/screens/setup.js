// Setting a table up.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { field, form, icon, renderCheckbox, select } from "../parts.js";
import { redraw } from "../shell.js";
import { startCheck } from "./check.js";
import { termsFields } from "./terms-fields.js";

const OPEN_ENDED = "open:";
export const LENGTHS = [
  ["wins_needed:1", "One hand"],
  ...[2, 3, 4, 5, 7, 10].map((wins) => [`wins_needed:${wins}`, `First to ${wins} wins`]),
  ...[3, 5, 7, 9].map((hands) => [`best_of:${hands}`, `Best of ${hands} hands`]),
  [OPEN_ENDED, "Open-ended"],
];

function lengthOf(last) {
  if (!last.players) return "wins_needed:3";
  const length = last.best_of ? `best_of:${last.best_of}` : `wins_needed:${last.wins_needed}`;
  return LENGTHS.some(([value]) => value === length) ? length : OPEN_ENDED;
}

export const wordsIn = (text) => text.split(/[\s,;]+/).filter(Boolean);

export async function setupScreen() {
  const last = await get("/api/last-game");
  const terms = await termsFields(last);
  const seats = (last.players ?? []).map((name) => ({ name, handicap: "" }));
  const house = { allowed: (last.allowed ?? []).join(" "), banned: (last.banned ?? []).join(" ") };
  let allowsWildTiles = Boolean(last.wild_tiles);
  // What was remembered must not be in force unseen.
  const startsOpen = Boolean(
    house.allowed || house.banned || allowsWildTiles || !terms.hasUsualTiles(),
  );
  let length = lengthOf(last);

  const isSolo = () => terms.game().seats[1] === 1;
  const seated = () => seats.slice(0, isSolo() ? 1 : undefined);
  const named = () => seated().filter((seat) => seat.name.trim());
  const bound = (holder, key, attributes) =>
    h("input", {
      value: holder[key],
      autocomplete: "off",
      ...attributes,
      oninput: ({ target }) => ((holder[key] = target.value), redraw()),
    });

  function addSeat() {
    seats.push({ name: "", handicap: "" });
    redraw();
    [...document.querySelectorAll(".seat input")].at(-1).focus();
  }

  function playersField() {
    const [fewest, most] = terms.game().seats;
    while (seats.length < fewest) seats.push({ name: "", handicap: "" });
    const seatView = (seat, n) =>
      h(
        "div.seat.row.unbroken",
        bound(seat, "name", {
          "aria-label": `Player ${n + 1}`,
          placeholder: `Player ${n + 1}`,
          maxlength: 40,
        }),
        seated().length > fewest &&
          h(
            "button.quiet",
            {
              "aria-label": `Remove player ${n + 1}`,
              onclick: () => (seats.splice(n, 1), redraw()),
            },
            icon("bad"),
          ),
      );
    return h(
      "fieldset",
      h("legend", isSolo() ? "Player" : "Players"),
      h(
        "div.stack.tight",
        seated().map(seatView),
        seats.length < most && h("button", { onclick: addSeat }, icon("plus"), "Add a player"),
      ),
    );
  }

  const moreFields = () =>
    h(
      "details",
      { open: startsOpen },
      h("summary", "House words, handicaps and tiles"),
      h(
        "div.stack",
        field("Also allow", bound(house, "allowed", { placeholder: "Words, with spaces between" })),
        field("Ban", bound(house, "banned", { placeholder: "Words, with spaces between" })),
        terms.tilesFields(),
        renderCheckbox("Allow wild or blank tiles", allowsWildTiles, (isChecked) => {
          allowsWildTiles = isChecked;
        }),
        !isSolo() &&
          named().length > 0 &&
          h(
            "fieldset",
            h("legend", "Handicaps", h("span.faint.small", " tiles more, or fewer with a minus")),
            h(
              "div.names",
              named().map((seat) =>
                field(seat.name, bound(seat, "handicap", { type: "number", placeholder: "0" })),
              ),
            ),
          ),
      ),
    );

  async function start() {
    const [rule, number] = (isSolo() ? OPEN_ENDED : length).split(":");
    const handicapped = isSolo() ? [] : named().filter((seat) => Number(seat.handicap));
    const { id } = await post("/api/games", {
      ...terms.values(),
      ...(number && { [rule]: Number(number) }),
      players: named().map((seat) => seat.name),
      allowed: wordsIn(house.allowed),
      banned: wordsIn(house.banned),
      wild_tiles: allowsWildTiles,
      handicaps: Object.fromEntries(handicapped.map((seat) => [seat.name, Number(seat.handicap)])),
    });
    location.hash = `#/table/${id}`;
  }

  const draw = () =>
    form(
      ".card.stack.narrow",
      start,
      h(
        "div.row.apart",
        h("h1", "Who's playing?"),
        h(
          "div.row",
          h("button", { onclick: startCheck }, icon("camera"), "Check a grid"),
          h("a.button", { href: "#/club" }, "Club night"),
        ),
      ),
      playersField(),
      h("div.stack", terms.gameField()),
      h(
        "div.pair",
        !isSolo() && select("Match", length, LENGTHS, (value) => ((length = value), redraw())),
        terms.dictionaryField(),
      ),
      terms.renderDictionaryDetails(),
      moreFields(),
      h("button.primary.big", { type: "submit" }, "Set the table"),
    );

  return { draw, terms: terms.values };
}
