"""A custom tile set: at least one upright, labeled crop of each letter of an edition.

It holds pixels and no derived features, so it stays valid when the models or matching change.
"""

from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.text import format_list, truncate_text
from companion.vision.arrays import ImageArray
from companion.vision.classification import LetterClassifier
from companion.vision.custom.glyphs import CROP_PX
from companion.vision.custom.template import TemplateClassifier

MAX_EXAMPLES = 150
INVALID_CROP_MESSAGE = f"An example must be a grey PNG, {CROP_PX} pixels square."


@dataclass(frozen=True, eq=False)
class TileExample:
    letter: str
    crop: ImageArray
    """As returned by `glyphs.crop_tiles`."""

    def rotate(self, turns: int) -> TileExample:
        """Return a copy whose crop is rotated by `turns` quarter turns clockwise."""
        return TileExample(self.letter, np.rot90(self.crop, -turns))


@dataclass(frozen=True, eq=False)
class TileSet:
    name: str
    edition: Edition
    examples: tuple[TileExample, ...]

    def __post_init__(self) -> None:
        validate_example_count(len(self.examples))
        letters = [example.letter for example in self.examples]
        for letter in letters:
            validate_letter(letter, self.edition)
        # A letter without an example would be classified as the nearest letter that has one.
        if missing_letters := [letter for letter in self.edition.alphabet if letter not in letters]:
            raise InvalidInputError(
                f"No tile is named {format_list(missing_letters)}, and each letter needs one."
            )

    @cached_property
    def classifier(self) -> LetterClassifier:
        crops = np.array([example.crop for example in self.examples])
        letters = "".join(example.letter for example in self.examples)
        return TemplateClassifier(crops, letters, self.edition.alphabet)


def validate_example_count(count: int) -> None:
    if count > MAX_EXAMPLES:
        raise InvalidInputError(
            f"A set is taught with up to {MAX_EXAMPLES} tiles, and this is {count}."
        )


def validate_letter(letter: str, edition: Edition) -> None:
    if letter not in edition.counts:
        raise InvalidInputError(
            f'"{truncate_text(letter)}" is not a tile of the {edition.name} edition.'
        )


def encode_crop_png(crop: ImageArray) -> bytes:
    buffer = BytesIO()
    Image.fromarray(crop).save(buffer, "PNG")
    return buffer.getvalue()


def decode_crop_png(png: bytes) -> ImageArray:
    """Decode `png`, which must be 8-bit grayscale and CROP_PX pixels square."""
    try:
        image = Image.open(BytesIO(png), formats=["PNG"])
        if (image.mode, image.size) != ("L", (CROP_PX, CROP_PX)):
            raise InvalidInputError(INVALID_CROP_MESSAGE)
        return np.asarray(image)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InvalidInputError(INVALID_CROP_MESSAGE) from error
