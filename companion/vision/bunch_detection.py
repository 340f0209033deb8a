"""Detects face-down tiles. They have no letter to confirm them, so they have their own network."""

from dataclasses import dataclass, replace

import numpy as np

from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.classification import classify_with_augmentation
from companion.vision.color import measure_tile_colors
from companion.vision.detection import detect_backs, sample_map
from companion.vision.geometry import UNIT_SQUARE
from companion.vision.models import BACK_TILE_PX, FACE_DOWN_CLASS, Models
from companion.vision.occlusion.still_image import NO_OCCLUSION, OcclusionMaps
from companion.vision.rectification import TILE_PX, is_rectification_final
from companion.vision.scene import SceneAnalysis
from companion.vision.scorers import Features, compute_logit
from companion.vision.tile_scoring import measure_tile_features
from companion.vision.tiles import TileBoxes, make_lattice
from companion.vision.view import View

CERTAIN_LOGIT = 3
"""Only tiles above it set the color and the size that the next pass looks for."""
_MAX_ISOLATION_TILES = 4
_MARGIN_POINTS = 2.2 * UNIT_SQUARE
_FACE_POINTS = make_lattice(3, 0.8)
_BEST_LOGIT_RANGE = 2
# More than a pattern can produce.
SUFFICIENT_EVIDENCE, _SUFFICIENT_DISTINCT_LETTERS = 3.5, 4


@dataclass(frozen=True)
class Bunch:
    view: View
    tiles: TileBoxes
    """Possible face-down tiles, with logits as scores."""
    heap_probabilities: FloatArray
    """The probability that each lies on or under another tile."""
    features: Features
    """The back scorer's inputs."""
    face_up: TileBoxes
    """With the probability of the best letter as scores."""
    occlusion: OcclusionMaps = NO_OCCLUSION

    @property
    def has_clear_margin(self) -> BoolArray:
        """Whether the image includes the surface all around each of `tiles`."""
        return np.asarray(self.view.image.is_visible(self.tiles.map_points(_MARGIN_POINTS)).min(1))

    @property
    def counted(self) -> TileBoxes:
        return self.tiles[self.tiles.scores > 0]

    @property
    def certain(self) -> TileBoxes:
        return self.tiles[self.tiles.scores > CERTAIN_LOGIT]

    @property
    def is_complete(self) -> bool:
        """Whether the counted tiles are square in the view, which crops nothing near them."""
        return not len(self.counted) or is_rectification_final(self.view.image, self.counted)

    @property
    def evidence(self) -> float:
        """Roughly the number of tiles, with an uncertain one counted in part."""
        return float((self.tiles.scores / (2 * CERTAIN_LOGIT)).clip(0, 1).sum())


def detect_bunch(view: View, tile_color: FloatArray, face_up: TileBoxes, models: Models) -> Bunch:
    output = detect_backs(
        view.image.pixels, tile_color, models.back_detector, BACK_TILE_PX / TILE_PX
    )
    softmax = classify_with_augmentation(view.image.pixels, output.tiles, models.classifier)
    assert output.heap_map is not None
    heaps = sample_map(output.heap_map, output.tiles.map_points(_FACE_POINTS), output.scale).mean(1)
    if not len(output.tiles):
        return Bunch(view, output.tiles, heaps, {}, face_up)
    features = measure_back_features(view, output.tiles, softmax, heaps)
    logits = models.scorers.back(features)
    return Bunch(view, replace(output.tiles, scores=logits), heaps, features, face_up)


def measure_back_features(
    view: View, backs: TileBoxes, softmax: FloatArray, heap_probabilities: FloatArray
) -> Features:
    """Add to a tile's features. A bunch lies together, and a pattern lies everywhere."""
    colors = measure_tile_colors(view.image.pixels, backs)
    confident = backs[(backs.scores > 0.5) & (softmax[:, FACE_DOWN_CLASS] > 0.5)]
    distances = backs.measure_distances(confident.centers)
    isolation = distances.min(1, initial=_MAX_ISOLATION_TILES, where=distances > 0.5)
    return measure_tile_features(view, backs, softmax, colors) | {
        "face_down_logit": compute_logit(softmax[:, FACE_DOWN_CLASS], 0.001),
        "tile_detector_logit": compute_logit(view.sample_tile_map(backs.centers), 0.003),
        "heap_logit": compute_logit(heap_probabilities, 0.003),
        "log_isolation": np.log(isolation.clip(1)),
    }


def select_best_pass(passes: list[Bunch]) -> Bunch:
    """Return the last of `passes`, unless it lost a tile: a long row can mislead rectification."""
    *earlier, last = passes
    better = [
        bunch for bunch in earlier if bunch.is_complete and bunch.evidence > last.evidence + 1
    ]
    return max(better, key=lambda bunch: bunch.evidence, default=last)


def select_best_detections(tiles: TileBoxes) -> TileBoxes:
    """Return those of `tiles` whose scores, which are logits, are near the highest."""
    return tiles[tiles.scores > tiles.scores.max(initial=-np.inf) - _BEST_LOGIT_RANGE]


def estimate_tile_color(view: View, tiles: TileBoxes) -> FloatArray:
    color: FloatArray = np.median(measure_tile_colors(view.image.pixels, tiles), 0)
    return color


def is_view_reliable(analysis: SceneAnalysis, bunch: Bunch) -> bool:
    """Return False if the view of `analysis` may have been rectified on a pattern."""
    classes = analysis.probabilities
    letters = set(classes.letters[classes.best_letter > 0.9].sum(2).argmax(1))
    return len(letters) >= _SUFFICIENT_DISTINCT_LETTERS or bunch.evidence > SUFFICIENT_EVIDENCE
