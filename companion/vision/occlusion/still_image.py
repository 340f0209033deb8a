"""Finds what hides the surface in one image, and scores each vacant cell beside a word."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.arrays import FloatArray
from companion.vision.color import (
    compute_color_distance,
    measure_contrast,
    measure_saturation,
    measure_tile_colors,
    split_color_difference,
    to_log_color,
)
from companion.vision.detection import sample_map
from companion.vision.geometry import make_rotation, project_points
from companion.vision.models import (
    OCCLUSION_BLOCK_PX,
    OCCLUSION_LOG_OFFSET,
    OCCLUSION_TILE_PX,
    Network,
)
from companion.vision.neighbor_search import NeighborCells
from companion.vision.pyramid import ImagePyramid
from companion.vision.rectification import RectifiedImage, resample_around
from companion.vision.scorers import Features, Scorer, compute_logit, compute_sigmoid
from companion.vision.tile_scoring import Candidates
from companion.vision.tiles import TileBoxes, make_lattice
from companion.vision.view import View

_CONTEXT_TILES = 5.5
"""The network sees this far beyond the tiles."""
_CELL_POINTS = make_lattice(5, 0.95)
_NEARBY_POINTS = make_lattice(5, 3.5)
_LINE_DIRECTIONS = make_rotation(np.arange(20) * np.pi / 20)[..., 0]
_LINE_OFFSETS = _LINE_DIRECTIONS[:, None] * np.array([[-4.0], [-2], [2], [4]]) * OCCLUSION_TILE_PX
_VISIBILITY_POINTS = make_lattice(20, 0.96)
_BRIGHTNESS_WEIGHT, _TEXTURE_WEIGHT = 0.4, 0.08
_DISTANT_TILES = 3.5
_PLAIN_COLOR_SPREAD, _DISTINCT_COLOR_ANOMALY = -3.2, 2
_SIMILAR_CELL_RANK = 4
"""An occluder hides a few cells, so a cell's color is compared with its 4th most similar one."""


@dataclass(frozen=True)
class OcclusionMaps:
    """The occlusion network's probabilities. The methods take (..., 2) rectified pixels."""

    occluder: FloatArray
    missed_tile: FloatArray
    colors: FloatArray
    """The image's smoothed log colors at the maps' resolution, and NaN outside the photo."""
    to_input: FloatArray
    """The homography from rectified pixels to the network's input."""

    def sample_occluder(self, points: FloatArray) -> FloatArray:
        return sample_map(self.occluder, project_points(self.to_input, points))

    def sample_missed_tile(self, points: FloatArray) -> FloatArray:
        return sample_map(self.missed_tile, project_points(self.to_input, points))


NO_OCCLUSION = OcclusionMaps(np.zeros((1, 1)), np.zeros((1, 1)), np.zeros((1, 1, 3)), np.eye(3))


def estimate_occlusion(
    pyramid: ImagePyramid, image: RectifiedImage, tiles: TileBoxes, network: Network
) -> OcclusionMaps:
    """Segment what is neither the surface nor one of `tiles`, within _CONTEXT_TILES of them."""
    if not len(tiles):
        return NO_OCCLUSION
    context = resample_around(pyramid, image, tiles, _CONTEXT_TILES, OCCLUSION_TILE_PX)
    to_input, is_in_photo = image.get_homography_to(context), context.draw_photo_mask()
    height, width = is_in_photo.shape
    batch = np.zeros((5, *(side + -side % OCCLUSION_BLOCK_PX for side in (height, width))), "f4")
    log_colors = to_log_color(context.pixels, OCCLUSION_LOG_OFFSET).transpose(2, 0, 1)
    np.multiply(log_colors, is_in_photo, batch[:3, :height, :width])
    batch[3, :height, :width] = tiles.transform(to_input).draw_mask(1, is_in_photo.shape)
    batch[4, :height, :width] = is_in_photo
    occluder, missed_tile = compute_sigmoid(network(batch[None])[0])
    *channels, coverage = (
        cv2.blur(cv2.resize(channel, occluder.shape[::-1], interpolation=cv2.INTER_AREA), (2, 2))
        for channel in batch[[0, 1, 2, 4]]
    )
    colors = np.dstack(channels) / np.where(coverage > 0.3, coverage, np.nan)[..., None]
    return OcclusionMaps(occluder, missed_tile, colors, to_input)


