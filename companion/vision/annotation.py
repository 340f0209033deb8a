"""Draws a verdict on its photo. A symbol or caption line accompanies every color."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.rules.faults import FaultKind
from companion.rules.reading import Outline
from companion.rules.verdict import Mark, Outcome, Verdict
from companion.vision.arrays import FloatArray
from companion.vision.photo import Photo

MIN_LONG_SIDE_PX = 1000
MAX_LONG_SIDE_PX = 2000
MAX_CAPTION_LINES = 8

type Color = tuple[int, int, int]

MARK_COLORS: frozendict[Mark, Color] = frozendict(
    {
        Mark.GOOD: (18, 128, 66),
        Mark.BAD: (204, 28, 40),
        Mark.DOUBTED: (190, 110, 0),
        Mark.UNCHECKED: (66, 96, 150),
    }
)
_MARK_SYMBOLS = frozendict({Mark.BAD: "!", Mark.DOUBTED: "?"})
_CAPTION_MARKS = frozendict(
    {Outcome.VALID: Mark.GOOD, Outcome.INVALID: Mark.BAD, Outcome.UNSURE: Mark.DOUBTED}
)
# Pillow's default font has no Cyrillic or Greek, so each system's bold font is tried first.
_FONT_FILES = ("DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf")


class _MarkedTile(NamedTuple):
    outline: Outline
    letter: str
    mark: Mark

    @property
    def is_highlighted(self) -> bool:
        return self.mark in _MARK_SYMBOLS


def annotate_photo(photo: Photo, verdict: Verdict) -> Image.Image:
    """Return a copy of `photo` with each tile of `verdict` outlined, and a caption below."""
    long_side = max(photo.size)
    scale = min(max(long_side, MIN_LONG_SIDE_PX), MAX_LONG_SIDE_PX) / long_side
    width, height = (max(1, round(side * scale)) for side in photo.size)
    image = Image.fromarray(photo.decode(scale)).resize((width, height), reducing_gap=2)
    draw = ImageDraw.Draw(image, "RGBA")
    tiles = sorted(_collect_tiles(verdict), key=lambda tile: tile.is_highlighted)
    # Badges are drawn last, so that no neighboring outline crosses one.
    for draw_layer in (_draw_outline, _draw_badges):
        for tile in tiles:
            draw_layer(draw, tile, np.array(tile.outline) * image.size)
    return _append_caption(image, verdict)


def _collect_tiles(verdict: Verdict) -> Iterator[_MarkedTile]:
    """Yield the grid tiles, doubted empty cells, loose tiles and face-down tiles of `verdict`."""
    reading = verdict.reading
    for grid_index, grid_reading in enumerate(reading.grids):
        letters, marks = grid_reading.grid.letters, verdict.get_marks(grid_index)
        for cell, outline in grid_reading.outlines.items():
            if cell in letters:
                yield _MarkedTile(outline, letters[cell], marks[cell])
    for grid_index, doubt in verdict.doubts:
        if doubt.outline and doubt.cell not in reading.grids[grid_index].grid.letters:
            yield _MarkedTile(doubt.outline, "", Mark.DOUBTED)
    for tile in reading.loose:
        if tile.outline:
            yield _MarkedTile(tile.outline, tile.letter, Mark.UNCHECKED)
    for outline in reading.face_down:
        yield _MarkedTile(outline, "", Mark.UNCHECKED)


def _compute_mean_side(corners: FloatArray) -> float:
    return float(np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1).mean())


def _draw_outline(draw: ImageDraw.ImageDraw, tile: _MarkedTile, corners: FloatArray) -> None:
    color = MARK_COLORS[tile.mark]
    fill_alpha, relative_width = (70, 0.07) if tile.is_highlighted else (20, 0.04)
    inset_corners = (corners + 0.07 * (corners.mean(axis=0) - corners)).ravel().tolist()
    draw.polygon(inset_corners, fill=(*color, fill_alpha))
    line_width = max(2, round(_compute_mean_side(corners) * relative_width))
    draw.line(inset_corners + inset_corners[:4], fill=color, width=line_width, joint="curve")


def _draw_badges(draw: ImageDraw.ImageDraw, tile: _MarkedTile, corners: FloatArray) -> None:
    """Draw the letter of `tile` in one corner, and its mark's symbol in the opposite corner."""
    radius = max(6.0, _compute_mean_side(corners) * 0.17)
    for text, corner in ((tile.letter, corners[0]), (_MARK_SYMBOLS.get(tile.mark), corners[2])):
        if text:
            x, y = corner + 0.3 * (corners.mean(axis=0) - corner)
            draw.circle((x, y), radius, fill=MARK_COLORS[tile.mark])
            draw.text((x, y), text, "white", _load_font(round(radius * 1.45)), anchor="mm")


def _append_caption(image: Image.Image, verdict: Verdict) -> Image.Image:
    font_size = max(14, image.width // 42)
    lines = _wrap_caption(verdict, column_count=max(20, round(image.width / font_size * 1.5)))
    line_height = round(font_size * 1.4)
    height = image.height + line_height * len(lines) + font_size
    color = MARK_COLORS[_CAPTION_MARKS.get(verdict.outcome, Mark.UNCHECKED)]
    canvas = Image.new("RGB", (image.width, height), color)
    canvas.paste(image)
    draw = ImageDraw.Draw(canvas)
    for line_index, line in enumerate(lines):
        top = image.height + font_size * 0.6 + line_index * line_height
        draw.text((font_size, top), line, "white", _load_font(font_size))
    return canvas


def _wrap_caption(verdict: Verdict, column_count: int) -> list[str]:
    """Return the messages of `verdict` as at most MAX_CAPTION_LINES lines of `column_count`."""
    # A bad word needs no caption line, because its tiles are marked.
    faults = [fault for fault in verdict.faults if fault.kind is not FaultKind.BAD_WORD]
    details = [fault.sentence for fault in faults] + verdict.open_questions
    sentences = [verdict.headline, *(text for text in details if text != verdict.summary)]
    lines = [line for sentence in sentences for line in textwrap.wrap(sentence, column_count)]
    if len(lines) > MAX_CAPTION_LINES:
        lines[MAX_CAPTION_LINES - 1 :] = ["..."]
    return lines


@cache
def _load_font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for font_file in _FONT_FILES:
        with suppress(OSError):
            return ImageFont.truetype(font_file, size)
    return ImageFont.load_default(size)
