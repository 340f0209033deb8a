"""Glyph extraction: separates a tile's letter from its color, edges and illumination.

A stroke map is a crop normalized to about 1 on a stroke and 0 on the blank face. A glyph is a
stroke map with everything but the letter erased. Distances are in tile widths from the center.
"""

import cv2
import numpy as np

from companion.vision.arrays import BoolArray, FloatArray, ImageArray
from companion.vision.color import fill_strokes, is_light_on_dark
from companion.vision.tiles import TileBoxes

CROP_PX = 48
CROP_SPAN = 1.5
"""The side of a crop, in tile widths."""

_STROKE_KERNEL = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
"""Wider than any stroke."""
_DENOISE_SIGMA_PX = 0.5
_BLACK_OFFSET = 8
"""Added to gray levels, so that noise in dark pixels does not dominate a ratio."""
_POLARITY_WINDOW_PX = 24
"""The central window that decides between dark-on-light and light-on-dark."""
_CONTRAST_WINDOW_PX = 22
"""The central window in which stroke contrast is measured."""
_CONTRAST_QUANTILE = 0.95
"""The quantile of that window that is scaled to 1."""
_MIN_CONTRAST = 0.03
"""Limits the amplification of a blank face's noise."""
_STROKE_THRESHOLD = 0.35
"""Stroke map values above this form connected components."""

_CORE_RADIUS = 0.26
"""Every pixel within this distance is kept, with its whole component."""
_LETTER_RADIUS = 0.38
"""A component that comes within this distance is kept, unless it extends outside the tile."""
_ACCENT_RADIUS = 0.46
"""The same for an accent, which may lie farther out than the letter."""
_MAX_ACCENT_AXIS_DISTANCE = 0.28
"""An accent lies wholly within this distance of a center line; a point value does not."""
_TILE_RADIUS = 0.5
_OUTSIDE_RADIUS = 0.54
"""A component that extends beyond this distance is a tile edge or part of the surface."""
_ACCENT_HALF_WIDTH = 0.2
"""Half the width of the region above the letter that `restore_accent` copies."""
_FRINGE_KERNEL = np.ones((5, 5), np.uint8)
"""Dilates the kept components to include their blurred edges."""

_PIXEL_OFFSETS = np.abs((np.indices((CROP_PX, CROP_PX)) + 0.5) / CROP_PX - 0.5) * CROP_SPAN
_CENTER_DISTANCE = _PIXEL_OFFSETS.max(0)
"""The Chebyshev distance from each pixel to the tile's center."""
_AXIS_DISTANCE = _PIXEL_OFFSETS.min(0)
"""The distance from each pixel to the nearer of the tile's two center lines."""
_ACCENT_REGION = (
    (_CENTER_DISTANCE < _ACCENT_RADIUS)
    & (_AXIS_DISTANCE < _ACCENT_HALF_WIDTH)
    & (np.arange(CROP_PX)[:, None] < CROP_PX // 3)
)


def crop_tiles(gray: ImageArray, tiles: TileBoxes) -> ImageArray:
    """Return the (N, CROP_PX, CROP_PX) crops of `tiles` from the image `gray`."""
    return tiles.crop(gray, CROP_PX, CROP_SPAN)


def crop_center(images: FloatArray, size: int) -> FloatArray:
    """Return the central `size` by `size` pixels of `images`, of shape (..., side, side)."""
    margin = (images.shape[-1] - size) // 2
    return images[..., margin : margin + size, margin : margin + size]


def extract_glyphs(crops: ImageArray) -> FloatArray:
    """Return the glyph of each of `crops`, which must all come from one tile set."""
    return isolate_glyphs(compute_stroke_maps(crops))


def compute_stroke_maps(crops: ImageArray) -> FloatArray:
    """Normalize the polarity, illumination and contrast of `crops`, which share one polarity."""
    is_inverted = is_light_on_dark(crop_center(crops, _POLARITY_WINDOW_PX))
    stroke_maps = 1 - _remove_shadows(255 - crops if is_inverted else crops)
    centers = crop_center(stroke_maps, _CONTRAST_WINDOW_PX)
    contrasts = np.quantile(centers, _CONTRAST_QUANTILE, axis=(1, 2), keepdims=True)
    stroke_maps /= np.maximum(contrasts, _MIN_CONTRAST)
    return stroke_maps


def isolate_glyphs(stroke_maps: FloatArray) -> FloatArray:
    """Erase tile edges, the surface and point values from each of `stroke_maps`."""
    return np.array([_isolate_glyph(stroke_map) for stroke_map in stroke_maps], np.float32)


def restore_accent(glyph: FloatArray, stroke_map: FloatArray, turns: int) -> FloatArray:
    """Copy the region above the letter from `stroke_map` into `glyph`, tile edge included.

    The letter is rotated by `turns` quarter turns clockwise.
    """
    return np.where(np.rot90(_ACCENT_REGION, -turns), stroke_map, glyph)


def _remove_shadows(crops: ImageArray) -> FloatArray:
    """Divide dark-on-light `crops` by their illumination, so that the blank face becomes 1."""
    denoised = [
        cv2.GaussianBlur(crop.astype(np.float32), (0, 0), _DENOISE_SIGMA_PX) for crop in crops
    ]
    brightness = np.array(denoised) + _BLACK_OFFSET
    reflectance: FloatArray = brightness / fill_strokes(brightness, _STROKE_KERNEL)
    return reflectance


def _isolate_glyph(stroke_map: FloatArray) -> FloatArray:
    """Keep the components of `stroke_map` that are near its center, and any accents."""
    is_stroke = stroke_map > _STROKE_THRESHOLD
    label_count, label_image = cv2.connectedComponents(is_stroke.astype(np.uint8))
    labels = label_image.astype(int)

    def overlaps_region(region: BoolArray) -> BoolArray:
        return np.bincount(labels[region], minlength=label_count) > 0

    core = _CENTER_DISTANCE < _CORE_RADIUS
    is_off_axis = overlaps_region(_AXIS_DISTANCE > _MAX_ACCENT_AXIS_DISTANCE)
    is_accent = overlaps_region(_CENTER_DISTANCE < _ACCENT_RADIUS) & ~is_off_axis
    is_central = overlaps_region(_CENTER_DISTANCE < _LETTER_RADIUS)
    extends_outside = overlaps_region(_CENTER_DISTANCE > _OUTSIDE_RADIUS)
    is_kept = overlaps_region(core) | ((is_central | is_accent) & ~extends_outside)
    mask = core | (is_kept[labels] & (labels > 0) & (_CENTER_DISTANCE < _TILE_RADIUS))
    glyph: FloatArray = stroke_map * cv2.dilate(mask.astype(np.uint8), _FRINGE_KERNEL)
    return glyph
