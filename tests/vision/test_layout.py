import pytest

from companion.rules.edition import ENGLISH
from companion.vision.layout import assemble_groups, make_layout
from tests.vision.fakes import make_boxes, make_probabilities


@pytest.mark.parametrize(
    ("turns", "expected_rows"),
    [(0, ["CAT"]), (1, ["T", "A", "C"]), (2, ["TAC"]), (3, ["C", "A", "T"])],
)
def test_grid_is_rotated_until_its_letters_are_upright(turns, expected_rows):
    tiles, classes = make_boxes([(1, 1), (2, 1), (3, 1), (7, 7)]), make_probabilities("CATK", turns)

    group, loose = assemble_groups(tiles, classes)
    layout = make_layout(group, tiles, classes, ENGLISH.alphabet)

    assert layout.grid.to_rows() == expected_rows
    assert layout.orientation.confidence > 0.98
    assert list(loose.cells) == [3]
