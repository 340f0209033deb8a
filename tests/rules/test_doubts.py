from collections import defaultdict

import pytest

from companion.rules.doubts import ImageDefect, Uncertainty, UncertaintyKind, make_doubt
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid

GRID = Grid.from_rows(["QUIZ", "...O", "...O"])
CUT_OFF = Uncertainty(UncertaintyKind.CUT_OFF_CELL, (0, 4), ("",))


@pytest.mark.parametrize(
    ("uncertainty", "expected"),
    [
        (
            Uncertainty(UncertaintyKind.AMBIGUOUS_LETTER, (0, 0), ("Q", "O", "")),
            "Is tile 1 of QUIZ Q or O?",
        ),
        (CUT_OFF, "The photo's edge cuts the space after QUIZ: is it empty?"),
        (
            Uncertainty(UncertaintyKind.MISSED_TILE, (1, 1), ("",)),
            "Is there a tile in the space beside the U of QUIZ?",
        ),
        (
            Uncertainty(UncertaintyKind.AMBIGUOUS_LINK, (3, 3), ("", "S"), linked_cell=(2, 3)),
            "Does the S beside tile 3 of ZOO join it?",
        ),
        (
            Uncertainty(UncertaintyKind.EXCESS_LETTER, (0, 3), ("Z",)),
            "The set has only 2 of Z: is tile 4 of QUIZ one more?",
        ),
        (
            Uncertainty(UncertaintyKind.POOR_PHOTO, defects=(ImageDefect.DARK,)),
            "Too much is unclear: please take another. Add light.",
        ),
        (
            Uncertainty(UncertaintyKind.POOR_PHOTO, replaced=(CUT_OFF,)),
            "Too much is unclear: please take another. "
            "Leave some table showing all round the grid.",
        ),
    ],
)
def test_uncertainty_is_phrased_as_question(uncertainty, expected):
    assert make_doubt(uncertainty, GRID, defaultdict(tuple), ENGLISH).sentence == expected
