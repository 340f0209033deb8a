"""Serializes the camera's status, its preview overlay and bunch counts."""

import msgspec
import numpy as np

from companion.live.bunch_count import BunchCount
from companion.live.tracker import UNREAD_LETTER
from companion.rules.faults import CheckedWord, check_words
from companion.rules.grid import ACROSS, Word
from companion.rules.reading import GridReading, Outline
from companion.rules.verdict import Mark
from companion.services.camera_config import encode_camera_config
from companion.services.camera_status import BunchStatus, CameraStatus
from companion.services.camera_worker import CameraPreview
from companion.web.views import JsonObject

_OUTLINE_DECIMALS = 4


def serialize_camera_status(status: CameraStatus) -> JsonObject:
    return {
        "name": status.camera_name,
        "phone": status.is_phone,
        "trouble": status.fault_message,
        "practice": status.is_practice,
        "awaited": status.pending_players,
        "heard": dict(status.call_times),
        "status": status.wait_message,
        "bunch": status.bunch
        and _serialize_count(status.bunch)
        | {"following": status.bunch.is_following, "reason": status.bunch.reason},
    }


def serialize_photo_count(count: BunchCount, *, is_recorded: bool) -> JsonObject:
    return _serialize_count(count) | {"set": is_recorded, "outlines": count.outlines}


def serialize_preview(preview: CameraPreview) -> JsonObject:
    reading = preview.reading
    tiles = [(tile.letter, tile.outline) for tile in reading.loose]
    for grid_reading in reading.grids:
        letters = grid_reading.grid.letters
        tiles += [(letter, grid_reading.outlines[cell]) for cell, letter in letters.items()]
    return {
        "tiles": [
            {"letter": letter, "outline": _round_outline(outline)}
            for letter, outline in tiles
            if outline
        ],
        "backs": [_round_outline(outline) for outline in reading.face_down],
        "words": [
            {
                "word": checked.text,
                "mark": _get_word_mark(checked),
                "outline": _round_outline(_get_word_outline(grid_reading, checked.word)),
            }
            for grid_index, grid_reading in enumerate(reading.grids)
            for checked in check_words(grid_reading, grid_index, preview.dictionary, preview.game)
        ],
        "size": preview.frame_size,
        "advice": preview.advice,
        "aim": msgspec.structs.asdict(encode_camera_config(preview.config)),
        "pause": preview.frame_interval_seconds,
    }


def serialize_phone_preview(preview: CameraPreview) -> JsonObject:
    """Return what a phone needs for aiming and pacing: no letters, names or counts."""
    reading = preview.reading
    outlines = [outline for grid in reading.grids for outline in grid.outlines.values()]
    outlines += [*(tile.outline for tile in reading.loose if tile.outline), *reading.face_down]
    if preview.config.mirrored:
        # The phone shows its own video, which has not been flipped.
        outlines = [np.abs(np.subtract(outline, (1, 0))).tolist() for outline in outlines]
    return {
        "outlines": [_round_outline(outline) for outline in outlines],
        "advice": preview.advice[0] if preview.advice else "",
        "pause": preview.frame_interval_seconds,
    }


def _serialize_count(count: BunchCount | BunchStatus) -> JsonObject:
    return {"tiles": count.tile_count, "exact": count.is_exact, "sentence": count.message}


def _get_word_mark(word: CheckedWord) -> Mark:
    if word.is_valid is None or UNREAD_LETTER in word.text:
        return Mark.UNCHECKED
    return Mark.GOOD if word.is_valid else Mark.BAD


def _get_word_outline(grid_reading: GridReading, word: Word) -> Outline:
    first, *_, last = (grid_reading.outlines[cell] for cell in word.cells)
    if word.direction == ACROSS:
        return first[0], last[1], last[2], first[3]
    return first[0], first[1], last[2], last[3]


def _round_outline(outline: Outline) -> list[list[float]]:
    corners: list[list[float]] = np.round(outline, _OUTLINE_DECIMALS).tolist()
    return corners