def measure_cell_features(
    view: View, maps: OcclusionMaps, candidates: Candidates, tiles: TileBoxes, cells: NeighborCells
) -> Features:
    """Describe the `cells` beside the grid of `tiles`, for the hidden-cell scorer."""
    image = view.image
    boxes, visible_fraction = _shrink_to_visible_part(image, cells.boxes)
    points, nearby = boxes.map_points(_CELL_POINTS), cells.boxes.map_points(_NEARBY_POINTS)
    occluder, missed_tile = maps.sample_occluder(points), maps.sample_missed_tile(points)
    nearby_occluder = maps.sample_occluder(nearby) * image.is_visible(nearby)

    colors = measure_tile_colors(image.pixels, boxes)
    textures = _TEXTURE_WEIGHT * np.log(measure_contrast(view.gray, boxes) + 0.02)
    distances = np.hypot(
        compute_color_distance(colors[:, None], colors, _BRIGHTNESS_WEIGHT),
        textures[:, None] - textures,
    )
    # The surface continues around a tile and past an occluder, so some distant cell is similar.
    separations = cells.boxes.measure_distances(boxes.centers)
    is_distant = separations >= np.minimum(separations.max(1, keepdims=True), _DISTANT_TILES)
    distant_anomaly = np.log(distances.min(1, initial=9, where=is_distant) + 0.015)
    anomaly = np.log(np.sort(distances)[:, min(_SIMILAR_CELL_RANK, len(boxes) - 1)] + 0.015)
    tile_color = np.median(measure_tile_colors(image.pixels, tiles[:24]), 0)
    to_tile_color = np.log(compute_color_distance(colors, tile_color, _BRIGHTNESS_WEIGHT) + 0.03)
    chroma, brightness = split_color_difference(colors - np.median(colors, 0))
    saturation = measure_saturation(view.gray, boxes)
    discontinuity = _measure_discontinuity(maps, boxes.centers)
    rejected = ~candidates.is_tile
    offsets = cells.boxes.to_tile_coordinates(candidates.boxes.centers[rejected])
    rejected_logits = np.where((np.abs(offsets) < 0.5).all(2), candidates.logits[rejected], -9)
    is_visible = visible_fraction > 0
    occluder_logits = compute_logit(occluder.mean(1))
    return {
        "occluder_logit": occluder_logits,
        # What lies on every side of visible tiles lies under them.
        "median_occluder_logit": np.median(occluder_logits),
        "max_occluder_logit": compute_logit(occluder.max(1)),
        "nearby_occluder_logit": compute_logit(nearby_occluder.mean(1)),
        "missed_tile_logit": compute_logit(missed_tile.mean(1)),
        "min_non_surface_logit": compute_logit(
            np.where(is_visible, np.sort(occluder + missed_tile)[:, 3], 1)
        ),
        "visible_fraction": visible_fraction,
        "is_outside_photo": ~is_visible,
        "color_anomaly": anomaly - np.median(anomaly),
        "distant_color_anomaly": distant_anomaly - np.median(distant_anomaly),
        "discontinuity": discontinuity,
        "excess_discontinuity": discontinuity - np.median(discontinuity),
        "chroma_distance": np.log(chroma + 0.02),
        "brightness_difference": brightness,
        "texture_difference": textures - np.median(textures),
        "color_spread": np.median(anomaly),
        "tile_color_distance": to_tile_color - np.median(to_tile_color),
        "excess_saturation": saturation - np.median(saturation),
        "detector_logit": compute_logit(boxes.scores, 0.001),
        "background_logit": compute_logit(cells.classes.background, 0.001),
        "letter_probability": cells.classes.any_letter,
        "rejected_candidate_logit": rejected_logits.max(1, initial=-9),
    }


def score_hidden_cells(features: Features, scorer: Scorer) -> FloatArray:
    """Return the probability that each cell does not show the surface.

    The scorer discounts a dark occluder, as a pattern can resemble one. A plain surface has no
    pattern, so for a cell of another color there, the scorer may only add to the network's doubt.
    """
    logits, occluder_logits = scorer(features), np.asarray(features["occluder_logit"])
    is_suspect = np.asarray(features["color_anomaly"]) > _DISTINCT_COLOR_ANOMALY
    is_suspect &= features["color_spread"] < _PLAIN_COLOR_SPREAD
    return compute_sigmoid(np.where(is_suspect, np.maximum(logits, occluder_logits), logits))


def _measure_discontinuity(maps: OcclusionMaps, centers: FloatArray) -> FloatArray:
    """Return how far the color at each of `centers` is from continuing along any straight line.

    A mat, or the floor beyond the surface's edge, extends both ways. A card or an arm does not.
    """
    points = project_points(maps.to_input, centers)[:, None, None]
    colors, ends = sample_map(maps.colors, points), sample_map(maps.colors, points + _LINE_OFFSETS)
    distances = np.nan_to_num(compute_color_distance(ends, colors, _BRIGHTNESS_WEIGHT), nan=1)
    return np.asarray(np.log(distances.max(2).min(1) + 0.03))


def _shrink_to_visible_part(
    image: RectifiedImage, boxes: TileBoxes
) -> tuple[TileBoxes, FloatArray]:
    """Return boxes within the photo, and the fraction of each of `boxes` that is in the photo."""
    centers, axes, fractions = boxes.centers.copy(), boxes.axes.copy(), np.ones(len(boxes))
    for index in np.flatnonzero(~image.is_visible(boxes.get_corners()).all(1)):
        [points] = boxes[index : index + 1].map_points(_VISIBILITY_POINTS)
        is_visible = image.is_visible(points)
        fractions[index] = is_visible.mean()
        if is_visible.any():
            centers[index] = points[is_visible].mean(0)
            # A uniform distribution is 3.5 standard deviations wide.
            axes[index] *= 2.8 * _VISIBILITY_POINTS[is_visible].std(0) + 0.01
    return TileBoxes(centers, axes, boxes.scores), fractions
