"""Renders shards of labeled training examples. It runs in worker processes, without PyTorch."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from calibration.render import patches
from calibration.render.patches import PATCH_PX, Patch
from calibration.render.pieces import FACE_DOWN
from calibration.render.scene_random import SceneRandom
from calibration.train.detector_targets import make_target_maps
from companion.vision.arrays import FloatArray, IndexArray
from companion.vision.color import compute_log_color, measure_tile_colors
from companion.vision.geometry import make_rotation
from companion.vision.models import (
    BACKGROUND_CLASS,
    CLASSIFIER_LETTERS,
    DETECTOR_STRIDE,
    FACE_DOWN_CLASS,
    FOREIGN_LETTER,
    HOMOGLYPHS,
    UNCLEAR_CLASS,
)
from companion.vision.tiles import TileBoxes

STORED_CROP_PX, STORED_CROP_SPAN = 48, 1.5
"""Larger than the classifier's input, to leave a margin for geometric augmentation."""
_IGNORED_CLASS = -1
_FACE_RADIUS, _LETTER_RADIUS = 0.42, 0.31
"""The half-widths, in tiles, of the squares in which visibility is measured."""
_MIN_CROP_TILE_PX = 7
_RANDOM_NEGATIVE_COUNT = 60
_MAX_NEGATIVES_PER_SOURCE = 4
_MISSED_TILE_PROBABILITY = 0.02

type Example = tuple[FloatArray, ...]
type ExampleGenerator = Callable[[SceneRandom], Iterator[Example]]
"""Yields the examples of one random scene."""


def render_shard(generate: ExampleGenerator, size: int, shard_index: int) -> Example:
    """Return `size` examples as stacked arrays. They depend only on the arguments."""
    cv2.setNumThreads(1)
    rng = SceneRandom(f"{generate.__name__} {shard_index}")
    examples: list[Example] = []
    while len(examples) < size:
        examples += generate(rng)
    return tuple(map(np.stack, zip(*examples[:size], strict=True)))


def generate_detector_examples(rng: SceneRandom) -> Iterator[Example]:
    """Yield (image, target maps)."""
    for patch in islice(patches.render_tile_patches(rng), 2):
        tiles = replace(patch.boxes, scores=patch.measure_visibility(_FACE_RADIUS))[patch.is_tile]
        yield patch.image, make_target_maps(tiles[tiles.scores > 0])


def generate_back_examples(rng: SceneRandom) -> Iterator[Example]:
    """Yield (image, target maps, the backs' log color)."""
    for patch in islice(patches.render_bunch_patches(rng), 2):
        boxes = replace(patch.boxes, scores=patch.measure_visibility(_FACE_RADIUS))
        is_back = np.array([piece.letter == FACE_DOWN for piece in patch.pieces], bool)
        backs = boxes[is_back & (boxes.scores > 0)]
        upper_tiles = boxes[np.array([piece.pose.layer > 0 for piece in patch.pieces], bool)]
        distances = np.linalg.norm(upper_tiles.to_tile_coordinates(boxes.centers), axis=2)
        is_in_heap = np.append(patch.is_tile & (distances < 0.95).any(0), False)
        if len(visible_backs := backs[backs.scores > 0.9]):
            color = np.median(measure_tile_colors(patch.image, visible_backs), 0)
        else:  # Simulate a reference color that comes from a false positive on the surface.
            x, y = rng.randrange(PATCH_PX - 8), rng.randrange(PATCH_PX - 8)
            color = compute_log_color(patch.image[y : y + 8, x : x + 8].reshape(-1, 3))
        targets = make_target_maps(backs, is_in_heap[patch.instance_map])
        yield patch.image, targets, color.astype(np.float32)


def generate_occlusion_examples(rng: SceneRandom) -> Iterator[Example]:
    """Yield (image with its two masks, target maps of occluders and missed tiles, loss weights)."""
    for patch in islice(patches.render_occlusion_patches(rng), 4):
        count = len(patch.boxes)
        min_visibility = rng.uniform(0.45, 0.95)
        is_detected = patch.is_tile & (patch.measure_visibility(_FACE_RADIUS) > min_visibility)
        is_detected &= [not rng.sample_bool(_MISSED_TILE_PROBABILITY) for _ in range(count)]
        detected = TileBoxes(
            patch.boxes.centers + rng.sample_normal(count, 2) * 0.35,
            patch.boxes.axes * (1 + rng.sample_normal(count, 1, 1) * 0.025),
            patch.boxes.scores,
        )[is_detected]
        masks = np.dstack([detected.draw_mask(1, patch.image.shape), patch.is_in_photo])
        is_missed = np.append(patch.is_tile & ~is_detected, False)[patch.instance_map]
        # Only the cells beside a tile decide a verdict.
        weights = (0.15 + 0.85 * detected.draw_mask(3, patch.image.shape)) * patch.is_in_photo
        maps = np.array([patch.is_occluded, is_missed, weights], np.float16)
        yield np.dstack([patch.image, masks]), maps[:, ::DETECTOR_STRIDE, ::DETECTOR_STRIDE]


