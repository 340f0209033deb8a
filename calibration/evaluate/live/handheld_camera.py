"""A simulated camera in a hand."""

import math

import cv2
import numpy as np

from calibration.render.scene_random import SceneRandom
from companion.live.sources import Frame, decode_jpeg_frame
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import UNIT_SQUARE, make_rotation, project_points

_EXPOSURE_SECONDS = 1 / 60
_BLUR_SAMPLE_COUNT = 3
_JPEG_QUALITY = 85
_ZOOM = 0.9
"""The image shrinks to this size, so that motion seldom moves a tile out of the frame."""
_DRIFT_AMPLITUDES = np.array([0.03, 0.03, 0.09, 0.04, 0.08, 0.08])
"""For x and y in short sides, roll in radians, log scale, and the two perspective terms."""
_DRIFT_HERTZ, _TREMOR_HERTZ = (0.2, 0.7), (4, 10)
_TREMOR_RATIO = 0.04


class HandheldCamera:
    """Films a flat image with drift, roll, tilt, tremor, motion blur, noise and JPEG loss."""

    def __init__(self, rng: SceneRandom, strength: float = 1) -> None:
        """`strength` scales every motion."""
        self._rng = rng
        self._amplitudes = strength * np.outer([1, _TREMOR_RATIO], _DRIFT_AMPLITUDES)
        self._hertz, self._phases = (
            np.array([[rng.uniform(*bounds) for _ in _DRIFT_AMPLITUDES] for bounds in ranges])
            for ranges in ((_DRIFT_HERTZ, _TREMOR_HERTZ), ((0, math.tau),) * 2)
        )
        self._noise_level = rng.uniform(2, 5)

    def capture_frame(self, image: ImageArray, timestamp: float) -> Frame:
        size, total = image.shape[1::-1], np.zeros(image.shape, np.float32)
        for seconds in timestamp + np.linspace(0, _EXPOSURE_SECONDS, _BLUR_SAMPLE_COUNT):
            pose = self._compute_pose(size, seconds)
            # A reflected border would show mirrored copies of the tiles.
            total += cv2.warpPerspective(image, pose, size, borderMode=cv2.BORDER_REPLICATE)
        gain = (1 + 0.1 * math.sin(2 * timestamp + self._phases[0, 0])) / _BLUR_SAMPLE_COUNT
        noise = self._rng.sample_normal(*image.shape[:2], 1) * self._noise_level
        bgr = (total * gain + noise).clip(0, 255).astype(np.uint8)[..., ::-1]
        _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
        return Frame(timestamp, decode_jpeg_frame(jpeg.tobytes()).image)

    def _compute_pose(self, size: tuple[int, ...], seconds: float) -> FloatArray:
        """Return the homography from the image to the frame at `seconds`."""
        waves = self._amplitudes * np.sin(math.tau * self._hertz * seconds + self._phases)
        x, y, roll, log_scale, *perspective = waves.sum(0)
        pose = np.eye(3)
        pose[:2, :2] = _ZOOM * math.exp(log_scale) * make_rotation(roll)
        pose[:2, 2] = np.multiply((x, y), min(size))
        pose[2, :2] = np.divide(perspective, max(size))
        corners, center = UNIT_SQUARE * size, np.divide(size, 2)
        source, target = (
            (points + center).astype("f4") for points in (corners, project_points(pose, corners))
        )
        return cv2.getPerspectiveTransform(source, target)
