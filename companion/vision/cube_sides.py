"""Scores the lettered sides of cubes, which from a seat resemble a second row of tiles."""

from typing import NamedTuple

import numpy as np

from companion.vision.arrays import FloatArray, IndexArray
from companion.vision.geometry import compute_jacobians
from companion.vision.rectification import TILE_PX, RectifiedImage
from companion.vision.scorers import Features, Scorer, compute_sigmoid
from companion.vision.tiles import TileBoxes

_MIN_SIDE_LOGIT = -8


class AdjacentPairs(NamedTuple):
    top_indexes: IndexArray
    side_indexes: IndexArray
    features: Features


def find_adjacent_pairs(
    image: RectifiedImage, boxes: TileBoxes, brightness: FloatArray
) -> AdjacentPairs:
    """Return each ordered pair of adjacent `boxes`, as a possible top and its side."""
    positions = np.abs(boxes.to_tile_coordinates(boxes.centers))
    x, y = positions[..., 0], positions[..., 1]
    along, across = np.maximum(x, y), np.minimum(x, y)
    top, side = np.nonzero((along > 0.55) & (along < 1.25) & (across < 0.4))
    steps = boxes.centers[side] - boxes.centers[top]
    directions = steps / np.linalg.norm(steps, axis=1, keepdims=True)

    def measure_length(matrices: FloatArray) -> FloatArray:
        lengths: FloatArray = np.linalg.norm((matrices @ directions[..., None])[..., 0], axis=1)
        return lengths

    log_miss = np.log(1.02 - boxes.scores)
    beyond = (boxes.centers[side] + steps) @ [1, 1j]
    to_next = np.abs(beyond[:, None] - boxes.centers @ [1, 1j]).min(1, initial=np.inf)
    shortening = measure_length(boxes.axes[top].mT) / measure_length(boxes.axes[side].mT)
    # Sides extend towards the camera, which is the direction of the photo's foreshortening.
    to_photo = compute_jacobians(image.to_photo, boxes.centers[top])
    foreshortening = np.linalg.svdvals(to_photo)[:, 0] / measure_length(to_photo)
    features = {
        "darkening": (brightness[top] - brightness[side]).clip(-0.4, 0.4),
        "shortening": np.log(shortening).clip(-0.2, 0.2),
        "closeness": (1 - along[top, side]).clip(-0.1, 0.2),
        "side_log_miss": log_miss[side],
        "top_log_miss": log_miss[top],
        "is_last_in_row": to_next > 0.55 * TILE_PX,
        "foreshortening": np.log(foreshortening).clip(0, 0.4),
    }
    return AdjacentPairs(top, side, features)


def score_sides(pairs: AdjacentPairs, box_count: int, side_scorer: Scorer) -> FloatArray:
    """Return the logit that each box is a side, from the neighbor most likely to be its top."""
    logits = np.full(box_count, float(_MIN_SIDE_LOGIT))
    np.maximum.at(logits, pairs.side_indexes, side_scorer(pairs.features))
    return logits


def measure_cube_features(side_logits: FloatArray, letter_probabilities: FloatArray) -> Features:
    """Summarize `side_logits` over the boxes that show a letter."""
    side_fraction = (
        compute_sigmoid(side_logits) @ letter_probabilities / (letter_probabilities.sum() + 4)
    )
    return {"log_side_fraction": np.log([side_fraction + 0.005])}
