"""Classifies each empty cell beside a word, since one missed tile would split a grid in two."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from companion.rules.grid import Cell, get_neighbors
from companion.vision.arrays import BoolArray
from companion.vision.classification import (
    ClassProbabilities,
    classify_tiles,
    restrict_to_alphabet,
    sum_rotations,
)
from companion.vision.color import measure_contrast
from companion.vision.linking import TileGroup
from companion.vision.models import BACKGROUND_CLASS, Network
from companion.vision.tiles import TileBoxes, compute_nearest_distance, make_lattice
from companion.vision.view import View

_VACANT_DISTANCE = 0.6
"""In tiles. A cell is vacant if no tile's center is closer than this."""
_CELL_PITCH = 1.04
_CENTER_POINTS = np.array([[0, 0], [0.2, 0], [-0.2, 0], [0, 0.2], [0, -0.2]])
_RECENTER_OFFSETS = make_lattice(3, 0.39)
# To save time, the classifier is skipped for a fully visible cell below both of these.
_MIN_DETECTOR_SCORE, _MIN_CONTRAST_RATIO = 0.005, 0.3
_MIN_PROPOSAL_PROBABILITY = 0.1


@dataclass(frozen=True)
class NeighborCells:
    """The empty cells that touch one group."""

    cells: list[Cell]
    boxes: TileBoxes
    classes: ClassProbabilities

    def is_vacant(self, tiles: TileBoxes) -> BoolArray:
        return np.asarray(compute_nearest_distance(tiles, self.boxes) > _VACANT_DISTANCE)


def classify_neighbors(
    view: View, groups: list[TileGroup], tiles: TileBoxes, alphabet: str, classifier: Network
) -> list[NeighborCells]:
    """Return the neighbors of each of `groups` that has two or more tiles, in one batch."""
    if not (groups := [group for group in groups if len(group.cells) > 1]):
        return []
    cells, group_boxes = zip(*(locate_neighbors(group, tiles) for group in groups), strict=True)
    boxes = sum(group_boxes, TileBoxes.empty())
    boxes = replace(boxes, scores=view.sample_tile_map(boxes.map_points(_CENTER_POINTS)).max(1))
    tile_contrast = np.median(measure_contrast(view.gray, tiles))
    is_classified = (
        (boxes.scores > _MIN_DETECTOR_SCORE)
        | (measure_contrast(view.gray, boxes) > _MIN_CONTRAST_RATIO * tile_contrast)
        | ~view.image.is_visible(boxes.get_corners()).min(1)
    )
    softmax = np.tile(np.eye(BACKGROUND_CLASS + 1)[BACKGROUND_CLASS], (len(boxes), 1))
    softmax[is_classified] = classify_tiles(view.image.pixels, boxes[is_classified], classifier)
    classes = restrict_to_alphabet(softmax, alphabet)
    parts = np.split(np.arange(len(boxes)), np.cumsum(list(map(len, cells)))[:-1])
    return [
        NeighborCells(group_cells, boxes[part], classes[part])
        for group_cells, part in zip(cells, parts, strict=True)
    ]


def propose_missed_tiles(
    view: View, neighbors: list[NeighborCells], known: TileBoxes, classifier: Network
) -> TileBoxes:
    """Return a box for each cell of `neighbors` that may show a letter and is not yet `known`.

    A missed tile is only roughly where its neighbors predict, so each box is recentered.
    """
    proposals = TileBoxes.empty()
    for cells in neighbors:
        has_letter = cells.classes.best_letter > _MIN_PROPOSAL_PROBABILITY
        for index in np.flatnonzero(has_letter & cells.is_vacant(known + proposals)):
            shifted = cells.boxes[np.full(len(_RECENTER_OFFSETS), index)]
            shifted = replace(shifted, centers=shifted.map_points(_RECENTER_OFFSETS)[0])
            letters = sum_rotations(classify_tiles(view.image.pixels, shifted, classifier))
            proposals += shifted[letters.max(1).argmax(0, keepdims=True)]
    return proposals


def locate_neighbors(group: TileGroup, tiles: TileBoxes) -> tuple[list[Cell], TileBoxes]:
    """Return the empty cells beside `group`, each with the mean box that its neighbors predict."""
    occupied = set(group.cells.values())
    steps_by_cell = defaultdict(list)
    for index, cell in enumerate(group.cells.values()):
        for neighbor in set(get_neighbors(cell)) - occupied:
            steps_by_cell[neighbor].append((index, neighbor[1] - cell[1], neighbor[0] - cell[0]))
    cells = sorted(steps_by_cell)
    rows = np.array(
        [(index, *step) for index, cell in enumerate(cells) for step in steps_by_cell[cell]]
    )
    cell_indexes, sources = rows[:, 0], group.align_tiles(tiles)[rows[:, 1]]
    centers = sources.centers + (sources.axes @ (rows[:, 2:, None] * _CELL_PITCH))[..., 0]
    weights = (np.arange(len(cells))[:, None] == cell_indexes) / np.bincount(cell_indexes)[:, None]
    axes = np.tensordot(weights, sources.axes, 1)
    return cells, TileBoxes(weights @ centers, axes, np.zeros(len(cells)))
