"""Per-patch motion detection that tolerates camera shake, sensor noise and lighting changes."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from companion.live.camera_config import Area
from companion.live.sources import Frame
from companion.live.stabilization import detect_keypoints, estimate_camera_motion, stabilize_image
from companion.vision.arrays import BoolArray, FloatArray, ImageArray
from companion.vision.geometry import UNIT_SQUARE, make_scaling, project_points
from companion.vision.pyramid import resize_to_long_side
from companion.vision.tiles import TileBoxes

MOTION_MARGIN_TILES = 2.5
"""Motion farther than this from every tile, such as that of the players, is ignored."""
_WORKING_LONG_SIDE_PX = 640
"""Frames are compared at this size, which separates E from F on the smallest readable tile."""
_PATCH_PX = 8
_MIN_CHANGED_PIXELS_PER_PATCH = 2.5
_MAX_SHAKE_PX = 10
"""In working pixels. A larger displacement means that the camera was moved."""
_MAX_FIXED_CAMERA_SHAKE_PX = 5
"""In working pixels. A larger displacement between buffered frames suggests a hand-held camera."""
_MAX_UNREGISTERED_CHANGE_FRACTION = 0.1
"""If registration fails and more of the patches than this changed, the camera was moved."""
_BACKGROUND_UPDATE_RATE = 0.25
_KEYPOINT_REFRESH_SECONDS = 1.0
_MAX_NOISE_INCREASE_PER_FRAME = 0.1
"""In gray levels. It applies while registration fails."""
_FRAME_BUFFER_SIZE = 5
_MIN_RELATIVE_SHARPNESS = 0.85
"""A frame is averaged only if it has this fraction of the sharpest frame's sharpness."""
_MAX_RELATIVE_RESIDUAL = 1.5
"""A frame is averaged only if its alignment residual is within this factor of the smallest."""
_KERNEL_3X3 = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class _BufferedFrame:
    frame: Frame
    camera_motion: FloatArray
    """From the background model to this frame, in working pixels."""
    sharpness: float