def generate_classifier_examples(rng: SceneRandom) -> Iterator[Example]:
    """Yield (crop, class index)."""
    render = patches.render_letter_patches if rng.sample_bool(0.3) else patches.render_tile_patches
    for patch in islice(render(rng), 3):
        face_visibility = patch.measure_visibility(_FACE_RADIUS)
        letter_visibility = patch.measure_visibility(_LETTER_RADIUS)
        piece_labels = [
            _choose_label(rng, piece.letter, face_visibility[index], letter_visibility[index])
            for index, piece in enumerate(patch.pieces)
        ]
        negatives = _sample_negatives(rng, patch, face_visibility)
        boxes = patch.boxes + negatives
        labels = np.array(piece_labels + [BACKGROUND_CLASS] * len(negatives), np.int64)
        minor_axis_px = np.linalg.svd(boxes.axes)[1][:, 1]
        is_usable = (labels != _IGNORED_CLASS) & (minor_axis_px > _MIN_CROP_TILE_PX)
        crops = boxes[is_usable].crop(patch.image, STORED_CROP_PX, STORED_CROP_SPAN)
        yield from zip(crops, labels[is_usable], strict=True)


def _choose_label(
    rng: SceneRandom, letter: str | None, face_visibility: float, letter_visibility: float
) -> int:
    """Return the class of an upright piece, or _IGNORED_CLASS if it is ambiguous or subsampled."""
    if letter is None or face_visibility < 0.14:
        return _IGNORED_CLASS
    if letter == FACE_DOWN and letter_visibility > 0.8:
        return FACE_DOWN_CLASS if rng.sample_bool(0.4) else _IGNORED_CLASS
    if letter_visibility < 0.9:
        return UNCLEAR_CLASS if rng.sample_bool(0.4) else _IGNORED_CLASS
    if letter_visibility < 0.97:
        return _IGNORED_CLASS
    letter = letter.translate(HOMOGLYPHS)
    return 4 * CLASSIFIER_LETTERS.index(letter if letter in CLASSIFIER_LETTERS else FOREIGN_LETTER)


def _sample_negatives(rng: SceneRandom, patch: Patch, visibility: FloatArray) -> TileBoxes:
    """Return background boxes: on the surface, beside and between tiles, and on distractors."""
    gray = cv2.cvtColor(patch.image, cv2.COLOR_RGB2GRAY)
    tiles = patch.boxes[patch.is_tile & (visibility > 0)]
    distractors = patch.boxes[~patch.is_tile & (visibility > 0.5)]
    tile_px = float(np.median(tiles.sizes)) if len(tiles) else rng.uniform(14, 45)
    candidates = TileBoxes(
        np.array(
            [(0.5 + rng.sample_point(0.42)) * PATCH_PX for _ in range(_RANDOM_NEGATIVE_COUNT)]
        ),
        make_rotation(rng.sample_normal(_RANDOM_NEGATIVE_COUNT) * 9) * tile_px,
        np.ones(_RANDOM_NEGATIVE_COUNT),
    )
    distances = tiles.measure_distances(candidates.centers)
    candidates = candidates[(distances > 0.9).all(0)]
    crops = candidates.crop(gray, 15, 0.9).astype(np.float32)
    negatives = candidates[_select_hard_negatives(crops)]
    offsets_by_source: list[tuple[TileBoxes, list[tuple[float, float]]]] = [
        (tiles, [(1.05, 0), (0, 1.05), (-1.05, 0), (0, -1.05)] * 2 + [(0.5, 0), (0.5, 0.5)]),
        (distractors, [(0, 0), (0, 0), (0, 0.5), (0, -0.2)]),
    ]
    for source, offsets in offsets_by_source:
        for index in rng.sample(range(len(source)), min(_MAX_NEGATIVES_PER_SOURCE, len(source))):
            box = source[np.array([index])]
            negatives += replace(box, centers=box.map_points(np.array([rng.choice(offsets)]))[:, 0])
    is_off_center = (tiles.measure_distances(negatives.centers) > 0.4).all(0)
    is_inside = (np.abs(negatives.centers - PATCH_PX / 2) < PATCH_PX / 2 + 0.2 * tile_px).all(1)
    return negatives[is_off_center & is_inside]


def _select_hard_negatives(crops: FloatArray) -> IndexArray:
    """Return the index of the one of the (N, 15, 15) `crops` with the most contrast in its center.

    On a high-contrast surface, add the three that most resemble a letter with a blank margin.
    """
    is_margin = np.pad(np.zeros((11, 11), bool), 2, constant_values=True)
    center_contrast = crops[:, ~is_margin].std(1)
    by_resemblance = np.argsort(crops[:, is_margin].std(1) - center_contrast)
    extra_count = 3 if center_contrast.max(initial=0) > 15 else 0
    return np.unique([*np.argsort(-center_contrast)[:1], *by_resemblance[:extra_count]]).astype(int)
