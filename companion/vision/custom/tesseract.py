"""Letter classification with Tesseract.

Tesseract recognizes lines of text and is inaccurate on a single character, so each glyph is
rendered between two capitals that Latin, Greek and Cyrillic share. It is also biased toward
common spellings, so each glyph is rendered in three such contexts, whose results are votes.
"""

import unicodedata
from collections.abc import Iterable
from itertools import batched
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.custom.glyphs import crop_tiles, extract_glyphs
from companion.vision.custom.tesseract_program import (
    RecognizedLine,
    recognize_lines,
    require_language,
)
from companion.vision.tiles import TileBoxes


class _Context(NamedTuple):
    prefix: str
    suffix: str
    height_includes_accent: bool


_CONTEXTS = (_Context("H", "E", False), _Context("E", "H", False), _Context("H", "H", True))
_CAP_HEIGHT_PX = 24
_VERTICAL_MARGIN_PX = 12
_LETTER_SPACING_PX = 9
_RIGHT_MARGIN_PX = 14

_UPSAMPLING = 4
"""A glyph is enlarged by this factor before it is measured and sharpened."""
_EXTENT_THRESHOLD = 0.5
"""Glyph values above this define the bounding box."""
_COMPONENT_THRESHOLD = 0.6
"""Glyph values above this form components; it is higher, to separate an accent from its base."""
_MIN_BASE_HEIGHT_RATIO = 0.6
"""The largest component is the base letter if it spans more than this fraction of the height."""
_MIN_ACCENT_HEIGHT_RATIO = 0.12
"""A glyph has an accent if more than this fraction of its height is above the base letter."""
_SHARPENING_MIDPOINT = 0.45
"""The glyph value that becomes mid-gray."""
_SHARPENING_GAIN = 3
"""The contrast multiplier about that value."""
_MIN_GLYPH_HEIGHT_PX = 8
"""A shorter glyph is scaled as if it had this height, before upsampling."""

_SUBSTITUTES = frozendict(
    {"I": "l1|!\\/[]", "O": "0", "S": "5$", "Z": "2", "З": "3", "О": "0", "Ο": "0"}
)
"""Characters that Tesseract may return for a capital, besides its lowercase form."""
_SUBSTITUTE_WEIGHT = 0.7
"""The vote of a substitute or lowercase form, relative to an exact match."""
_ROTATIONAL_SYMMETRIES = (("HINOSXZЖИНОФХΖΗΘΙΝΞΟΦΧ", 2), ("OОΟ", 1))
"""Letters, and the number of quarter turns that leaves them unchanged."""
_LOG_ODDS_PER_VOTE = 3.6
_NO_LETTER_ODDS = 20
"""The odds that a tile shows no letter of the alphabet, relative to a class with no votes."""


class TesseractClassifier:
    """A LetterClassifier for `alphabet` that uses the Tesseract language pack `language`."""

    def __init__(self, language: str, alphabet: str) -> None:
        require_language(language)
        self._language = language
        self._alphabet = alphabet
        self._base_letters = [unicodedata.normalize("NFD", letter)[0] for letter in alphabet]

    def __call__(self, gray: ImageArray, tiles: TileBoxes) -> FloatArray:
        """Return the (N, letters, 4) probability of each letter and rotation for `tiles`."""
        glyphs = [
            _MeasuredGlyph(np.rot90(glyph, turns))
            for glyph in extract_glyphs(crop_tiles(gray, tiles))
            for turns in range(4)
        ]
        images = [_render_line(glyph, context) for glyph in glyphs for context in _CONTEXTS]
        line_groups = batched(recognize_lines(images, self._language), len(_CONTEXTS), strict=True)
        glyph_votes = [
            self._count_votes(lines, has_accent=glyph.has_accent)
            for glyph, lines in zip(glyphs, line_groups, strict=True)
        ]
        votes = np.array(glyph_votes).reshape(len(tiles), 4, -1).transpose(0, 2, 1)
        # A rotated Q can be recognized as O, but only a true O is recognized at every rotation.
        for letters, turns in _ROTATIONAL_SYMMETRIES:
            is_symmetric = np.isin(list(self._alphabet), list(letters))
            votes[:, is_symmetric] = (votes + np.roll(votes, turns, 2))[:, is_symmetric] / 2
        odds = np.exp(_LOG_ODDS_PER_VOTE * votes)
        probabilities: FloatArray = odds / (odds.sum((1, 2), keepdims=True) + _NO_LETTER_ODDS)
        return probabilities

    def _count_votes(self, lines: Iterable[RecognizedLine], *, has_accent: bool) -> FloatArray:
        """Sum the votes of one glyph's `lines` for each letter, weighted by confidence.

        Tesseract often omits an accent, so if `has_accent`, a letter gets its base's votes too.
        """
        votes = np.zeros(len(self._alphabet))
        for text, confidence in lines:
            character = text[1] if len(text) == 3 else ""
            votes += [
                confidence
                * max(_score_match(character, letter), _score_match(character, base) * has_accent)
                for letter, base in zip(self._alphabet, self._base_letters, strict=True)
            ]
        return votes


