"""Encodes ground-truth boxes as the detectors' expected output maps."""

import numpy as np

from calibration.render.patches import PATCH_PX
from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.geometry import encode_axes
from companion.vision.models import (
    AXES_CHANNELS,
    DETECTOR_STRIDE,
    HEAP_CHANNEL,
    MEAN_LOG_SIZE,
    OFFSET_CHANNELS,
    TILE_CHANNEL,
)
from companion.vision.tiles import TileBoxes

TILE_WEIGHT_CHANNEL, BOX_WEIGHT_CHANNEL = HEAP_CHANNEL + 1, HEAP_CHANNEL + 2
_MAP_SIZE = PATCH_PX // DETECTOR_STRIDE
_ANCHORS = np.indices((_MAP_SIZE, _MAP_SIZE))[::-1].reshape(2, -1).T * float(DETECTOR_STRIDE)
_REFERENCE_TILE_PX = 22


def make_target_maps(tiles: TileBoxes, is_heap: BoolArray | None = None) -> FloatArray:
    """Return the output channels for one patch, followed by two channels of loss weights.

    The score of each of `tiles` is the visible fraction of its face.
    """
    targets = np.zeros((BOX_WEIGHT_CHANNEL + 1, len(_ANCHORS)), np.float16)
    targets[TILE_WEIGHT_CHANNEL] = 1
    if is_heap is not None:
        targets[HEAP_CHANNEL] = is_heap[::DETECTOR_STRIDE, ::DETECTOR_STRIDE].ravel()
    if len(tiles):
        offsets = tiles.to_tile_coordinates(_ANCHORS)
        distances = np.sqrt(offsets[..., 0] ** 2 + offsets[..., 1] ** 2)
        # The anchor nearest to a tile must be positive, even if the tile is small.
        distances -= (distances.min(1, keepdims=True) - 0.12).clip(0, 0.2)
        indexes, distance = distances.argmin(0), distances.min(0)  # one for each anchor
        visibility = tiles.scores[indexes]
        is_visible = visibility > 0.55
        targets[TILE_CHANNEL] = ((0.32 - distance) / 0.18).clip(0, 1) * is_visible
        targets[OFFSET_CHANNELS] = (tiles.centers[indexes] - _ANCHORS).T / DETECTOR_STRIDE
        targets[AXES_CHANNELS] = (encode_axes(tiles.axes) - (MEAN_LOG_SIZE, 0, 0, 0, 0))[indexes].T
        # Large tiles cover more anchors, so each of their anchors has a lower weight.
        size_weights = _REFERENCE_TILE_PX / tiles.sizes[indexes]
        targets[BOX_WEIGHT_CHANNEL] = targets[TILE_CHANNEL] * size_weights
        # Anchors on a partly visible tile are neither positive nor negative.
        is_labeled = is_visible | (distance > 0.35) | (visibility < 0.2)
        weights = np.where(distance < 0.5, size_weights, 1).clip(0.5, 1.5)
        targets[TILE_WEIGHT_CHANNEL] = is_labeled * weights
    return targets.reshape(-1, _MAP_SIZE, _MAP_SIZE)
