"""Synthetic video from still images, with camera shake, sensor noise and moving occluders."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from calibration.render.occluders import draw_occluder
from calibration.render.scene_random import SceneRandom
from companion.live.sources import Frame
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_rotation

FRAMES_PER_SECOND = 30
SIZE_720P = 1280, 720
_NOISE_OFFSET_ROWS = 64
"""One noise image serves all frames, each at a random vertical offset below this."""


@dataclass(frozen=True)
class Occluder:
    """A human hand and arm on a layer of the image's size, which is translated along the arm."""

    layer: ImageArray
    mask: ImageArray
    exit_vector: FloatArray
    """The translation, in pixels, that moves the occluder out of the image."""

    @classmethod
    def render_realistic(
        cls, rng: SceneRandom, image: ImageArray, fingertip: FloatArray, tile_px: float
    ) -> Self:
        """Render an occluder from the detector's training distribution."""
        layer = image.copy()
        mask = draw_occluder(rng, layer, fingertip, tile_px)
        return cls._from_layer(layer, mask, fingertip, tile_px)

    @classmethod
    def render_flat(
        cls, rng: SceneRandom, image: ImageArray, fingertip: FloatArray, tile_px: float
    ) -> Self:
        """Render a uniformly colored ellipse and arm, without fingers or shading."""
        direction, mask = rng.sample_direction(), np.zeros(image.shape[:2], np.uint8)
        wrist, elbow = (
            np.rint(fingertip + direction * tile_px * distance_tiles).astype(int).tolist()
            for distance_tiles in (2, 90)
        )
        cv2.line(mask, wrist, elbow, 255, round(2.6 * tile_px))
        palm_center = tuple(fingertip + direction * tile_px)
        palm_size = 5 * tile_px, 3.6 * tile_px
        angle_degrees = np.degrees(np.arctan2(direction[1], direction[0]))
        cv2.ellipse(mask, (palm_center, palm_size, angle_degrees), 255, cv2.FILLED)
        layer = np.full_like(image, rng.sample_color((0.02, 0.08), (0.25, 0.55), (0.35, 0.95)))
        return cls._from_layer(layer, mask, fingertip, tile_px)

    @classmethod
    def _from_layer(
        cls, layer: ImageArray, mask: ImageArray, fingertip: FloatArray, tile_px: float
    ) -> Self:
        border = mask.copy()
        border[1:-1, 1:-1] = 0
        entry_point = np.argwhere(border if border.any() else mask).mean(0)[::-1]
        length_px = float(np.hypot(*(entry_point - fingertip))) + 1
        return cls(layer, mask, (entry_point - fingertip) / length_px * (length_px + 5 * tile_px))

    def composite(self, image: ImageArray, exit_fraction: float = 0) -> ImageArray:
        """Return a copy of `image` with the occluder moved by `exit_fraction` of `exit_vector`."""
        translation = np.column_stack([np.eye(2), self.exit_vector * exit_fraction])
        layer = cv2.warpAffine(self.layer, translation, image.shape[1::-1])
        mask = cv2.warpAffine(self.mask, translation, image.shape[1::-1])
        return cv2.copyTo(layer, (mask > 127).astype(np.uint8), image.copy())


@dataclass(frozen=True)
class FrameSpec:
    """The content of one frame, before shake and noise are applied."""

    image: ImageArray
    occluder: Occluder | None = None
    exit_fraction: float = 0
    pan_px: float = 0

    def composite(self) -> ImageArray:
        """Return `image` with the occluder, if there is one."""
        if self.occluder is None:
            return self.image
        return self.occluder.composite(self.image, self.exit_fraction)


@dataclass
class SyntheticVideo:
    """A video builder. Each `add_` method appends frames and returns the video."""

    rng: SceneRandom
    shake_px: float = 1.5
    """The standard deviation of the camera's displacement."""
    noise_level: float = 4
    """The standard deviation of the sensor noise, in 8-bit levels."""
    exposure_drift: float = 0.12
    """The amplitude of a slow oscillation in gain."""
    frame_specs: list[FrameSpec] = field(default_factory=list)

    @property
    def duration_seconds(self) -> float:
        return len(self.frame_specs) / FRAMES_PER_SECOND

    def add_still(
        self, image: ImageArray, seconds: float, occluder: Occluder | None = None
    ) -> Self:
        self.frame_specs += [FrameSpec(image, occluder)] * _count_frames(seconds)
        return self

    def add_occluder_entry(
        self, image: ImageArray, occluder: Occluder, seconds: float = 0.4
    ) -> Self:
        exit_fractions = np.linspace(1, 0, _count_frames(seconds))
        self.frame_specs += [FrameSpec(image, occluder, fraction) for fraction in exit_fractions]
        return self

    def add_occluder_exit(
        self, image: ImageArray, occluder: Occluder, seconds: float = 0.4
    ) -> Self:
        exit_fractions = np.linspace(0, 1, _count_frames(seconds))
        self.frame_specs += [FrameSpec(image, occluder, fraction) for fraction in exit_fractions]
        return self

    def add_pan(self, image: ImageArray, seconds: float = 0.6) -> Self:
        """Pan the camera by a third of the width of `image`, and back."""
        fractions = 1 - np.abs(np.linspace(-1, 1, _count_frames(seconds)))
        width = image.shape[1]
        self.frame_specs += [
            FrameSpec(image, pan_px=fraction * width / 3) for fraction in fractions
        ]
        return self

    def render_frames(self) -> Iterator[Frame]:
        """Yield the frames. Each call advances `rng`, and so yields different shake and noise."""
        height, width = self.frame_specs[0].image.shape[:2]
        unit_noise = self.rng.sample_normal(height + _NOISE_OFFSET_ROWS, width, 3)
        noise_image = (unit_noise * self.noise_level).astype(np.int8)
        center, exposure_phase = np.array([width, height]) / 2, self.rng.sample_angle()
        for index, spec in enumerate(self.frame_specs):
            image = spec.composite()
            shift_x, shift_y, roll_px = self.rng.sample_normal(3).clip(-2, 2) * self.shake_px
            rotation = make_rotation(roll_px / width)
            translation = center - rotation @ center + (shift_x + spec.pan_px, shift_y)
            affine = np.column_stack([rotation, translation])
            image = cv2.warpAffine(image, affine, (width, height), borderMode=cv2.BORDER_REFLECT)
            phase = exposure_phase + 1.5 * index / FRAMES_PER_SECOND
            gain = 1 + self.exposure_drift * np.sin(phase)
            noise = noise_image[self.rng.randrange(_NOISE_OFFSET_ROWS) :][:height]
            image = cv2.addWeighted(image, gain, noise, 1, 0, dtype=cv2.CV_8U)
            yield Frame(index / FRAMES_PER_SECOND, image)

    def save(self, path: Path) -> Path:
        """Write to `path`: MPEG-4 if its suffix is .mp4, else Motion JPEG, as a webcam sends."""
        codec = cv2.VideoWriter.fourcc(*("mp4v" if path.suffix == ".mp4" else "MJPG"))
        frame_size = self.frame_specs[0].image.shape[1::-1]
        writer = cv2.VideoWriter(str(path), codec, FRAMES_PER_SECOND, frame_size)
        for frame in self.render_frames():
            writer.write(cv2.cvtColor(frame.image, cv2.COLOR_RGB2BGR))
        writer.release()
        return path


def _count_frames(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)
