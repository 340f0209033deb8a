import numpy as np
import pytest

from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.game import APPLETTERS, BANANAGRAMS, PAIRS_IN_PEARS
from companion.rules.reading import Doubt, DoubtKind, Reading
from companion.rules.verdict import Mark, compute_verdict
from companion.vision.annotation import MARK_COLORS, annotate_photo
from companion.vision.photo import Photo
from tests.readings import make_outline, make_photo_reading

IMAGE_PX = 1000
MISSED_TILE = Doubt(
    DoubtKind.MISSED_TILE, "Is there a tile here?", (0, 3), outline=make_outline(0, 3)
)


def find_marked_cells(image, mark):
    """Return the cells of `image` that have the color of `mark` inside a 10-pixel margin."""
    is_marked = (np.asarray(image)[:IMAGE_PX] == MARK_COLORS[mark]).all(axis=2)
    cells = is_marked.reshape(10, 100, 10, 100)[:, 10:90, :, 10:90].any(axis=(1, 3))
    return {(row - 1, column - 1) for row, column in np.argwhere(cells).tolist()}


@pytest.mark.parametrize(
    ("reading", "game", "mark", "expected_cells"),
    [
        (make_photo_reading("CAT ..I ..Z"), BANANAGRAMS, Mark.BAD, {(0, 2), (1, 2), (2, 2)}),
        (make_photo_reading("CAT ..I ..Z"), BANANAGRAMS, Mark.GOOD, {(0, 0), (0, 1)}),
        (make_photo_reading("CAT", doubts=[MISSED_TILE]), BANANAGRAMS, Mark.DOUBTED, {(0, 3)}),
        (make_photo_reading("CAT", loose="Q"), BANANAGRAMS, Mark.UNCHECKED, {(7, 7)}),
        (make_photo_reading("CATS .R.. .T.."), APPLETTERS, Mark.BAD, {(0, 1)}),
        (make_photo_reading("CAT ..O"), PAIRS_IN_PEARS, Mark.BAD, {(0, 2), (1, 2)}),
    ],
)
def test_marks_are_drawn_on_their_tiles_in_a_copy(reading, game, mark, expected_cells):
    pixels = np.full((IMAGE_PX, IMAGE_PX, 3), 200, np.uint8)
    verdict = compute_verdict(reading, load_bundled_dictionary(), game=game)
    image = annotate_photo(Photo.from_array(pixels), verdict)
    assert find_marked_cells(image, mark) == expected_cells
    assert (pixels == 200).all()


@pytest.mark.parametrize(
    ("shape", "expected_width"), [((3000, 4000), 2000), ((1, 50), 1000), ((50, 1), 20)]
)
def test_caption_is_appended_at_any_photo_size(shape, expected_width):
    photo = Photo.from_array(np.zeros((*shape, 3), np.uint8))
    image = annotate_photo(photo, compute_verdict(Reading(), load_bundled_dictionary()))
    assert image.width == expected_width
    assert image.getpixel((0, image.height - 1)) == MARK_COLORS[Mark.UNCHECKED]
