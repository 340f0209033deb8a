"""Runs the pipeline on rendered photos, and labels the features that each scorer was given."""

import pickle
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from calibration.render.captures import Capture
from calibration.render.photos import render_bunch_photos, render_photos
from calibration.render.pieces import FACE_DOWN
from calibration.render.scene_random import SceneRandom
from companion.rules.edition import Edition
from companion.vision.arrays import BoolArray, FloatArray, IndexArray
from companion.vision.bunch_scoring import measure_count_features
from companion.vision.classification import find_unsupported_letters, sum_rotations
from companion.vision.geometry import project_points
from companion.vision.models import Models, load_models
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo, find_bunch
from companion.vision.pyramid import ImagePyramid
from companion.vision.scene import SceneAnalysis
from companion.vision.scorers import Features
from companion.vision.tiles import TileBoxes, make_lattice
from companion.vision.uncertainty import MIN_UNCUT_FRACTION

_SCENES_PER_CHUNK, _CAPTURES_PER_SCENE = 25, 2
_MATCH_DISTANCE, _MISMATCH_DISTANCE = 0.3, 0.45
"""In tiles. A box between the two is unlabeled."""
_CELL_POINTS = make_lattice(20, 0.96)
_CROPPED_TILE_WEIGHT = 0.4
"""Players try to frame the whole grid, so the training photos crop a tile too often."""
_CUBE_SCENE_WEIGHT = 0.1
"""Few sets are cubes. The training photos have many, to give the side scorer examples."""
_MISCOUNT_WEIGHT, _MISSED_BUNCH_WEIGHT = 0.5, 0.15
"""The training photos show a heap more often than a table does, and a bare surface less often."""

type Table = dict[str, FloatArray]
"""A column for each feature, and the columns "label" and "weight"."""
type SceneLabeler = Callable[[SceneRandom, Models], Iterator[tuple[str, Table]]]
"""Renders one scene, and yields tables with the names of their scorers."""


def collect_chunk(
    label_scene: SceneLabeler, model_directory: Path, path: Path
) -> list[tuple[str, Table]]:
    """Return the tables for the scenes that `path` seeds, and cache them there."""
    if not path.exists():
        cv2.setNumThreads(1)
        rng, models = SceneRandom(f"scorers {path.stem}"), load_models(model_directory)
        tables = [table for _ in range(_SCENES_PER_CHUNK) for table in label_scene(rng, models)]
        path.with_suffix(".part").write_bytes(pickle.dumps(tables))
        path.with_suffix(".part").replace(path)
    cached: list[tuple[str, Table]] = pickle.loads(path.read_bytes())
    return cached


def label_grid_scene(rng: SceneRandom, models: Models) -> Iterator[tuple[str, Table]]:
    for capture, letters in islice(render_photos(rng), _CAPTURES_PER_SCENE):
        edition = Edition("training", dict.fromkeys(letters, 144))
        if analysis := analyze_photo(Photo.from_array(capture.image), edition, None, models):
            yield from _label_analysis(capture, analysis, edition.alphabet)


def label_bunch_scene(rng: SceneRandom, models: Models) -> Iterator[tuple[str, Table]]:
    for capture, letters in islice(render_bunch_photos(rng), _CAPTURES_PER_SCENE):
        photo = Photo.from_array(capture.image)
        edition = Edition("training", dict.fromkeys(letters, 144))
        analysis = analyze_photo(photo, edition, None, models)
        if not (bunch := find_bunch(ImagePyramid(photo), analysis, models)):
            continue
        is_back = np.array([piece.letter == FACE_DOWN for piece in capture.pieces], bool)
        if len(bunch.tiles):
            centers = project_points(bunch.view.image.to_photo, bunch.tiles.centers)
            yield "back", _make_table(bunch.features, *_label_boxes(capture, is_back, centers))
        counted, features = measure_count_features(bunch, np.ones(len(bunch.tiles), bool))
        is_heaped = any(piece.pose.layer > 0 for piece in capture.pieces)
        is_wrong = np.array([is_heaped or len(counted) != is_back.sum()])
        weights = np.where(is_wrong, _MISCOUNT_WEIGHT if len(counted) else _MISSED_BUNCH_WEIGHT, 1)
        yield "count_error", _make_table(features, is_wrong, ~is_wrong, weights)


def _make_table(
    features: Features,
    is_positive: BoolArray,
    is_negative: BoolArray,
    weight: FloatArray | float = 1,
) -> Table:
    is_labeled = is_positive | is_negative
    return {
        name: np.broadcast_to(values, is_labeled.shape)[is_labeled].astype(np.float32)
        for name, values in {**features, "label": is_positive, "weight": weight}.items()
    }