class _MeasuredGlyph:
    """A glyph at one rotation: upsampled, sharpened, and split into base letter and accent."""

    def __init__(self, glyph: FloatArray) -> None:
        upsampled = cv2.resize(glyph, None, None, _UPSAMPLING, _UPSAMPLING, cv2.INTER_CUBIC)
        extent_mask = (upsampled > _EXTENT_THRESHOLD).astype(np.uint8)
        left, top, width, height = cv2.boundingRect(extent_mask)
        # An extent is (top, height).
        self._full_extent = self._base_extent = top, height
        component_mask = (upsampled > _COMPONENT_THRESHOLD).astype(np.uint8)
        components = cv2.connectedComponentsWithStats(component_mask)[2][1:]
        if len(components):
            largest = max(components, key=lambda component: component[cv2.CC_STAT_AREA])
            if largest[cv2.CC_STAT_HEIGHT] > _MIN_BASE_HEIGHT_RATIO * height:
                self._base_extent = int(largest[cv2.CC_STAT_TOP]), int(largest[cv2.CC_STAT_HEIGHT])
        self.has_accent = self._base_extent[0] - top > _MIN_ACCENT_HEIGHT_RATIO * height
        columns = upsampled[:, left : left + max(width, _UPSAMPLING)]
        self._image = ((columns - _SHARPENING_MIDPOINT) * _SHARPENING_GAIN + 0.5).clip(0, 1)

    def scale_to_cap_height(self, *, include_accent: bool) -> FloatArray:
        """Return the glyph at the height of a line, aligned with the context's capitals."""
        top, height = self._full_extent if include_accent else self._base_extent
        # The width term keeps a dash, which is a rotated I, from being enlarged into a block.
        scale = _CAP_HEIGHT_PX / max(
            height, self._image.shape[1] / 2, _MIN_GLYPH_HEIGHT_PX * _UPSAMPLING
        )
        size = [max(1, round(side * scale)) for side in self._image.shape[::-1]]
        scaled = cv2.resize(self._image, size, interpolation=cv2.INTER_AREA)
        row_padding = _VERTICAL_MARGIN_PX, _CAP_HEIGHT_PX + _VERTICAL_MARGIN_PX
        padded = np.pad(scaled, (row_padding, (0, 0)))
        return padded[round(top * scale) :][: _CAP_HEIGHT_PX + 2 * _VERTICAL_MARGIN_PX]


def _score_match(character: str, letter: str) -> float:
    """Return the vote that the recognized `character` gives to the capital `letter`."""
    if character == letter:
        return 1
    is_substitute = character in [letter.lower(), *_SUBSTITUTES.get(letter, "")]
    return _SUBSTITUTE_WEIGHT if is_substitute else 0


def _render_capital(letter: str) -> FloatArray:
    """Draw `letter`, which is H or E, at the height of a line."""
    stroke_px = _CAP_HEIGHT_PX // 6
    image = np.zeros((_CAP_HEIGHT_PX, 18 if letter == "H" else 16))
    image[:, :stroke_px] = 1
    image[(_CAP_HEIGHT_PX - stroke_px) // 2 : (_CAP_HEIGHT_PX + stroke_px) // 2] = 1
    if letter == "H":
        image[:, -stroke_px:] = 1
    else:
        image[:stroke_px] = image[-stroke_px:] = 1
    return np.pad(image, ((_VERTICAL_MARGIN_PX, _VERTICAL_MARGIN_PX), (0, 0)))


def _render_line(glyph: _MeasuredGlyph, context: _Context) -> ImageArray:
    """Render `glyph` between the capitals of `context`, black on white."""
    letters = (
        _render_capital(context.prefix),
        glyph.scale_to_cap_height(include_accent=context.height_includes_accent),
        _render_capital(context.suffix),
    )
    strokes = np.hstack([np.pad(letter, ((0, 0), (_LETTER_SPACING_PX, 0))) for letter in letters])
    strokes = np.pad(strokes, ((0, 0), (0, _RIGHT_MARGIN_PX)))
    line: ImageArray = (255 - 255 * strokes).astype(np.uint8)
    return line
