"""Scores what may be wrong in a grid, and lists what must be asked before anyone is ruled out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from companion.rules.doubts import Uncertainty, UncertaintyKind
from companion.rules.edition import Edition
from companion.rules.grid import Cell
from companion.rules.reading import NO_TILE
from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.classification import ClassProbabilities
from companion.vision.color import (
    measure_color_spots,
    measure_contrast,
    measure_saturation,
    measure_shading,
)
from companion.vision.image_quality import ImageQuality, measure_quality
from companion.vision.layout import GridLayout, SelectedTiles
from companion.vision.neighbor_search import NeighborCells
from companion.vision.occlusion.still_image import (
    OcclusionMaps,
    measure_cell_features,
    score_hidden_cells,
)
from companion.vision.scorers import Features, Scorers, compute_logit, compute_sigmoid
from companion.vision.tile_scoring import Candidates
from companion.vision.tiles import TileBoxes, compute_nearest_distance, make_lattice
from companion.vision.view import View

MAX_ERROR_PROBABILITY = 0.15
"""The table is asked about every tile, letter, cell and orientation that is less certain.

It is the one threshold that trades questions against wrong verdicts.
"""
_WRONG_LETTER_ODDS, _HIDDEN_CELL_ODDS = 10, 30
"""How many times as likely each is in, or at the end of, a word that the dictionary rejects."""
_MIN_OBSTACLE_PROBABILITY = 0.9
"""A cell that is less surely hidden, perhaps by a pattern, is asked about without a timeout."""
MAX_QUESTIONS, MAX_QUESTIONS_WITH_DEFECT = 4, 2
"""With more, the table is asked for another photo."""
_LETTER_POINTS = make_lattice(3, 1.05)
_FACE_DOWN_DISTANCE = 0.3
MIN_UNCUT_FRACTION = 0.8
"""The question about a cell of which less is in the photo names the photo's edge."""


@dataclass(frozen=True)
class GridScores:
    """Calibrated error probabilities for one grid, with the features that they come from."""

    quality: ImageQuality
    letter_features: Features
    cell_features: Features
    non_tile: FloatArray
    """For each tile, that it is none."""
    wrong_letter: FloatArray
    hidden_cell: FloatArray
    """For each neighboring cell, that it does not show the surface. 0 if a known tile is there."""

    @property
    def favors_occluder(self) -> BoolArray:
        """Whether an occluder explains each neighboring cell better than a missed tile does."""
        features = self.cell_features
        return np.asarray(features["occluder_logit"] > features["missed_tile_logit"])

    @property
    def is_hidden(self) -> BoolArray:
        """Whether each neighboring cell is so surely hidden that video waits for it to clear."""
        return np.asarray(self.hidden_cell > _MIN_OBSTACLE_PROBABILITY)

    @property
    def is_occluded(self) -> BoolArray:
        """Whether each neighboring cell is hidden by an occluder, and not by the photo's edge."""
        is_visible = np.asarray(self.cell_features["visible_fraction"]) > MIN_UNCUT_FRACTION
        return np.asarray(self.is_hidden & self.favors_occluder & is_visible)


def score_grid(
    view: View,
    maps: OcclusionMaps,
    candidates: Candidates,
    selected: SelectedTiles,
    layout: GridLayout,
    neighbors: NeighborCells,
    scorers: Scorers,
) -> GridScores:
    quality, indexes = measure_quality(view, layout.tiles), layout.group.indexes
    letter_features = measure_letter_features(
        view, maps, layout, selected.classes[indexes], quality
    )
    cell_features = measure_cell_features(view, maps, candidates, layout.tiles, neighbors)
    is_vacant = neighbors.is_vacant(selected.face_up + selected.face_down)
    # The scorer is fitted to the built-in classifier and alphabet, so it may only add doubt.
    wrong_letter = np.maximum(
        compute_sigmoid(scorers.letter_error(letter_features)),
        1 - layout.orientation.letters.max(1),
    )
    return GridScores(
        quality,
        letter_features,
        cell_features,
        non_tile=compute_sigmoid(-selected.logits[indexes]),
        wrong_letter=wrong_letter,
        hidden_cell=score_hidden_cells(cell_features, scorers.hidden_cell) * is_vacant,
    )


