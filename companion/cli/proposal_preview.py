"""Renders proposals in a terminal, using Braille characters as 2 by 4 pixel blocks."""

import shutil
from collections.abc import Iterator
from itertools import batched

import cv2
import numpy as np

from companion.vision.arrays import FloatArray
from companion.vision.custom.enrollment import Proposal
from companion.vision.custom.glyphs import crop_center, extract_glyphs

_GLYPH_WINDOW_PX = 30
"""The side of the central part of a glyph that is rendered."""
_PREVIEW_DOTS = 24
"""The side of a preview, in Braille dots."""
_PREVIEW_COLUMNS = _PREVIEW_DOTS // 2
_DOT_THRESHOLD = 0.5
_BRAILLE_BASE = 0x2800
_BRAILLE_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
"""The code point offset of the dot in each row and column of a Braille character."""


def format_proposals(proposals: list[Proposal]) -> str:
    """Render each glyph above its number and letter, with a ? if it is not confident."""
    glyphs = extract_glyphs(np.array([proposal.example.crop for proposal in proposals]))
    previews = [
        [*_render_braille(glyph), _format_label(number, proposal), ""]
        for number, (proposal, glyph) in enumerate(zip(proposals, glyphs, strict=True), 1)
    ]
    previews_per_row = max(1, (shutil.get_terminal_size().columns - 1) // _PREVIEW_COLUMNS)
    return "\n".join(
        "".join(segment.center(_PREVIEW_COLUMNS) for segment in segments).rstrip()
        for row in batched(previews, previews_per_row, strict=False)
        for segments in zip(*row, strict=True)
    )


def _format_label(number: int, proposal: Proposal) -> str:
    return f"{number}={proposal.example.letter}{'' if proposal.is_confident else '?'}"


def _render_braille(glyph: FloatArray) -> Iterator[str]:
    window = crop_center(glyph, _GLYPH_WINDOW_PX)
    resized = cv2.resize(window, (_PREVIEW_DOTS, _PREVIEW_DOTS), interpolation=cv2.INTER_AREA)
    blocks = (resized > _DOT_THRESHOLD).reshape(_PREVIEW_DOTS // 4, 4, _PREVIEW_COLUMNS, 2)
    for row in np.einsum("rycx,yx->rc", blocks, _BRAILLE_DOT_BITS):
        yield "".join(chr(_BRAILLE_BASE + bits) if bits else " " for bits in row)
