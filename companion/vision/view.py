"""A rectified image with the detector's output: the input of every later stage."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.color import measure_tile_colors, to_log_color
from companion.vision.detection import DetectorOutput, sample_map
from companion.vision.rectification import RectifiedImage

DETECTOR_SCALE = 0.625
"""The factor by which a rectified image is resized for the detector."""
_SAMPLE_SIZE = 24
_OVEREXPOSED_GREEN, _PALE_BLUE = to_log_color(np.array([[248, 170]], np.uint8))[0]


@dataclass(frozen=True)
class View:
    image: RectifiedImage
    gray: ImageArray
    detections: DetectorOutput

    def sample_tile_map(self, points: FloatArray) -> FloatArray:
        return sample_map(self.detections.tile_map, points, self.detections.scale)


def make_view(image: RectifiedImage, detections: DetectorOutput) -> View:
    """Add the grayscale image. For overexposed cream tiles it is blue, which saturates last."""
    if len(sample := detections.tiles[:_SAMPLE_SIZE]):
        _, green, blue = np.quantile(measure_tile_colors(image.pixels, sample), 0.75, 0)
        if green > _OVEREXPOSED_GREEN and blue > _PALE_BLUE:
            return View(image, np.ascontiguousarray(image.pixels[..., 2]), detections)
    return View(image, cv2.cvtColor(image.pixels, cv2.COLOR_RGB2GRAY), detections)
