"""A seeded random number generator with the distributions that the renderer samples."""

import colorsys
import random

import cv2
import numpy as np

from companion.vision.arrays import FloatArray


class SceneRandom(random.Random):
    def sample_bool(self, probability: float) -> bool:
        """Return True with the given `probability`."""
        return self.random() < probability

    def sample_log_uniform(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.random())

    def sample_angle(self) -> float:
        """Return a uniform angle in radians."""
        return self.uniform(0, 2 * np.pi)

    def sample_direction(self) -> FloatArray:
        """Return a 2D unit vector."""
        angle = self.sample_angle()
        return np.array([np.cos(angle), np.sin(angle)])

    def sample_point(self, max_offset: float) -> FloatArray:
        """Return a 2D point with each coordinate uniform in [-max_offset, max_offset]."""
        return np.array([self.uniform(-max_offset, max_offset) for _ in range(2)])

    def sample_color(
        self,
        hue: tuple[float, float] = (0, 1),
        saturation: tuple[float, float] = (0, 0.9),
        value: tuple[float, float] = (0.05, 1),
    ) -> FloatArray:
        """Return an RGB color in [0, 255] from the `hue`, `saturation` and `value` ranges."""
        hsv = self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value)
        return np.array(colorsys.hsv_to_rgb(*hsv), np.float32) * 255

    def sample_skin_color(self) -> FloatArray:
        return self.sample_color((-0.01, 0.085), (0.2, 0.58), (0.3, 1))

    def sample_normal(self, *shape: int) -> FloatArray:
        """Return a float32 array of `shape` with standard normal values."""
        return np.random.default_rng(self.getrandbits(64)).standard_normal(shape, np.float32)

    def sample_smooth_noise(
        self, height: int, width: int, y_frequency: float, x_frequency: float
    ) -> FloatArray:
        """Return (height, width) value noise with a standard deviation of about 1.

        `y_frequency` and `x_frequency` are the numbers of noise cells along each axis.
        """
        coarse_noise = self.sample_normal(int(y_frequency) + 2, int(x_frequency) + 2)
        return cv2.resize(coarse_noise, (width, height), interpolation=cv2.INTER_CUBIC)
