"""Which weak doubts a verdict asks about, for each kind of fault."""

from dataclasses import replace

import pytest

from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.game import GAMES
from companion.rules.grid import Grid
from companion.rules.reading import NO_TILE, Doubt, DoubtKind, GridReading, Reading
from companion.rules.verdict import compute_verdict
from tests.readings import make_outline, make_photo_reading

PAIRS = GAMES["pairs-in-pears"].with_options(player_count=4)
WORM = GAMES["appletters"]
LONG_WORDS = replace(GAMES["bananagrams"], min_word_length=3)


def doubt_empty_cell(*cell):
    return Doubt(DoubtKind.MISSED_TILE, "Is there a tile?", cell, (NO_TILE,))


def doubt_tile(*cell):
    return Doubt(DoubtKind.LETTER, "Is this really a tile?", cell, ("A", NO_TILE))


def doubt_letter(*cell):
    return Doubt(DoubtKind.LETTER, "Is this an A or an R?", cell, ("A", "R"))


def judge_grid(rows, weak_doubts, *other_grids, **options):
    [grid] = make_photo_reading(rows).grids
    reading = Reading((replace(grid, weak_doubts=tuple(weak_doubts)), *other_grids))
    return compute_verdict(reading, options.pop("dictionary", load_bundled_dictionary()), **options)


@pytest.mark.parametrize(
    ("game", "rows", "doubt", "expected_outcome"),
    [
        pytest.param(PAIRS, "CAT", doubt_empty_cell(1, 0), "unsure", id="missed second word"),
        pytest.param(PAIRS, "CAT", doubt_empty_cell(0, 3), "invalid", id="longer single word"),
        pytest.param(PAIRS, "CAT", doubt_letter(0, 1), "invalid", id="letter of single word"),
        pytest.param(PAIRS, "CAT O.O W.E", doubt_tile(1, 2), "unsure", id="false third word"),
        pytest.param(PAIRS, "CAT O.. W..", doubt_empty_cell(1, 2), "invalid", id="too few pairs"),
        pytest.param(WORM, "CAT .T.", doubt_tile(1, 1), "unsure", id="false branch"),
        pytest.param(WORM, "CATS .T..", doubt_tile(0, 3), "invalid", id="tile away from branch"),
        pytest.param(WORM, "CAT .T.", doubt_empty_cell(2, 1), "invalid", id="longer branch"),
        pytest.param(WORM, "CAT A.O TOP", doubt_tile(1, 0), "unsure", id="false loop"),
        pytest.param(WORM, "CAT", doubt_empty_cell(1, 1), "valid", id="no fault"),
        pytest.param(LONG_WORDS, "AT", doubt_empty_cell(0, -1), "unsure", id="short word's end"),
        pytest.param(LONG_WORDS, "AT", doubt_letter(0, 0), "invalid", id="short word's letter"),
        pytest.param(LONG_WORDS, "CAT .T.", doubt_tile(1, 1), "unsure", id="false short word"),
    ],
)
def test_doubt_is_promoted_only_if_it_explains_fault(game, rows, doubt, expected_outcome):
    verdict = judge_grid(rows, [doubt], game=game)
    assert verdict.outcome == expected_outcome
    assert verdict.doubts == ([(0, doubt)] if expected_outcome == "unsure" else [])


def test_short_word_promotes_doubt_without_dictionary():
    doubt = doubt_empty_cell(0, -1)
    verdict = judge_grid("AT", [doubt], game=LONG_WORDS, dictionary=None)
    assert (verdict.outcome, verdict.doubts) == ("unsure", [(0, doubt)])


def test_missed_tile_that_joins_two_groups_into_pair_is_promoted():
    outlines = {(row, 0): make_outline(row, 4) for row in range(3)}
    other_grid = GridReading(Grid.from_rows(["H", "A", "T"]), outlines)
    doubt = doubt_empty_cell(0, 3)
    verdict = judge_grid("CAT", [doubt], other_grid, game=PAIRS)
    assert (verdict.outcome, verdict.doubts) == ("unsure", [(0, doubt)])


@pytest.mark.parametrize(
    ("held_count", "expected_outcome", "expected_cells"),
    [
        pytest.param(4, "valid", [], id="exact"),
        pytest.param(5, "unsure", [(0, 4)], id="one hidden"),
        pytest.param(11, "valid", [], id="too many to be hidden"),
        pytest.param(3, "unsure", [(0, 3)], id="one surplus"),
        pytest.param(2, "valid", [], id="surplus exceeds doubted tiles"),
    ],
)
def test_tile_count_promotes_doubts_that_explain_it(held_count, expected_outcome, expected_cells):
    doubts = doubt_letter(0, 1), doubt_tile(0, 3), doubt_empty_cell(0, 4)
    verdict = judge_grid("CATS", doubts, held_count=held_count)
    assert verdict.outcome == expected_outcome
    assert [doubt.cell for _, doubt in verdict.doubts] == expected_cells
