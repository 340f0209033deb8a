"""Measures what makes a photo hard to read."""

from typing import NamedTuple

import cv2
import numpy as np

from companion.rules.doubts import ImageDefect
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from companion.vision.rectification import RectifiedImage
from companion.vision.tiles import TileBoxes
from companion.vision.view import View

_THUMBNAIL_PX, _MIN_EDGE_CONTRAST = 640, 20
_MIN_TILE_PX = 16
_MIN_HIGHLIGHT_LEVEL, _MAX_INK_LEVEL = 60, 190
MIN_FORESHORTENING, _MIN_SHARPNESS = 0.42, 0.26
_UNREADABLE_FORESHORTENING, _UNREADABLE_SHARPNESS = 0.36, 0.17
"""From under 20 degrees an E can look exactly like an F, and in a blur a D like an O."""


class ImageQuality(NamedTuple):
    tile_px: float
    """The median tile's longest extent in the photo."""
    foreshortening: float
    """1 from straight above, and less from a lower angle."""
    highlight_level: float
    """The median brightness of the tiles' lightest parts."""
    ink_level: float
    """The brightness of the darkest parts of the palest tiles."""
    sharpness: float
    """The median fraction of a tile's contrast that its steepest edge gains in one pixel."""

    @property
    def defects(self) -> list[ImageDefect]:
        """Most serious first."""
        checks = {
            ImageDefect.DISTANT: self.tile_px < _MIN_TILE_PX,
            ImageDefect.DARK: self.highlight_level < _MIN_HIGHLIGHT_LEVEL,
            ImageDefect.LOW_ANGLE: self.foreshortening < MIN_FORESHORTENING,
            ImageDefect.GLARE: self.ink_level > _MAX_INK_LEVEL,
            ImageDefect.BLURRED: self.sharpness < _MIN_SHARPNESS,
        }
        return [defect for defect, applies in checks.items() if applies]

    @property
    def is_unreadable(self) -> bool:
        return (
            self.foreshortening < _UNREADABLE_FORESHORTENING
            or self.sharpness < _UNREADABLE_SHARPNESS
        )


def measure_quality(view: View, tiles: TileBoxes) -> ImageQuality:
    """Measure the photo at one or more face-up `tiles`."""
    crops = tiles.crop(view.gray, 24, 0.75).astype(np.float32)
    dark, light = np.quantile(crops, (0.04, 0.96), axis=(1, 2))
    gradients = np.abs(np.diff(crops, axis=1)).max((1, 2)), np.abs(np.diff(crops)).max((1, 2))
    longest, shortest = _measure_extents(view.image, tiles)
    return ImageQuality(
        tile_px=longest,
        foreshortening=shortest / longest,
        highlight_level=float(np.median(light)),
        ink_level=float(np.quantile(dark, 0.9)),
        sharpness=float(np.median(np.minimum(*gradients) / (light - dark + 1))),
    )


def find_defects(view: View, tiles: TileBoxes) -> list[ImageDefect]:
    return measure_quality(view, tiles).defects if len(tiles) else []


def find_photo_defects(photo: Photo) -> list[ImageDefect]:
    """Return what is measurably wrong with a `photo` in which no tile was found."""
    image, _ = ImagePyramid(photo).resize(min(_THUMBNAIL_PX / max(photo.size), 1))
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    smooth = cv2.medianBlur(gray, 3)
    if np.quantile(smooth, 0.995) < _MIN_HIGHLIGHT_LEVEL:
        return [ImageDefect.DARK]
    # The contrast of the strongest edges over 2 pixels, and over 14.
    fine, coarse = (
        int(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((size, size))).max())
        for size in (3, 15)
    )
    is_blurred = coarse > _MIN_EDGE_CONTRAST and fine / 2 < _UNREADABLE_SHARPNESS * coarse
    return [ImageDefect.BLURRED] if is_blurred else []


def measure_foreshortening(image: RectifiedImage, tiles: TileBoxes) -> float:
    longest, shortest = _measure_extents(image, tiles)
    return shortest / longest


def _measure_extents(image: RectifiedImage, tiles: TileBoxes) -> tuple[float, float]:
    """Return the median tile's longest and shortest extent, in photo pixels."""
    longest, shortest = np.median(np.linalg.svd(tiles.transform(image.to_photo).axes)[1], axis=0)
    return float(longest), float(shortest)