def measure_letter_features(
    view: View,
    maps: OcclusionMaps,
    layout: GridLayout,
    classes: ClassProbabilities,
    quality: ImageQuality,
) -> Features:
    """Glare can remove a stroke from an E, and a shadow's edge can add one to an O."""
    *_, second, best = np.sort(layout.orientation.letters).T
    points = layout.tiles.map_points(_LETTER_POINTS)
    log_contrast = np.log(measure_contrast(view.gray, layout.tiles) + 0.01)
    saturation = measure_saturation(view.gray, layout.tiles)
    spots = measure_color_spots(view.image.pixels, layout.tiles)
    return {
        "best_letter_logit": compute_logit(best),
        "second_letter_logit": compute_logit(second),
        "unclear_logit": compute_logit(classes.unclear),
        "log_contrast_ratio": (log_contrast - np.median(log_contrast)).clip(-3, 1),
        "shading": measure_shading(view.gray, layout.tiles).clip(0, 1),
        "excess_saturation": saturation - np.median(saturation),
        "color_spot": (spots - np.median(spots)).clip(0, 0.4),
        "occluder_logit": compute_logit(maps.sample_occluder(points).mean(1), 0.001),
        "visible_fraction": view.image.is_visible(points).mean(1),
        "sharpness": min(quality.sharpness, 0.6),
        "log_tile_px": np.log(min(quality.tile_px * quality.foreshortening, 32)),
        "grid_letter_logit": np.quantile(compute_logit(best), 0.25),
    }


def find_uncertainties(
    layout: GridLayout,
    neighbors: NeighborCells,
    scores: GridScores,
    selected: SelectedTiles,
    mirror_logit: float,
    edition: Edition,
) -> list[Uncertainty]:
    """Return at most one for each cell, or a single POOR_PHOTO in place of many."""
    by_cell: dict[Cell | None, Uncertainty] = {}
    for uncertainty in chain(
        _check_tiles(layout, scores, edition.alphabet, MAX_ERROR_PROBABILITY),
        _check_neighbors(
            layout, neighbors, scores, selected, edition.alphabet, MAX_ERROR_PROBABILITY
        ),
        _check_links(layout, neighbors, selected, edition.alphabet),
        check_letter_counts(layout, edition),
    ):
        by_cell.setdefault(uncertainty.cell, uncertainty)
    wrong_mirroring = float(compute_sigmoid(-np.abs(np.array(mirror_logit))))
    if max(1 - layout.orientation.confidence, wrong_mirroring) > MAX_ERROR_PROBABILITY:
        by_cell[None] = Uncertainty(UncertaintyKind.ORIENTATION)
    max_count = MAX_QUESTIONS_WITH_DEFECT if scores.quality.defects else MAX_QUESTIONS
    if len(by_cell) > max_count or scores.quality.is_unreadable:
        replaced, defects = tuple(by_cell.values()), tuple(scores.quality.defects)
        return [Uncertainty(UncertaintyKind.POOR_PHOTO, replaced=replaced, defects=defects)]
    letter_threshold = MAX_ERROR_PROBABILITY / _WRONG_LETTER_ODDS
    cell_threshold = MAX_ERROR_PROBABILITY / _HIDDEN_CELL_ODDS
    for uncertainty in chain(
        _check_tiles(layout, scores, edition.alphabet, letter_threshold),
        _check_neighbors(layout, neighbors, scores, selected, edition.alphabet, cell_threshold),
    ):
        by_cell.setdefault(uncertainty.cell, replace(uncertainty, is_weak=True))
    return list(by_cell.values())


def find_scene_uncertainties(
    unsupported_letters: list[str], cube_logit: float
) -> list[Uncertainty]:
    """Return what puts every grid of a photo in doubt, and replaces all other questions."""
    if unsupported_letters:
        # The classifier may label a Ś as an S with full confidence.
        return [
            Uncertainty(UncertaintyKind.UNSUPPORTED_LETTERS, choices=tuple(unsupported_letters))
        ]
    return [Uncertainty(UncertaintyKind.TILE_SIDES)] if cube_logit > 0 else []


def rank_letters(probabilities: FloatArray, alphabet: str) -> tuple[str, ...]:
    """Return up to three plausible letters, most likely first."""
    order, minimum = np.argsort(-probabilities)[:3], probabilities.max() / 2000
    return tuple(alphabet[index] for index in order if probabilities[index] >= minimum)


