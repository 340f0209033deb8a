"""Selects the face-down tiles that count, and describes what could make that count wrong."""

from dataclasses import replace

import cv2
import numpy as np

from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.bunch_detection import Bunch, estimate_tile_color
from companion.vision.color import compute_color_distance, measure_tile_colors
from companion.vision.image_quality import measure_foreshortening
from companion.vision.scorers import compute_logit, compute_sigmoid
from companion.vision.tiles import TileBoxes, compute_nearest_distance, make_lattice

ADJACENT_DISTANCE_TILES = 1.6
"""Center to center. A tile this close to a counted tile is adjacent to the bunch."""
_MAX_OVERLAP_FRACTION = 0.3
"""Of a tile's area. Of two boxes that overlap more, only the more probable one is counted."""
_OVERLAP_SEARCH_DISTANCE_TILES = 1.1
"""Center to center. Overlap is computed only for pairs that are closer than this."""
_FACE_UP_DISTANCE_TILES, _VACANT_DISTANCE_TILES = 0.3, 0.75
_SURROUNDING_OFFSETS = make_lattice(3, 3.15)
_CELL_POINTS = make_lattice(5, 0.67)
_MAX_LOGIT = 9


def measure_count_features(
    bunch: Bunch, is_in_area: BoolArray
) -> tuple[TileBoxes, dict[str, float]]:
    """Return the counted tiles among those for which `is_in_area`, and the count's features."""
    image, legible = bunch.view.image, bunch.face_up[bunch.face_up.scores > 0.5]
    is_candidate = compute_nearest_distance(legible, bunch.tiles) > _FACE_UP_DISTANCE_TILES
    indexes = np.flatnonzero(is_candidate & is_in_area)
    indexes = indexes[np.argsort(-bunch.tiles.scores[indexes])]
    candidates, heaps = bunch.tiles[indexes], bunch.heap_probabilities[indexes]
    is_counted = candidates.scores > 0
    overlaps = _measure_overlaps(candidates[is_counted], legible)
    is_counted[is_counted] = overlaps < _MAX_OVERLAP_FRACTION
    counted, probabilities = candidates[is_counted], compute_sigmoid(candidates.scores)
    heap_logits = np.sort(compute_logit(np.append(heaps[is_counted], (0, 0)), 0.001))
    is_adjacent = compute_nearest_distance(counted, bunch.face_up) < ADJACENT_DISTANCE_TILES
    return counted, {
        "log_tile_count": np.log1p(len(counted)),
        "is_empty": float(not len(counted)),
        "log_expected_errors": np.log(np.abs(probabilities - is_counted).sum() + 0.001),
        "min_counted_logit": counted.scores.min(initial=_MAX_LOGIT),
        "max_counted_logit": min(counted.scores.max(initial=0), _MAX_LOGIT),
        "max_rejected_logit": candidates.scores[~is_counted].max(initial=-_MAX_LOGIT),
        "heap_logit": heap_logits[-1],
        "second_heap_logit": heap_logits[-2],
        "max_overlap": overlaps.max(initial=0),
        "min_adjacent_letter_probability": bunch.face_up.scores[is_adjacent].min(initial=1),
        "foreshortening": measure_foreshortening(image, counted) if len(counted) else 1,
        "size_spread": np.ptp(np.log(counted.sizes)) if len(counted) else 0,
        **_measure_surroundings(bunch, counted),
    }


def _measure_surroundings(bunch: Bunch, counted: TileBoxes) -> dict[str, float]:
    """Look for an occluder or a missed tile in the tile-sized cells around `counted`."""
    image, maps = bunch.view.image, bunch.occlusion
    centers = counted.map_points(_SURROUNDING_OFFSETS).reshape(-1, 2)
    axes = counted.axes.repeat(len(_SURROUNDING_OFFSETS), 0)
    cells = TileBoxes(centers, axes, np.ones(len(centers)))
    points = cells.map_points(_CELL_POINTS)
    is_visible = image.is_visible(points)
    occluder, missed_tile = (
        compute_logit((sample(points) * is_visible).mean(1).max(initial=0), 0.001)
        for sample in (maps.sample_occluder, maps.sample_missed_tile)
    )
    known = bunch.counted + bunch.face_up
    vacant = cells[compute_nearest_distance(known, cells) > _VACANT_DISTANCE_TILES]
    distances = np.ones(1)
    if len(vacant):
        colors = measure_tile_colors(image.pixels, replace(vacant, axes=vacant.axes * 0.7))
        distances = compute_color_distance(colors, estimate_tile_color(bunch.view, counted), 0.4)
    return {
        "occluder_logit": float(occluder),
        "missed_tile_logit": float(missed_tile),
        "min_surface_distance": np.log(distances.min() + 0.02),
        "median_surface_distance": np.log(np.median(distances) + 0.02),
    }


def _measure_overlaps(candidates: TileBoxes, face_up: TileBoxes) -> FloatArray:
    """Return the largest fraction of each candidate that an earlier one, or `face_up`, covers."""
    tiles = face_up + candidates
    polygons, tile_areas = tiles.get_corners().astype(np.float32), tiles.sizes**2
    distances = tiles.measure_distances(tiles.centers)
    overlaps = np.zeros(len(tiles))
    for index, earlier in np.argwhere(np.tril(distances < _OVERLAP_SEARCH_DISTANCE_TILES, -1)):
        area, _ = cv2.intersectConvexConvex(polygons[index], polygons[earlier])
        overlaps[index] = max(overlaps[index], area / tile_areas[index])
    return overlaps[len(face_up) :]
