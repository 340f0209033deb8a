// Before a hand, after one, and at the end of the match.

import { h } from "../dom.js";
import { count, keyHint, keyed, minutes, note, tiles } from "../parts.js";
import { wording } from "../wording.js";

const LONGEST_ROW = 14;

export function nameInTiles(name, classes = "") {
  const words = name.split(" ");
  const letters = Math.min(Math.max(...words.map((word) => word.length)), LONGEST_ROW);
  return h(`p.hero.name${classes}`, { style: `--letters: ${letters}` }, words.map(tiles));
}

function dealView({ deal, game, win }) {
  const shares = Object.values(deal);
  const pairs = game.pairs_to_win && `First to ${game.pairs_to_win} pairs wins.`;
  const each =
    new Set(shares).size === 1
      ? `Take ${count(shares[0], "tile")}${shares.length > 1 ? " each" : ""}.`
      : `Take: ${Object.entries(deal)
          .map(([player, share]) => `${player} ${share}`)
          .join(", ")}.`;
  return h(win ? "p.faint" : "p.lead", each, pairs && ` ${pairs}`);
}

function howWon({ kind, seconds }) {
  const ways = { last_standing: "as the last player standing", award: "by the table's award" };
  return ways[kind] ?? `in ${minutes(seconds)}`;
}

function bestsView({ fastest, fewest_words }) {
  return (
    fastest !== null &&
    h(
      "p.row.centred",
      h("span.pill", `Best time ${minutes(fastest)}`),
      fewest_words && h("span.pill", `Fewest words ${fewest_words}`),
    )
  );
}

function headline(state) {
  const { champion, win, deal, game, out } = state;
  if (champion)
    return [
      h("p.eyebrow", state.tournament ? "Winner" : "Champion"),
      nameInTiles(champion, ".golden"),
      h("h2.lead", `${champion} wins the match.`),
    ];
  if (win)
    return [
      h("p.eyebrow", `Hand ${state.hand}`),
      nameInTiles(win.player),
      h("h2.lead", `${win.player} wins the hand ${howWon(win)}.`),
    ];
  if (out.length) return note("bad", `${wording(game).rotten}: nobody wins this hand.`);
  const shares = [...new Set(Object.values(deal))];
  return [
    h("p.eyebrow", "Tiles face down, and mixed"),
    shares.length === 1 && h("p.hero", tiles(shares[0])),
  ];
}

export function betweenHands(table) {
  const { state } = table;
  const [type, label] = state.champion
    ? ["rematch", "Rematch"]
    : ["split", wording(state.game).start];
  return h(
    "section.card.stage.stack",
    { "data-key": state.phase },
    headline(state),
    state.bests && bestsView(state.bests),
    !state.champion && dealView(state),
    state.champion && state.tournament
      ? h("p.faint", "This table has finished its round.")
      : h(
          "button.primary.big",
          keyed(label[0], { onclick: () => table.send({ type }) }),
          label,
          keyHint(label[0]),
        ),
  );
}