class MotionDetector:
    """Maintains a background model, and the time at which each patch last differed from it."""

    def __init__(self, first_frame: Frame) -> None:
        height, width = first_frame.image.shape[:2]
        self.frame_size: tuple[int, int] = width, height
        self.camera_motion_time = -np.inf
        """The timestamp of the latest frame in which the camera did more than vibrate."""
        self._buffer: deque[_BufferedFrame] = deque(maxlen=_FRAME_BUFFER_SIZE)
        self._noise_level = np.inf
        self._reset_background(first_frame, _make_working_image(first_frame))

    def process_frame(self, frame: Frame) -> None:
        """Record the patches that changed in `frame`, and update the background model."""
        gray, background = _make_working_image(frame), cv2.convertScaleAbs(self._background)
        estimate = self._estimate_camera_motion(background, gray, frame.timestamp)
        is_registered = estimate is not None
        camera_motion = self._buffer[-1].camera_motion if estimate is None else estimate
        stabilized = stabilize_image(gray, camera_motion)
        changed_pixels = self._find_changed_pixels(background, stabilized, is_registered)
        changed_patches = self._reduce_to_patches(changed_pixels)

        corners = (UNIT_SQUARE + 0.5) * gray.shape[::-1]
        motions = [camera_motion, *(entry.camera_motion for entry in self._buffer)]
        positions = np.array([project_points(motion, corners) for motion in motions])
        if np.abs(positions - positions[0]).max() > _MAX_FIXED_CAMERA_SHAKE_PX:
            self.camera_motion_time = frame.timestamp
        if np.abs(positions[0] - corners).max() > _MAX_SHAKE_PX or (
            not is_registered and changed_patches.mean() > _MAX_UNREGISTERED_CHANGE_FRACTION
        ):
            self.camera_motion_time = frame.timestamp
            self._reset_background(frame, gray)
            return
        self._motion_times[changed_patches] = frame.timestamp
        cv2.accumulateWeighted(stabilized, self._background, _BACKGROUND_UPDATE_RATE)
        if changed_patches.any():
            mask = self._expand_to_pixels(changed_patches)
            cv2.accumulateWeighted(stabilized, self._background, 1, mask)
        self._buffer_frame(frame, gray, camera_motion)

    def get_last_motion_time(self) -> float:
        """Return the timestamp of the latest motion anywhere in the frame."""
        return float(self._motion_times.max())

    def get_area_motion_time(self, area: Area) -> float:
        """Return the timestamp of the latest motion in `area` or within one patch of it."""
        row_count, column_count = self._motion_times.shape
        left, right = int(area.left * column_count), int(area.right * column_count)
        top, bottom = int(area.top * row_count), int(area.bottom * row_count)
        rows, columns = slice(max(top - 1, 0), bottom + 2), slice(max(left - 1, 0), right + 2)
        return float(self._motion_times[rows, columns].max())

    def get_tile_motion_times(self, tiles: TileBoxes, margin_tiles: float = 0) -> FloatArray:
        """Return the timestamp of the latest motion within `margin_tiles` of each of `tiles`."""
        if not len(tiles):
            return np.zeros(0)
        scaled = tiles.transform(self._to_working)
        radius_patches = round(float(np.median(scaled.sizes)) * (0.5 + margin_tiles) / _PATCH_PX)
        dilated = cv2.dilate(self._motion_times, np.ones((2 * radius_patches + 1,) * 2, np.uint8))
        last_patch = np.array(dilated.shape[::-1]) - 1
        columns, rows = (scaled.centers // _PATCH_PX).astype(int).clip(0, last_patch).T
        timestamps: FloatArray = dilated[rows, columns]
        return timestamps

    def count_frames_since(self, start_time: float) -> int:
        """Return the number of buffered frames with a timestamp of `start_time` or later."""
        return sum(entry.frame.timestamp >= start_time for entry in self._buffer)

    def average_frames_since(self, start_time: float) -> ImageArray:
        """Align and average the sharpest buffered frames from `start_time` on, to reduce noise."""
        entries = [entry for entry in self._buffer if entry.frame.timestamp >= start_time]
        sharpest = max(entries, key=lambda entry: entry.sharpness)
        reference = sharpest.frame.image
        to_background = np.linalg.inv(sharpest.camera_motion) @ self._to_working
        to_frame = np.linalg.inv(self._to_working)
        aligned = [
            stabilize_image(entry.frame.image, to_frame @ entry.camera_motion @ to_background)
            for entry in entries
            if entry is not sharpest
            and entry.sharpness >= _MIN_RELATIVE_SHARPNESS * sharpest.sharpness
        ]
        # In dim light a camera movement can go undetected, and earlier frames would cause ghosting.
        residuals = [cv2.norm(image, reference, cv2.NORM_L1) for image in aligned]
        inliers = [
            image
            for image, residual in zip(aligned, residuals, strict=True)
            if residual <= _MAX_RELATIVE_RESIDUAL * min(residuals)
        ]
        total = reference.astype(np.float32)
        for image in inliers:
            cv2.accumulate(image, total)
        return cv2.convertScaleAbs(total, alpha=1 / (1 + len(inliers)))

    def _reset_background(self, frame: Frame, gray: ImageArray) -> None:
        """Restart from `frame`, whose working image is `gray`, with motion in every patch."""
        height, width = gray.shape
        self._to_working = make_scaling(width / self.frame_size[0], height / self.frame_size[1])
        self._background: FloatArray = gray.astype(np.float32)
        patch_grid_shape = -(-height // _PATCH_PX), -(-width // _PATCH_PX)
        self._motion_times = np.full(patch_grid_shape, frame.timestamp)
        self._keypoints, self._keypoint_time = detect_keypoints(gray), frame.timestamp
        self._buffer.clear()
        self._buffer_frame(frame, gray, np.eye(3))

    def _estimate_camera_motion(
        self, background: ImageArray, gray: ImageArray, timestamp: float
    ) -> FloatArray | None:
        if timestamp - self._keypoint_time > _KEYPOINT_REFRESH_SECONDS:
            # Keypoints on a moving occluder would be measured as camera motion.
            static_patches = self._motion_times <= np.median(self._motion_times)
            self._keypoints = detect_keypoints(background, self._expand_to_pixels(static_patches))
            self._keypoint_time = timestamp
        camera_motion = estimate_camera_motion(background, self._keypoints, gray)
        if camera_motion is not None:
            return camera_motion
        # The static patches may have no texture, so retry with keypoints from the whole image.
        self._keypoints = detect_keypoints(background)
        return estimate_camera_motion(background, self._keypoints, gray)

    def _buffer_frame(self, frame: Frame, gray: ImageArray, camera_motion: FloatArray) -> None:
        sharpness = cv2.norm(cv2.Laplacian(gray, cv2.CV_16S)) / (cv2.mean(gray)[0] + 1)
        self._buffer.append(_BufferedFrame(frame, camera_motion, sharpness))

    def _find_changed_pixels(
        self, background: ImageArray, gray: ImageArray, is_registered: bool
    ) -> ImageArray:
        """Return a 0/255 mask of the differences not explained by noise, defocus or lighting."""
        illumination, background_illumination = (
            cv2.blur(image, (41, 41)).astype(np.float32) + 4 for image in (gray, background)
        )
        expected = cv2.multiply(background, illumination / background_illumination, dtype=cv2.CV_8U)
        difference = cv2.absdiff(gray, expected)
        noise_level = float(np.median(difference[::8, ::8]))
        if not is_registered:
            # A pan over a textured surface must not be measured as sensor noise.
            noise_level = min(noise_level, self._noise_level + _MAX_NOISE_INCREASE_PER_FRAME)
        self._noise_level = noise_level
        mean_image = cv2.addWeighted(gray, 0.5, expected, 0.5, 0)
        gradient = cv2.morphologyEx(mean_image, cv2.MORPH_GRADIENT, _KERNEL_3X3)
        tolerance = cv2.addWeighted(gradient, 0.4, expected, 0.04, 5 + 5 * noise_level)
        changed = cv2.compare(difference, tolerance, cv2.CMP_GT)
        # Clear the border, where shake reveals content that the background model lacks.
        return cv2.rectangle(changed, (0, 0), changed.shape[::-1], 0, 2 * _MAX_SHAKE_PX)

    def _reduce_to_patches(self, pixel_mask: ImageArray) -> BoolArray:
        patch_grid_size = self._motion_times.shape[::-1]
        patch_means = cv2.resize(pixel_mask, patch_grid_size, interpolation=cv2.INTER_AREA)
        threshold = 255 * _MIN_CHANGED_PIXELS_PER_PATCH / _PATCH_PX**2
        patch_mask: BoolArray = cv2.dilate(patch_means, _KERNEL_3X3) > threshold
        return patch_mask

    def _expand_to_pixels(self, patch_mask: BoolArray) -> ImageArray:
        size = self._background.shape[::-1]
        return cv2.resize(patch_mask.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)


def _make_working_image(frame: Frame) -> ImageArray:
    """Return `frame` as a downscaled, denoised grayscale image."""
    gray = cv2.cvtColor(frame.image, cv2.COLOR_RGB2GRAY)
    return cv2.GaussianBlur(resize_to_long_side(gray, _WORKING_LONG_SIDE_PX), (3, 3), 0)
