"""Simulates the degradations from lighting, lens and sensor."""

import cv2
import numpy as np

from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray

_MOTION_SAMPLE_COUNT = 32


def simulate_capture(
    rng: SceneRandom, image: ImageArray, tile_px: float, degradation: float
) -> ImageArray:
    """Return a copy of `image` with random lighting, lens and sensor effects.

    A `degradation` of 1 is typical indoor light; at 2, some letters are illegible.
    """
    radiance = _apply_lighting(rng, image.astype(np.float32), tile_px, degradation)
    radiance = _apply_lens_blur(rng, radiance, tile_px, degradation)
    return _apply_sensor_effects(rng, radiance, degradation)


def _apply_lighting(
    rng: SceneRandom, image: FloatArray, tile_px: float, degradation: float
) -> FloatArray:
    height, width = image.shape[:2]

    def sample_noise(wavelength_tiles: float) -> FloatArray:
        wavelength_px = wavelength_tiles * tile_px
        return rng.sample_smooth_noise(height, width, height / wavelength_px, width / wavelength_px)

    illumination = np.exp(sample_noise(10) * rng.uniform(0, 0.2))
    if rng.sample_bool(0.25 * degradation):  # a hard shadow
        shadow = sample_noise(rng.sample_log_uniform(2, 12)) * rng.sample_log_uniform(4, 150)
        shadow = (shadow + rng.gauss(0, 2)).clip(0, 1)
        illumination *= 1 - shadow * rng.uniform(0.25, 0.55 + 0.1 * degradation)
    exposure = rng.uniform(0.7, 1.2)
    if rng.sample_bool(0.2 * degradation):  # underexposure or overexposure
        exposure = rng.choice((rng.uniform(0.45 / degradation**1.2, 0.6), rng.uniform(1.1, 1.6)))
    warmth = rng.uniform(-0.12, 0.4) * rng.sample_bool(0.6)
    tint = np.array([1 + warmth * 0.3, rng.gauss(1, 0.025), 1 - warmth], np.float32)
    image *= illumination[..., None] * (tint * exposure)
    if rng.sample_bool(0.2 * degradation):
        glare = (sample_noise(rng.sample_log_uniform(1.5, 10)) - 0.4).clip(0, 1) ** 2
        image += (255 - image) * (glare * rng.uniform(0.2, 0.45 + 0.25 * degradation))[..., None]
    if rng.sample_bool(0.1 * degradation):  # low contrast
        black_level = rng.uniform(30, 135)
        image = image * rng.uniform(0.55, 1 - black_level / 330) + black_level
    return image


def _apply_lens_blur(
    rng: SceneRandom, image: FloatArray, tile_px: float, degradation: float
) -> FloatArray:
    if rng.sample_bool(0.6):
        sigma_tiles = rng.uniform(0.005, 0.03 * degradation + 0.005)
        image = cv2.GaussianBlur(image, (0, 0), tile_px * sigma_tiles)
    if rng.sample_bool(0.12 * degradation):
        displacement_px = rng.sample_direction() * tile_px * rng.uniform(0.03, 0.13 * degradation)
        image = apply_motion_blur(image, displacement_px)
    return image


def apply_motion_blur(image: FloatArray, displacement_px: FloatArray) -> FloatArray:
    """Return `image` convolved with a line kernel along the vector `displacement_px`."""
    radius = int(np.abs(displacement_px).max() / 2) + 1
    kernel = np.zeros((2 * radius + 1,) * 2, np.float32)
    offsets = np.linspace(-displacement_px / 2, displacement_px / 2, _MOTION_SAMPLE_COUNT)
    x, y = np.rint(offsets + radius).astype(int).T
    np.add.at(kernel, (y, x), 1 / _MOTION_SAMPLE_COUNT)
    return cv2.filter2D(image, -1, kernel)


def _apply_sensor_effects(rng: SceneRandom, image: FloatArray, degradation: float) -> ImageArray:
    """Apply noise, sharpening, gamma, grayscale conversion and JPEG compression to `image`."""
    noise = rng.sample_normal(*image.shape[:2], rng.choice((1, 3)))
    image = image + noise * rng.sample_log_uniform(0.4, 3 + 3 * degradation)
    if rng.sample_bool(0.35):  # unsharp masking, as in a phone camera
        blurred = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.7, 2))
        image += (image - blurred) * rng.uniform(0.3, 1.3)
    gamma = rng.sample_log_uniform(0.75, 1.4)
    tone_curve = (np.linspace(0, 1, 256) ** gamma * 255).astype(np.uint8)
    output = cv2.LUT(image.clip(0, 255).astype(np.uint8), tone_curve)
    if rng.sample_bool(0.1):
        output = cv2.cvtColor(cv2.cvtColor(output, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if rng.sample_bool(0.6):
        quality = rng.randint(round(75 - 22 * degradation), 95)
        jpeg = cv2.imencode(".jpg", output, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        output = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return output