def check_letter_counts(layout: GridLayout, edition: Edition) -> Iterator[Uncertainty]:
    """Yield the least confident tiles of any letter that exceeds its count in `edition`."""
    cells, counts = list(layout.grid.letters), Counter[str]()
    for index in np.argsort(-layout.orientation.letters.max(1)):
        letter = layout.grid.letters[cells[index]]
        counts[letter] += 1
        if counts[letter] > edition.counts[letter]:
            choices = rank_letters(layout.orientation.letters[index], edition.alphabet)
            yield Uncertainty(UncertaintyKind.EXCESS_LETTER, cells[index], choices)


def is_bridge(cells: TileBoxes, other_tiles: TileBoxes) -> BoolArray:
    """Return whether a tile in each of `cells` would join the grid to one of `other_tiles`."""
    positions = np.abs(cells.to_tile_coordinates(other_tiles.centers))
    is_adjacent = np.abs(positions.max(2, initial=0) - 1.05) < 0.25
    is_in_line = positions.min(2, initial=9) < 0.2
    cell_indexes, tile_indexes = np.nonzero(is_adjacent & is_in_line)
    directions = np.linalg.solve(cells.axes[cell_indexes], other_tiles.axes[tile_indexes])[..., 0]
    is_parallel = np.abs(directions).min(1) < 0.2
    return np.isin(np.arange(len(cells)), cell_indexes[is_parallel])


def _check_tiles(
    layout: GridLayout, scores: GridScores, alphabet: str, threshold: float
) -> Iterator[Uncertainty]:
    is_cut_off = np.asarray(scores.letter_features["visible_fraction"]) < 1
    for index, cell in enumerate(layout.grid.letters):
        is_doubtful = scores.non_tile[index] > threshold
        if is_cut_off[index]:
            kind = UncertaintyKind.CUT_OFF_TILE
        elif scores.wrong_letter[index] > threshold:
            kind = UncertaintyKind.AMBIGUOUS_LETTER
        elif is_doubtful:
            kind = UncertaintyKind.DOUBTFUL_TILE
        else:
            continue
        choices = rank_letters(layout.orientation.letters[index], alphabet)
        yield Uncertainty(kind, cell, (*choices, NO_TILE) if is_doubtful else choices)


def _check_neighbors(
    layout: GridLayout,
    neighbors: NeighborCells,
    scores: GridScores,
    selected: SelectedTiles,
    alphabet: str,
    threshold: float,
) -> Iterator[Uncertainty]:
    boxes, classes, tiles = neighbors.boxes, neighbors.classes, selected.face_up
    other_tiles = tiles[~np.isin(np.arange(len(tiles)), layout.group.indexes)]
    is_face_down = compute_nearest_distance(selected.face_down, boxes) < _FACE_DOWN_DISTANCE
    is_gap = is_bridge(boxes, other_tiles) & neighbors.is_vacant(tiles + selected.face_down)
    is_cut_off = np.asarray(scores.cell_features["visible_fraction"]) < MIN_UNCUT_FRACTION
    for index in np.flatnonzero(is_face_down | is_gap | (scores.hidden_cell > threshold)):
        if is_face_down[index]:
            kind = UncertaintyKind.FACE_DOWN_TILE
        elif is_cut_off[index]:
            kind = UncertaintyKind.CUT_OFF_CELL
        elif scores.favors_occluder[index]:
            kind = UncertaintyKind.OCCLUDED_CELL
        else:
            kind = UncertaintyKind.MISSED_TILE
        has_letter = classes.any_letter[index] > 0.05
        letters = rank_letters(classes.letters[index].sum(1), alphabet) if has_letter else ()
        yield Uncertainty(kind, neighbors.cells[index], (NO_TILE, *letters))


def _check_links(
    layout: GridLayout, neighbors: NeighborCells, selected: SelectedTiles, alphabet: str
) -> Iterator[Uncertainty]:
    for tile, cell in sorted(layout.group.ambiguous_links):
        if cell in layout.grid.letters:
            choices = layout.grid.letters[cell], NO_TILE
        else:
            center = neighbors.boxes.centers[neighbors.cells.index(cell)]
            nearest = np.hypot(*(selected.face_up.centers - center).T).argmin()
            choices = NO_TILE, rank_letters(selected.classes.letters[nearest].sum(1), alphabet)[0]
        yield Uncertainty(UncertaintyKind.AMBIGUOUS_LINK, cell, choices, layout.group.cells[tile])
