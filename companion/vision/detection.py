"""Runs the detector, or the back detector, on one image and decodes its output."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision import models
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.color import to_log_color
from companion.vision.geometry import BORDER_GRAY, decode_axes, make_scaling
from companion.vision.models import DETECTOR_BLOCK_PX, DETECTOR_STRIDE, Network
from companion.vision.scorers import compute_sigmoid
from companion.vision.tiles import TileBoxes

MIN_PEAK_SCORE = 0.1
"""Local maxima of the tile map at or below this are not returned."""
MAX_DETECTIONS = 1500
_SUPPRESSION_DISTANCE = 0.55
"""In tiles. Of two detections that are closer, only the one with the higher score is kept."""
_BAND_PIXELS = 900_000
_BAND_OVERLAP_PX = 3 * DETECTOR_BLOCK_PX
_LOGIT_CHANNELS = [models.TILE_CHANNEL, models.HEAP_CHANNEL]


@dataclass(frozen=True)
class DetectorOutput:
    tiles: TileBoxes
    """In the image's pixels, by descending score."""
    tile_map: FloatArray
    """The probability of a tile's center."""
    heap_map: FloatArray | None
    """The probability of a heap. Only the back detector has one."""
    scale: float = 1
    """The factor by which the image was resized for the detector."""


def sample_map(values: FloatArray, points: FloatArray, scale: float = 1) -> FloatArray:
    """Return a network's output map `values` at (..., 2) `points` of its input before `scale`."""
    indexes = np.rint(((points + 0.5) * scale - 0.5) / DETECTOR_STRIDE).astype(int)
    x, y = np.moveaxis(indexes.clip(0, np.array(values.shape[1::-1]) - 1), -1, 0)
    samples: FloatArray = values[y, x]
    return samples


def detect_tiles(image: ImageArray, detector: Network, scale: float = 1) -> DetectorOutput:
    """Detect tiles that are about 10 to 58 pixels wide once `image` is resized by `scale`."""
    resized = image if scale == 1 else cv2.resize(image, None, None, scale, scale)

    def predict_band(band: ImageArray) -> FloatArray:
        return detector(to_log_color(band, models.DETECTOR_LOG_OFFSET).transpose(0, 3, 1, 2))

    return _decode_maps(_run_in_bands(resized, predict_band), scale)


def detect_backs(
    image: ImageArray, tile_color: FloatArray, back_detector: Network, scale: float
) -> DetectorOutput:
    """Detect face-down tiles of `tile_color` that `scale` resizes to BACK_TILE_PX.

    The logits are averaged over two orientations, which rarely share an error.
    """

    def predict_band(band: ImageArray) -> FloatArray:
        batch = (to_log_color(band) - tile_color.astype(np.float32)).transpose(0, 3, 1, 2)
        maps = back_detector(batch).copy()
        maps[:, _LOGIT_CHANNELS] += _reflect(back_detector(_reflect(batch)))[:, _LOGIT_CHANNELS]
        maps[:, _LOGIT_CHANNELS] /= 2
        return maps

    resized = cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA)
    return _decode_maps(_run_in_bands(resized, predict_band), scale)


def _reflect(maps: FloatArray) -> FloatArray:
    """Reflect in the first pixel's antidiagonal, which keeps outputs and inputs aligned."""
    return np.roll(maps.mT[..., ::-1, ::-1], 1, (-2, -1))


def _decode_maps(maps: FloatArray, scale: float) -> DetectorOutput:
    tile_map = compute_sigmoid(maps[models.TILE_CHANNEL])
    is_peak = tile_map >= cv2.dilate(tile_map, np.ones((3, 3), np.uint8))
    y, x = np.nonzero(is_peak & (tile_map > MIN_PEAK_SCORE))
    order = np.argsort(-tile_map[y, x])[:MAX_DETECTIONS]
    y, x = y[order], x[order]
    centers = (np.column_stack([x, y]) + maps[models.OFFSET_CHANNELS, y, x].T) * DETECTOR_STRIDE
    encoded = maps[models.AXES_CHANNELS, y, x].T + np.array([models.MEAN_LOG_SIZE, 0, 0, 0, 0])
    tiles = TileBoxes(centers, decode_axes(encoded), tile_map[y, x])
    distances = tiles.measure_distances(centers)
    is_duplicate = np.triu(distances < _SUPPRESSION_DISTANCE, 1).any(0)
    tiles = tiles[~is_duplicate].transform(make_scaling(1 / scale))
    has_heaps = len(maps) > models.HEAP_CHANNEL
    heap_map = compute_sigmoid(maps[models.HEAP_CHANNEL]) if has_heaps else None
    return DetectorOutput(tiles, tile_map, heap_map, scale)


def _run_in_bands(image: ImageArray, predict: Callable[[ImageArray], FloatArray]) -> FloatArray:
    """Apply `predict` to overlapping horizontal bands of `image`, to bound peak memory."""
    bottom, right = (-side % DETECTOR_BLOCK_PX for side in image.shape[:2])
    padded = cv2.copyMakeBorder(
        image, 0, bottom, 0, right, cv2.BORDER_CONSTANT, value=(BORDER_GRAY,) * 3
    )
    block_count = _BAND_PIXELS // padded.shape[1] // DETECTOR_BLOCK_PX
    row_count = max(block_count * DETECTOR_BLOCK_PX, _BAND_OVERLAP_PX)
    bands = []
    for top in range(0, len(padded), row_count):
        start = max(top - _BAND_OVERLAP_PX, 0)
        maps = predict(padded[None, start : top + row_count + _BAND_OVERLAP_PX])[0]
        bands.append(maps[:, (top - start) // DETECTOR_STRIDE :][:, : row_count // DETECTOR_STRIDE])
    return np.concatenate(bands, 1)
