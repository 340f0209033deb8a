import numpy as np
import pytest

from companion.rules.doubts import Uncertainty, UncertaintyKind
from companion.rules.edition import ENGLISH
from companion.vision.layout import assemble_groups, make_layout
from companion.vision.uncertainty import check_letter_counts, is_bridge, rank_letters
from tests.vision.fakes import make_boxes, make_probabilities


def test_implausible_letters_are_not_offered():
    assert rank_letters(np.array([0.3, 0.7, 1e-5]), "ABC") == ("B", "A")


def test_least_confident_excess_letter_is_questioned():
    tiles, classes = make_boxes([(1, 1), (2, 1), (3, 1)]), make_probabilities("JJJ")
    classes.letters[1] *= 0.99
    layout = make_layout(assemble_groups(tiles, classes)[0], tiles, classes, ENGLISH.alphabet)

    expected = Uncertainty(UncertaintyKind.EXCESS_LETTER, (0, 1), ("J",))
    assert list(check_letter_counts(layout, ENGLISH)) == [expected]


@pytest.mark.parametrize(
    ("center", "angle", "expected"),
    [((2, 1), 0, True), ((2, 1), 0.6, False), ((2, 1.5), 0, False), ((3, 1), 0, False)],
)
def test_cell_bridges_only_to_adjacent_aligned_tile(center, angle, expected):
    assert is_bridge(make_boxes([(1, 1)]), make_boxes([center], angle)).tolist() == [expected]
