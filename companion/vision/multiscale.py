"""Coarse detection on resized copies of the photo, for tiles of unknown size."""

from dataclasses import dataclass, replace

import numpy as np

from companion.vision.arrays import FloatArray
from companion.vision.classification import classify_tiles
from companion.vision.detection import detect_tiles
from companion.vision.models import BACKGROUND_CLASS, FACE_DOWN_CLASS, UNCLEAR_CLASS, Models
from companion.vision.pyramid import ImagePyramid
from companion.vision.tile_scoring import compute_distinct_letter_probability, compute_joint_logit
from companion.vision.tiles import TileBoxes

# Long sides in pixels. The detector spans a factor of five in size, so adjacent ones overlap.
_COARSE_SIDE, _DEFAULT_SIDE = 208, 640
_FINE_SIDES = (1600, 4000)
_BACK_SIDES = (320, 640, 1280)
_SAMPLE_SIZE, _BACK_SAMPLE_SIZE = 8, 128
_CLASSIFIER_TILE_PX = 24
_MIN_SEARCH_TILE_PX, _SEARCH_TILE_PX = 12, 16
_MIN_SCORE, _SAMPLED_SCORE = 0.3, 0.5
_MIN_TILE_COUNT, _SUFFICIENT_TILE_COUNT = 0.5, 2.5
_LETTER_WEIGHT = 30
"""The number of tiles that one distinct letter outweighs: a fine pattern resembles many backs."""
_MAX_SIZE_RATIO = 2.5
"""A detection this many times smaller than the letters is a pattern, or is found after warping."""


@dataclass(frozen=True)
class CoarseDetections:
    tiles: TileBoxes
    """In photo pixels."""
    scale: float
    """Of the searched image, relative to the photo."""
    tile_count: float = 0
    """The expected number of real tiles."""
    letter_count: float = 0
    """The expected number of distinct letters."""


def detect_multiscale(pyramid: ImagePyramid, models: Models) -> CoarseDetections | None:
    """Return the best scale's detections. The slow fine scales run only if the rest find few."""
    long_side = max(pyramid.size)
    results = [_detect_and_sample(pyramid, _COARSE_SIDE / long_side, models)]
    while scale := _get_next_scale(results[-1], _DEFAULT_SIDE / long_side):
        results.append(_detect_and_sample(pyramid, scale, models))
    searched_side = _DEFAULT_SIDE
    for side in _FINE_SIDES:
        tile_count = max(result.tile_count for result in results)
        if tile_count >= _SUFFICIENT_TILE_COUNT or searched_side >= long_side:
            break
        searched_side = min(side, long_side)
        results.append(_detect_and_sample(pyramid, searched_side / long_side, models))
    best = max(results, key=lambda result: result.tile_count + _LETTER_WEIGHT * result.letter_count)
    return best if best.tile_count > _MIN_TILE_COUNT else None


def detect_backs_multiscale(pyramid: ImagePyramid, models: Models) -> list[TileBoxes]:
    """Return each scale's possible face-down tiles in photo pixels, the most probable scale first.

    The scores are logits. In a tight block, the detector finds few tiles and gives them low scores.
    """
    results = []
    for side in _BACK_SIDES:
        tiles = _detect_at_scale(pyramid, side / max(pyramid.size), models)[:_BACK_SAMPLE_SIZE]
        if len(tiles):
            face_down = _classify_in_photo(pyramid, tiles, models)[:, FACE_DOWN_CLASS]
            results.append(replace(tiles, scores=compute_joint_logit(tiles, 1 - face_down)))
    return sorted(results, key=lambda tiles: -tiles.scores.max())


def _get_next_scale(last: CoarseDetections, max_scale: float) -> float | None:
    """Return the scale that suits the smallest tiles of `last`, or None if `last` suffices."""
    if last.scale >= max_scale:
        return None
    # Tiles that are too small get low scores, and their size is overestimated.
    if last.letter_count < max(_SUFFICIENT_TILE_COUNT, len(last.tiles) / 3):
        return max_scale
    short_side = float(np.quantile(np.linalg.svdvals(last.tiles.axes)[:, 1], 0.1))
    if short_side * last.scale >= _MIN_SEARCH_TILE_PX:
        return None
    return min(_SEARCH_TILE_PX / short_side, max_scale)


def _detect_at_scale(pyramid: ImagePyramid, scale: float, models: Models) -> TileBoxes:
    image, from_photo = pyramid.resize(scale)
    return detect_tiles(image, models.detector).tiles.transform(np.linalg.inv(from_photo))


def _classify_in_photo(pyramid: ImagePyramid, tiles: TileBoxes, models: Models) -> FloatArray:
    image, from_photo = pyramid.get_level(_CLASSIFIER_TILE_PX / float(np.median(tiles.sizes)))
    return classify_tiles(image, tiles.transform(from_photo), models.classifier)


def _detect_and_sample(pyramid: ImagePyramid, scale: float, models: Models) -> CoarseDetections:
    tiles = _detect_at_scale(pyramid, scale, models)
    tiles = tiles[tiles.scores > _MIN_SCORE]
    if not len(likely := tiles[tiles.scores > _SAMPLED_SCORE]):
        return CoarseDetections(tiles, scale)
    sample = likely[np.linspace(0, len(likely) - 1, min(len(likely), _SAMPLE_SIZE)).astype(int)]
    softmax = _classify_in_photo(pyramid, sample, models)
    if (is_letter := compute_distinct_letter_probability(softmax) > 0.9).any():
        tiles = tiles[tiles.sizes > np.median(sample.sizes[is_letter]) / _MAX_SIZE_RATIO]
    total_score = likely.scores.sum()
    is_tile = 1 - softmax[:, BACKGROUND_CLASS] - softmax[:, UNCLEAR_CLASS] / 2
    tile_count = float(total_score * is_tile.mean())
    return CoarseDetections(tiles, scale, tile_count, float(total_score * is_letter.mean()))
