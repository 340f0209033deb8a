import numpy as np
import pytest

from companion.errors import InvalidInputError
from companion.rules.edition import parse_edition
from companion.vision.custom.glyphs import CROP_PX
from companion.vision.custom.tile_set import (
    TileExample,
    TileSet,
    decode_crop_png,
    encode_crop_png,
)

EDITION = parse_edition("A2 B2 C2", "small")
CROP = np.random.default_rng(0).integers(0, 256, (CROP_PX, CROP_PX), np.uint8)


def make_tile_set(letters):
    return TileSet("Ours", EDITION, tuple(TileExample(letter, CROP) for letter in letters))


def test_png_round_trip_is_lossless():
    assert np.array_equal(decode_crop_png(encode_crop_png(CROP)), CROP)


@pytest.mark.parametrize(
    "png",
    [
        pytest.param(b"", id="empty"),
        pytest.param(encode_crop_png(CROP)[:200], id="truncated"),
        pytest.param(encode_crop_png(CROP[1:]), id="wrong size"),
        pytest.param(encode_crop_png(np.dstack([CROP] * 3)), id="color"),
    ],
)
def test_invalid_png_is_rejected(png):
    with pytest.raises(InvalidInputError, match="must be a grey PNG, 48 pixels square"):
        decode_crop_png(png)


def test_rotation_is_clockwise():
    rotated = TileExample("A", np.array([[1, 2], [3, 4]])).rotate(1)
    assert (rotated.letter, rotated.crop.tolist()) == ("A", [[3, 1], [4, 2]])


def test_maximum_example_count_is_accepted():
    assert len(make_tile_set("ABC" * 50).examples) == 150


@pytest.mark.parametrize(
    ("letters", "expected_message"),
    [
        ("A", "No tile is named B and C, and each letter needs one."),
        ("ABCD", '"D" is not a tile of the small edition.'),
        pytest.param(
            "ABC" * 50 + "A", "A set is taught with up to 150 tiles, and this is 151.", id="151"
        ),
    ],
)
def test_invalid_examples_are_rejected(letters, expected_message):
    with pytest.raises(InvalidInputError) as error:
        make_tile_set(letters)
    assert str(error.value) == expected_message
