"""Decides which boxes are tiles, with a fitted scorer of named features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion.vision import cube_sides
from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.classification import find_unsupported_letters, sum_rotations
from companion.vision.color import (
    measure_contrast,
    measure_margin_texture,
    measure_tile_colors,
    split_color_difference,
)
from companion.vision.geometry import encode_axes
from companion.vision.models import (
    BACKGROUND_CLASS,
    CLASSIFIER_LETTERS,
    FACE_DOWN_CLASS,
    UNCLEAR_CLASS,
)
from companion.vision.scorers import Features, Scorers, compute_logit, compute_sigmoid
from companion.vision.tiles import TileBoxes
from companion.vision.view import View

_RING_LETTERS = [CLASSIFIER_LETTERS.index(letter) for letter in "CGOQ"]
"""Rings in a pattern resemble these."""
_REFERENCE_COUNT = 12
"""The number of boxes that define the tiles' appearance in a photo."""
_CONFIDENT_JOINT_LOGIT, _RECTIFICATION_LOGIT = 8, 1.5
_MIN_TILE_FRACTION, _SUFFICIENT_TILE_COUNT = 0.3, 8
_MAX_TOP_SIDE_LOGIT = -1.5
"""Among cubes, sides are far more common than the side scorer's training photos make them."""
_SAME_TILE_DISTANCE = 0.55


@dataclass(frozen=True)
class Candidates:
    """Boxes with the classifier's output and the scorers' inputs and outputs."""

    boxes: TileBoxes
    softmax: FloatArray
    pairs: cube_sides.AdjacentPairs
    cube_features: Features
    cube_logit: float
    features: Features
    logits: FloatArray
    """That each box is the top of a tile."""

    @cached_property
    def is_tile(self) -> BoolArray:
        """Whether each is probably a tile, and no box at the same position is more probable."""
        is_tile = np.asarray(self.logits > 0)
        boxes, logits = self.boxes[is_tile], self.logits[is_tile]
        is_near = boxes.measure_distances(boxes.centers) < _SAME_TILE_DISTANCE
        is_tile[is_tile] = ~(is_near & (logits > logits[:, None])).any(1)
        return is_tile

    @property
    def guides_rectification(self) -> BoolArray:
        """Whether each is surely a tile, or would be but for a shape that a poor view distorts."""
        is_letter = compute_distinct_letter_probability(self.softmax) > 0.99
        is_clear_letter = is_letter & (self.boxes.scores > 0.5) & (self.cube_logit < 0)
        return np.asarray((self.logits > _RECTIFICATION_LOGIT) | is_clear_letter)


def compute_joint_logit(boxes: TileBoxes, background: FloatArray) -> FloatArray:
    """Combine the detector's scores with the classifier's `background` probabilities."""
    return compute_logit(boxes.scores, 0.003) - compute_logit(background)


def compute_distinct_letter_probability(softmax: FloatArray) -> FloatArray:
    """Return the probability of each box's best letter among those that no pattern resembles."""
    probability: FloatArray = np.delete(sum_rotations(softmax), _RING_LETTERS, 1).max(1)
    return probability


def score_tiles(
    view: View, boxes: TileBoxes, softmax: FloatArray, alphabet: str, scorers: Scorers
) -> Candidates:
    colors = measure_tile_colors(view.image.pixels, boxes)
    pairs = cube_sides.find_adjacent_pairs(view.image, boxes, colors.mean(1))
    side_logits = cube_sides.score_sides(pairs, len(boxes), scorers.side)
    cube_features = cube_sides.measure_cube_features(side_logits, sum_rotations(softmax).sum(1))
    [cube_logit] = scorers.cubes(cube_features).tolist()
    features: Features = {}
    if len(boxes):
        features = measure_tile_features(view, boxes, softmax, colors) | {
            "side_logit": side_logits.clip(-4, 6),
            "cube_evidence": cube_features["log_side_fraction"],
            "has_unsupported_letters": bool(find_unsupported_letters(alphabet)),
        }
    logits = scorers.tile(features) if features else np.zeros(0)
    if cube_logit > 0:
        logits = np.minimum(logits, _MAX_TOP_SIDE_LOGIT - side_logits)
    if features and _shows_other_pieces(boxes, features, logits):
        logits = np.minimum(logits, 0)
    return Candidates(boxes, softmax, pairs, cube_features, cube_logit, features, logits)


