"""One frame's calibrated evidence about each tile and cell, in a form that frames can share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from companion.vision.arrays import BoolArray, FloatArray, IndexArray
from companion.vision.scene import SceneAnalysis
from companion.vision.scorers import compute_sigmoid
from companion.vision.tiles import TileBoxes, compute_nearest_distance
from companion.vision.uncertainty import MAX_ERROR_PROBABILITY

NO_GRID = -1
"""The grid index of a loose tile, and of a tile whose grid is excluded as evidence."""
MAX_DISPLACEMENT_TILES = 0.3
"""Boxes of two registered frames that are closer than this are the same tile or cell."""
MAX_OVERLAP_DISTANCE_TILES = 0.6
"""Boxes that are closer than this cannot be two different tiles."""


@dataclass(frozen=True)
class Observation:
    """Boxes are in the pixels of `analysis.view`, until `transform` maps them to another view."""

    analysis: SceneAnalysis
    tiles: TileBoxes
    """The face-up tiles. The next four fields have one element for each."""
    grid_indexes: IndexArray
    letters: NDArray[np.str_]
    """Empty for a loose tile, whose orientation is unknown."""
    wrong_letter: FloatArray
    non_tile: FloatArray
    face_down: TileBoxes
    cells: TileBoxes
    """The cells beside the grids. The next two fields have one element for each."""
    cell_grid_indexes: IndexArray
    hidden_cell: FloatArray

    @classmethod
    def from_analysis(cls, analysis: SceneAnalysis) -> Self:
        """Collect the probabilities of `analysis`, which must have at least one grid."""
        tiles, grids = analysis.tiles, analysis.grids
        grid_indexes, letters = np.full(len(tiles), NO_GRID), np.full(len(tiles), "", "U8")
        wrong_letter = 1 - analysis.probabilities.best_letter
        for grid_index, grid in enumerate(grids):
            indexes, layout = grid.layout.group.indexes, grid.layout
            grid_indexes[indexes], letters[indexes] = grid_index, list(layout.grid.letters.values())
            wrong_letter[indexes] = grid.scores.wrong_letter.clip(1 - layout.orientation.confidence)
        wrong_letter[~analysis.view.image.is_visible(tiles.get_corners()).all(1)] = 1
        cell_counts = [len(grid.neighbors.cells) for grid in grids]
        return cls(
            analysis,
            tiles,
            grid_indexes,
            letters,
            wrong_letter,
            non_tile=compute_sigmoid(-analysis.selected.logits),
            face_down=analysis.face_down,
            cells=sum((grid.neighbors.boxes for grid in grids), TileBoxes.empty()),
            cell_grid_indexes=np.repeat(np.arange(len(grids)), cell_counts),
            hidden_cell=np.concatenate([grid.scores.hidden_cell for grid in grids]),
        )

    @property
    def is_in_grid(self) -> BoolArray:
        return np.asarray(self.grid_indexes != NO_GRID)

    @property
    def tile_error(self) -> FloatArray:
        """For each tile, the probability of its likelier error."""
        return np.maximum(self.wrong_letter, self.non_tile)

    @property
    def is_confident(self) -> BoolArray:
        return self.tile_error <= MAX_ERROR_PROBABILITY

    @property
    def is_evidence(self) -> BoolArray:
        """Whether each tile may correct another frame."""
        return self.is_confident & self.is_in_grid

    def transform(self, homography: FloatArray) -> Self:
        return replace(
            self,
            tiles=self.tiles.transform(homography),
            face_down=self.face_down.transform(homography),
            cells=self.cells.transform(homography),
        )

    def select_grids(self, grid_indexes: Iterable[int]) -> Self:
        """Return a copy in which only the grids at `grid_indexes` are evidence."""
        selected = list(grid_indexes)
        is_selected_cell = np.isin(self.cell_grid_indexes, selected)
        return replace(
            self,
            grid_indexes=np.where(np.isin(self.grid_indexes, selected), self.grid_indexes, NO_GRID),
            cells=self.cells[is_selected_cell],
            cell_grid_indexes=self.cell_grid_indexes[is_selected_cell],
            hidden_cell=self.hidden_cell[is_selected_cell],
        )

    def sample_hidden(self, boxes: TileBoxes) -> FloatArray:
        """Return the probability that each of `boxes` does not show the surface, or NaN."""
        indexes, distances = find_nearest(self.cells, boxes)
        hidden = np.where(distances < MAX_DISPLACEMENT_TILES, self.hidden_cell[indexes], np.nan)
        tile_distances = compute_nearest_distance(self.tiles + self.face_down, boxes)
        return np.where(tile_distances <= MAX_OVERLAP_DISTANCE_TILES, 1, hidden)

    def sample_tile_errors(
        self, boxes: TileBoxes, letters: list[str]
    ) -> tuple[FloatArray, FloatArray]:
        """Return the probabilities that each of `boxes` is no tile, and is not its `letters` item.

        Both are 1 at an empty cell beside a grid, and NaN where the frame has no evidence.
        """
        indexes, distances = find_nearest(self.tiles, boxes)
        is_match = (distances < MAX_DISPLACEMENT_TILES) & self.is_in_grid[indexes]
        is_cell = compute_nearest_distance(self.cells, boxes) < MAX_DISPLACEMENT_TILES
        default = np.where(is_cell, 1, np.nan)
        wrong_letter = np.where(self.letters[indexes] == letters, self.wrong_letter[indexes], 1)
        return (
            np.where(is_match, self.non_tile[indexes], default),
            np.where(is_match, wrong_letter, default),
        )

    def vote_on_letters(self, boxes: TileBoxes, letters: list[str]) -> IndexArray:
        """Return 1 where `boxes` confidently show `letters`, -1 for another letter, and else 0."""
        indexes, distances = find_nearest(self.tiles, boxes)
        has_vote = (distances < MAX_DISPLACEMENT_TILES) & self.is_evidence[indexes]
        return np.asarray(np.where(self.letters[indexes] == letters, 1, -1) * has_vote)


def find_nearest(tiles: TileBoxes, queries: TileBoxes) -> tuple[IndexArray, FloatArray]:
    """Return the index in `tiles` nearest to each of `queries`, and its distance in tiles."""
    distances = np.abs(queries.to_tile_coordinates(tiles.centers)).max(2)
    return distances.argmin(1), distances.min(1)