def _match_pieces(pieces: TileBoxes, points: FloatArray) -> tuple[FloatArray, IndexArray]:
    """Return each point's distance to the nearest of `pieces`, and its index: last for none."""
    offsets = pieces.to_tile_coordinates(points)
    distances = np.vstack([np.abs(offsets).max(2), np.full(len(points), 99)])
    return distances.min(0), distances.argmin(0)


def _label_boxes(
    capture: Capture, is_target: BoolArray, centers: FloatArray
) -> tuple[BoolArray, BoolArray]:
    """Return which `centers` are on a visible piece for which `is_target`, and which are not."""
    distances, indexes = _match_pieces(capture.boxes[is_target], centers)
    visibility = np.append(capture.measure_visibility(0.42)[is_target], 0)[indexes]
    is_true = (distances < _MATCH_DISTANCE) & (visibility > 0.6)
    return is_true, (distances > _MISMATCH_DISTANCE) | (visibility < 0.15)


def _label_analysis(
    capture: Capture, analysis: SceneAnalysis, alphabet: str
) -> Iterator[tuple[str, Table]]:
    candidates, to_photo = analysis.candidates, analysis.view.image.to_photo
    if not len(candidates.boxes):
        return
    tiles = [piece for piece in capture.pieces if piece.letter]

    def match_tiles(boxes: TileBoxes) -> tuple[FloatArray, IndexArray]:
        centers = project_points(to_photo, boxes.centers)
        return _match_pieces(capture.boxes[capture.is_tile], centers)

    centers = project_points(to_photo, candidates.boxes.centers)
    is_tile, is_false = _label_boxes(capture, capture.is_tile, centers)
    has_cubes = any(tile.side_face is not None for tile in tiles)
    weight = _CUBE_SCENE_WEIGHT if has_cubes else 1
    yield "tile", _make_table(candidates.features, is_tile, is_false, weight)

    top, side, pair_features = candidates.pairs
    is_false_letter = is_false & (sum_rotations(candidates.softmax).sum(1) > 0.5)
    is_side = has_cubes & is_tile[top] & is_false_letter[side]
    yield "side", _make_table(pair_features, is_side, is_tile[side])
    shows_sides = np.array([len(set(side[is_side])) >= 2])
    yield "cubes", _make_table(candidates.cube_features, shows_sides, np.array([not has_cubes]))

    known = analysis.tiles + analysis.face_down
    for grid in analysis.grids:
        distances, indexes = match_tiles(grid.layout.tiles)
        if not (is_matched := distances < _MATCH_DISTANCE).any():
            continue
        if grid.layout.orientation.confidence > 0.98 and not find_unsupported_letters(alphabet):
            letters = np.array([tile.letter for tile in tiles])[indexes]
            is_right = letters == list(grid.layout.grid.letters.values())
            table = _make_table(
                grid.scores.letter_features, is_matched & ~is_right, is_matched & is_right
            )
            yield "letter_error", table
        distances, _ = match_tiles(grid.neighbors.boxes)
        is_hidden, is_surface = _label_cells(capture, grid.neighbors.boxes.transform(to_photo))
        is_vacant = grid.neighbors.is_vacant(known)
        is_hidden = is_vacant & (is_hidden | (distances < _MISMATCH_DISTANCE))
        is_surface = is_vacant & is_surface & (distances > 0.8)
        features = grid.scores.cell_features
        visible_fraction = np.asarray(features["visible_fraction"])
        is_cropped = is_hidden & (visible_fraction > 0) & (visible_fraction < MIN_UNCUT_FRACTION)
        weights = np.where(is_cropped, _CROPPED_TILE_WEIGHT, 1)
        yield "hidden_cell", _make_table(features, is_hidden, is_surface, weights)


def _label_cells(capture: Capture, cells: TileBoxes) -> tuple[BoolArray, BoolArray]:
    """Return which `cells` could hide a tile, and which show enough surface to rule one out."""
    size = np.array(capture.image.shape[1::-1])
    points = np.rint(cells.map_points(_CELL_POINTS)).astype(int)
    is_in_photo = ((points >= 0) & (points < size)).all(2)
    x, y = points.clip(0, size - 1).transpose(2, 0, 1)
    photo_fraction = is_in_photo.mean(1)
    surface_fraction = (is_in_photo & ~capture.is_occluded[y, x]).mean(1)
    is_hidden = surface_fraction < np.maximum(0.2 * photo_fraction, 0.01)
    return is_hidden, (surface_fraction > 0.7 * photo_fraction) & (photo_fraction > 0.04)
