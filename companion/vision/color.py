"""Color and texture measurements of tiles.

Colors are logarithms of red, green and blue, in which a shadow only adds a constant.
"""

import cv2
import numpy as np

from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.tiles import TileBoxes

LOG_COLOR_OFFSET, LOG_COLOR_UNIT = 8, 128
"""A log color is log((level + offset) / unit). The offset limits the noise of dark pixels."""
_SATURATED_LEVEL = 250
_MARGIN_MASK = np.pad(np.zeros((16, 16), bool), 4, constant_values=True)


def to_log_color(image: ImageArray, offset: int = LOG_COLOR_OFFSET) -> FloatArray:
    table = np.log((np.arange(256, dtype=np.float32) + offset) / LOG_COLOR_UNIT)
    return cv2.LUT(image.reshape(len(image), -1), table).reshape(image.shape)


def compute_log_color(pixels: ImageArray) -> FloatArray:
    """Return the median log color of (..., pixel count, 3) `pixels`."""
    color: FloatArray = np.log((np.median(pixels, -2) + LOG_COLOR_OFFSET) / LOG_COLOR_UNIT)
    return color


def measure_tile_colors(image: ImageArray, tiles: TileBoxes) -> FloatArray:
    """Return (N, 3) face colors. Most samples are near the edge, as a bold W fills the center."""
    return compute_log_color(tiles.crop(image, 6, 0.9).reshape(-1, 36, 3))


def measure_contrast(gray: ImageArray, tiles: TileBoxes) -> FloatArray:
    """Return the standard deviation of log brightness in the center of each tile."""
    contrast: FloatArray = np.log(tiles.crop(gray, 12, 0.6) + 8.0).std((1, 2))
    return contrast


def measure_saturation(gray: ImageArray, tiles: TileBoxes) -> FloatArray:
    """Return the fraction of each tile that is burnt out."""
    fractions: FloatArray = (tiles.crop(gray, 6, 0.8) >= _SATURATED_LEVEL).mean((1, 2))
    return fractions


def measure_color_spots(image: ImageArray, tiles: TileBoxes) -> FloatArray:
    """Return the largest difference in hue, which ink and shadow lack, within each tile."""
    red, green, blue = np.moveaxis(np.log(tiles.crop(image, 12, 0.8) + np.float32(60)), 3, 0)
    chroma = (red - green) + 1j * (blue - green)
    spots: FloatArray = np.abs(chroma - chroma.mean((1, 2), keepdims=True)).max((1, 2))
    return spots


def is_light_on_dark(crops: ImageArray) -> bool:
    """Return whether the letters in one photo's `crops` are lighter than their tiles.

    Most of a face is blank, so the letter moves its mean away from its median.
    """
    return bool(np.median(crops.mean((1, 2)) - np.median(crops, (1, 2))) > 0)


def fill_strokes(crops: ImageArray, kernel: ImageArray) -> ImageArray:
    """Remove dark strokes narrower than `kernel` from (N, height, width) `crops`.

    The result estimates the illumination: a morphological closing keeps shadow edges in place.
    """
    closed = [cv2.morphologyEx(crop, cv2.MORPH_CLOSE, kernel) for crop in crops]
    return np.reshape(closed, crops.shape)


def measure_shading(gray: ImageArray, tiles: TileBoxes) -> FloatArray:
    """Return the range of log illumination across each tile."""
    crops, kernel = tiles.crop(gray, 16, 0.7), np.ones((7, 7), np.uint8)
    if is_light_on_dark(crops):
        faces = 255 - fill_strokes(255 - crops, kernel)
    else:
        faces = fill_strokes(crops, kernel)
    extremes = np.quantile(faces.reshape(-1, 256), (0.05, 0.95), axis=1)
    shading: FloatArray = np.ptp(np.log(extremes + 8), axis=0)
    return shading


def measure_margin_texture(gray: ImageArray, tiles: TileBoxes) -> FloatArray:
    """Return the edge strength in each tile's margin, relative to that in its center.

    A letter has a blank margin, and a pattern does not.
    """
    crops = tiles.crop(gray, 24, 0.84).astype(np.float32)
    edges = np.hypot(*np.gradient(crops, axis=(1, 2)))
    margin, center = edges[:, _MARGIN_MASK], edges[:, ~_MARGIN_MASK]
    texture: FloatArray = np.median(margin, 1) / (np.quantile(center, 0.85, 1) + 2)
    return texture


def split_color_difference(difference: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Split a (..., 3) `difference` into its chroma magnitude and its signed brightness."""
    brightness = difference.mean(-1)
    return np.linalg.norm(difference - brightness[..., None], axis=-1), brightness


def compute_color_distance(
    first: FloatArray, second: FloatArray, brightness_weight: float
) -> FloatArray:
    """Compare (..., 3) colors. A small `brightness_weight` makes the distance ignore shadows."""
    chroma, brightness = split_color_difference(first - second)
    distance: FloatArray = np.hypot(chroma, brightness_weight * brightness)
    return distance
