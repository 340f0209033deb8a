"""Registers two frames by their tiles, and tests whether the tiles moved relative to each other.

No pixels are compared, so camera motion, blur, glare and exposure do not count as a change.
"""

from collections import defaultdict
from itertools import product

import cv2
import numpy as np

from companion.live.motion import MOTION_MARGIN_TILES
from companion.live.observation import (
    MAX_DISPLACEMENT_TILES,
    MAX_OVERLAP_DISTANCE_TILES,
    Observation,
    find_nearest,
)
from companion.rules.grid import Cell, shift_cell
from companion.vision.arrays import FloatArray
from companion.vision.layout import GridLayout
from companion.vision.tiles import TileBoxes, compute_nearest_distance
from companion.vision.uncertainty import MAX_ERROR_PROBABILITY

_MAX_REPLACED_LETTER_ERROR = MAX_ERROR_PROBABILITY / 10
"""Between less certain letters, a difference is taken for a misreading, which fusion resolves."""
_MIN_MATCH_COUNT = 2
_MIN_HOMOGRAPHY_MATCH_COUNT = 8


def register_frames(source: Observation, target: Observation) -> FloatArray | None:
    """Return the homography from the view of `source` to that of `target`.

    It is fitted to the largest grid of `target`. Return None if no grid of `source` matches it.
    """
    target_layout = target.analysis.grids[0].layout
    source_tiles, target_tiles = max(
        (_match_by_letters(grid.layout, target_layout) for grid in source.analysis.grids),
        key=lambda match: len(match[0]),
    )
    if len(source_tiles) < _MIN_MATCH_COUNT:
        return None
    source_points, target_points = (
        tiles.get_corners().reshape(-1, 2) for tiles in (source_tiles, target_tiles)
    )
    if len(source_tiles) >= _MIN_HOMOGRAPHY_MATCH_COUNT:
        homography: FloatArray | None = cv2.findHomography(source_points, target_points)[0]
        return homography
    # Both views are rectified, and a few tiles do not determine the remaining perspective.
    affine = np.linalg.lstsq(np.insert(source_points, 2, 1, axis=1), target_points)[0]
    return np.vstack([affine.T, [0, 0, 1]])


def have_tiles_moved(source: Observation, target: Observation, homography: FloatArray) -> bool:
    """Return whether a tile in or near the largest grid of `target` moved or was replaced.

    `homography` is from `register_frames`. A tile that one frame hides has not moved.
    """
    region, inverse = target.analysis.grids[0].layout.tiles, np.linalg.inv(homography)
    return _contradicts(target, source.transform(homography), region) or _contradicts(
        source, target.transform(inverse), region.transform(inverse)
    )


def is_largest_grid_shared(
    source: Observation, target: Observation, homography: FloatArray
) -> bool:
    """Return whether the largest grids of `source` and `target` have a tile in common."""
    source_tiles, target_tiles = (item.analysis.grids[0].layout.tiles for item in (source, target))
    distances = compute_nearest_distance(source_tiles.transform(homography), target_tiles)
    return bool(distances.min() < MAX_DISPLACEMENT_TILES)


def select_registered_grids(source: Observation, target: Observation) -> Observation | None:
    """Return `source` with only the grids that overlay `target`, or None if there are none.

    Both are in one view. A homography is inaccurate far from the tiles that it was fitted to.
    """
    indexes, distances = find_nearest(target.tiles, source.tiles)
    is_match = (distances < MAX_DISPLACEMENT_TILES) & (source.letters == target.letters[indexes])
    match_counts = np.bincount(source.grid_indexes[is_match & source.is_in_grid])
    grid_indexes = np.flatnonzero(match_counts >= _MIN_MATCH_COUNT).tolist()
    return source.select_grids(grid_indexes) if grid_indexes else None


def _match_by_letters(source: GridLayout, target: GridLayout) -> tuple[TileBoxes, TileBoxes]:
    """Return the corresponding tiles at the cell offset that makes the most letters equal."""
    pairs_by_offset: dict[Cell, list[tuple[int, int]]] = defaultdict(list)
    for (source_index, (source_cell, letter)), (target_index, (target_cell, other)) in product(
        enumerate(source.grid.letters.items()), enumerate(target.grid.letters.items())
    ):
        if letter == other:
            offset = shift_cell(target_cell, source_cell, -1)
            pairs_by_offset[offset].append((source_index, target_index))
    pairs = np.array(max(pairs_by_offset.values(), key=len, default=[]), int).reshape(-1, 2)
    return source.tiles[pairs[:, 0]], target.tiles[pairs[:, 1]]


def _contradicts(frame: Observation, other: Observation, region: TileBoxes) -> bool:
    """Return whether `frame` shows that a confident tile of `other` near `region` is not there.

    Every box is in the view of `frame`.
    """
    is_near = compute_nearest_distance(region, other.tiles) < MOTION_MARGIN_TILES
    is_checked = is_near & other.is_confident
    tiles, letters = other.tiles[is_checked], other.letters[is_checked]
    indexes, distances = find_nearest(frame.tiles, tiles)
    is_replaced = (frame.letters[indexes] != letters) & frame.is_in_grid[indexes] & (letters != "")
    letter_errors = np.maximum(frame.wrong_letter[indexes], other.wrong_letter[is_checked])
    is_replaced &= letter_errors <= _MAX_REPLACED_LETTER_ERROR
    is_changed = (
        frame.is_confident[indexes]
        & (distances <= MAX_OVERLAP_DISTANCE_TILES)
        & (is_replaced | (distances > MAX_DISPLACEMENT_TILES))
    )
    return bool((is_changed | (_estimate_hidden(frame, tiles) <= MAX_ERROR_PROBABILITY)).any())


def _estimate_hidden(frame: Observation, boxes: TileBoxes) -> FloatArray:
    """Extend `frame.sample_hidden` with the occlusion network's maps, away from the grids."""
    maps, corners = frame.analysis.occlusion, boxes.get_corners()
    points = np.concatenate([corners, boxes.centers[:, None]], 1)
    from_maps = (maps.sample_occluder(points) + maps.sample_missed_tile(points)).max(1)
    from_maps[~frame.analysis.view.image.is_visible(corners).all(1)] = 1
    hidden = frame.sample_hidden(boxes)
    return np.where(np.isnan(hidden), from_maps, hidden)
