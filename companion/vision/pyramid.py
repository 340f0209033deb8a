"""One photo at several resolutions, decoded as few times as possible."""

import cv2

from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_scaling
from companion.vision.photo import Photo

# The long side that the first decode must reach is half the photo's, clipped to this range. That
# is enough for the tiles in most photos, so that one decode serves the whole reading.
_MIN_INITIAL_SIDE_PX, _MAX_INITIAL_SIDE_PX = 1100, 1600


class ImagePyramid:
    """Each method returns an image and the homography to it from the photo."""

    def __init__(self, photo: Photo) -> None:
        self.size = photo.size
        self._photo = photo
        long_side = max(photo.size)
        initial_side = min(max(long_side / 2, _MIN_INITIAL_SIDE_PX), _MAX_INITIAL_SIDE_PX)
        self._levels: list[ImageArray] = [photo.decode(initial_side / long_side)]

    def get_level(self, min_scale: float) -> tuple[ImageArray, FloatArray]:
        """Return the smallest level of at least `min_scale`, or the full-size photo."""
        width = min(min_scale, 1) * self.size[0]
        if self._levels[0].shape[1] < width:
            self._levels = [self._photo.decode(min_scale)]
        while self._levels[-1].shape[1] >= 2 * width and min(self._levels[-1].shape[:2]) > 3:
            self._levels.append(_halve_image(self._levels[-1]))
        level = next(level for level in reversed(self._levels) if level.shape[1] >= width)
        return level, self._get_homography(level)

    def resize(self, scale: float) -> tuple[ImageArray, FloatArray]:
        width, height = (max(1, round(side * scale)) for side in self.size)
        image = cv2.resize(self.get_level(scale)[0], (width, height))
        return image, self._get_homography(image)

    def _get_homography(self, image: ImageArray) -> FloatArray:
        return make_scaling(image.shape[1] / self.size[0], image.shape[0] / self.size[1])


def resize_to_long_side(image: ImageArray, long_side: int) -> ImageArray:
    """Resize `image`, mostly by halving, which is much faster than any other ratio."""
    while max(image.shape[:2]) >= 2 * long_side and min(image.shape[:2]) > 1:
        image = _halve_image(image)
    height, width = image.shape[:2]
    scale = long_side / max(width, height)
    return cv2.resize(image, (max(round(width * scale), 1), max(round(height * scale), 1)))


def _halve_image(image: ImageArray) -> ImageArray:
    return cv2.resize(image, None, None, 0.5, 0.5, cv2.INTER_AREA)