def _shows_other_pieces(boxes: TileBoxes, features: Features, logits: FloatArray) -> bool:
    """Return whether the few accepted `boxes` are among many like them that are no tiles.

    Of a keyboard's keys or another game's pieces, a few always resemble a letter.
    """
    is_similar = (boxes.scores > 0.6) & (np.asarray(features["shape_distance"]) < 0.2)
    required_count = min(_MIN_TILE_FRACTION * is_similar.sum(), _SUFFICIENT_TILE_COUNT)
    return bool((logits > 0).sum() < required_count)


def measure_tile_features(
    view: View, boxes: TileBoxes, softmax: FloatArray, colors: FloatArray
) -> dict[str, FloatArray | float]:
    """Describe each box, and compare it with the most confident boxes of the same photo.

    One photo's tiles share a size, a color and a contrast, and a pattern does not.
    """
    letters, detector_logits = sum_rotations(softmax), compute_logit(boxes.scores, 0.003)
    joint_logits = compute_joint_logit(boxes, softmax[:, BACKGROUND_CLASS])
    confidence = compute_sigmoid(joint_logits - _CONFIDENT_JOINT_LOGIT)
    distinctness = compute_distinct_letter_probability(softmax)
    ranks = joint_logits + 4 * distinctness
    references = np.argsort(-ranks)[: min(_REFERENCE_COUNT, (ranks > ranks.max() - 4).sum())]

    def compare_to_references(values: FloatArray) -> FloatArray:
        return np.asarray(values - np.median(values[references], 0))

    shapes = compare_to_references(encode_axes(boxes.axes)[:, :3])
    chroma, brightness = split_color_difference(compare_to_references(colors))
    log_contrast = np.log(measure_contrast(view.gray, boxes) + 0.01)
    positions = np.abs(boxes.to_tile_coordinates(boxes.centers))
    x, y = positions[..., 0], positions[..., 1]
    distances = np.maximum(x, y) + 9 * np.eye(len(boxes))
    is_in_line = (np.abs(distances - 1.05) < 0.2) & (np.minimum(x, y) < 0.25)
    return {
        "detector_logit": detector_logits,
        "background_logit": compute_logit(softmax[:, BACKGROUND_CLASS]),
        "best_letter_logit": compute_logit(letters.max(1), 0.001),
        "ring_probability": letters[:, _RING_LETTERS].sum(1),
        "face_down_probability": softmax[:, FACE_DOWN_CLASS],
        "unclear_probability": softmax[:, UNCLEAR_CLASS],
        "log_size_ratio": shapes[:, 0].clip(-0.6, 0.6),
        "shape_distance": np.linalg.norm(shapes, axis=1).clip(0, 0.6),
        "chroma_distance": chroma.clip(0, 0.5),
        "brightness_difference": brightness.clip(-1.2, 0.6),
        "log_contrast_ratio": compare_to_references(log_contrast).clip(-3, 1),
        "margin_texture": compare_to_references(measure_margin_texture(view.gray, boxes)).clip(
            -1, 1
        ),
        "aligned_neighbor_count": (is_in_line @ confidence).clip(0, 2),
        "nearby_tile_count": np.log1p((distances < 3) @ confidence),
        "overlap": ((0.9 - distances).clip(0) * confidence).max(1),
        "visible_corner_fraction": view.image.is_visible(boxes.get_corners()).mean(1),
        "log_distinct_letter_count": np.log1p(confidence @ distinctness).clip(0, 3),
        "reference_detector_logit": detector_logits[references].mean(),
        "reference_joint_logit": joint_logits[references].mean(),
        "log_confident_fraction": np.log((confidence.sum() + 0.1) / (boxes.scores.sum() + 1)),
    }
