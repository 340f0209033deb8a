"""Draws things that lie over the tiles: cards, phones, mugs, sleeves, the pouch and fingers."""

from collections.abc import Callable

import cv2
import numpy as np

from calibration.render import distractors, surfaces
from calibration.render.camera import Camera
from calibration.render.rasterizer import rasterize_scene
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_rotation

_PRINT_PX = 160
_DARK_PROBABILITY = 0.25
"""Phones and sleeves are often black or gray, and must not be mistaken for shadows."""

type _Shape = list[FloatArray]
"""Convex polygons in tiles. The leading edge is at the origin, and the rest at x > 0."""


def _make_ellipse(x: float, y: float, x_radius: float, y_radius: float) -> FloatArray:
    angles = np.linspace(0, 2 * np.pi, 28, endpoint=False)
    return np.column_stack([x + x_radius * np.cos(angles), y + y_radius * np.sin(angles)])


def _make_capsule(start: FloatArray, end: FloatArray, radii: tuple[float, float]) -> FloatArray:
    ends = zip((start, end), radii, strict=True)
    return np.vstack([_make_ellipse(x, y, radius, radius) for (x, y), radius in ends])


def _sample_card(rng: SceneRandom) -> _Shape:
    length, width = rng.sample_log_uniform(1.25, 9), rng.sample_log_uniform(1.2, 7)
    radius, shift = rng.choice((0.01, 0.01, 0.15, 0.5)), rng.uniform(-0.5, 0.5) * (width - 1.2)
    corners = [
        _make_ellipse(x, shift + sign * (width / 2 - radius), radius, radius)
        for x in (radius, length - radius)
        for sign in (-1, 1)
    ]
    return [np.vstack(corners)]


def _sample_disc(rng: SceneRandom) -> _Shape:
    radius = rng.sample_log_uniform(0.65, 2.8)
    handle = np.array([radius, 0]) + rng.sample_direction() * radius * rng.choice((0, 1.5))
    return [
        _make_ellipse(radius, 0, radius, radius * rng.uniform(0.8, 1.2)),
        _make_capsule(np.array([radius, 0]), handle, (0.3, 0.3)),
    ]


def _sample_blob(rng: SceneRandom) -> _Shape:
    radius = rng.sample_log_uniform(0.7, 2.2)
    center, parts = np.array([radius, 0]), []
    for _ in range(rng.randint(1, 4)):
        next_center = center + rng.sample_point(2) + np.array([2.0, 0])
        next_radius = rng.sample_log_uniform(0.5, 2.2)
        parts.append(_make_capsule(center, next_center, (radius, next_radius)))
        center, radius = next_center, next_radius
    return parts


def _sample_sleeve(rng: SceneRandom) -> _Shape:
    radius = rng.uniform(0.9, 2)
    elbow = np.array([40, rng.uniform(-8, 8)])
    return [
        _make_capsule(np.array([radius, 0]), elbow, (radius * 0.9, radius * 1.5)),
        _make_ellipse(radius * 1.3, 0, radius * 1.3, radius * rng.uniform(0.9, 1.5)),
    ]


def _sample_fingers(rng: SceneRandom) -> _Shape:
    radius, length = rng.uniform(0.3, 0.6), rng.uniform(2.5, 5)
    wrist, side = np.array([length + 3, 0]), rng.choice((-1, 1))
    parts = [_make_capsule(np.array([radius, 0]), np.array([length, 0]), (radius, radius * 1.25))]
    for index in rng.sample((-2, -1, 1, 2), rng.randint(0, 4)):
        knuckle = np.array([length + 0.3, side * index * radius * 2])
        tip = knuckle * (rng.uniform(0.1, 0.8), rng.uniform(0.9, 1.9))
        parts.append(_make_capsule(tip, knuckle, (radius * 0.9, radius * 1.2)))
    return [
        *parts,
        _make_capsule(np.array([length + 1.3, 0]), wrist, (radius * 4.6, radius * 3.4)),
        _make_capsule(wrist, np.array([40, rng.uniform(-10, 10)]), (radius * 3, radius * 4)),
    ]


_SHAPES: dict[Callable[[SceneRandom], _Shape], int] = {
    _sample_card: 11,
    _sample_disc: 3,
    _sample_blob: 3,
    _sample_sleeve: 2,
    _sample_fingers: 4,
}


def draw_object(
    rng: SceneRandom, image: ImageArray, tip: FloatArray, tile_px: float, angle: float
) -> ImageArray:
    """Draw an object on `image` in place, and return its uint8 mask.

    Its leading edge is at the pixel `tip`, from which it extends in the direction `angle`.
    """
    [sample_shape] = rng.choices(list(_SHAPES), list(_SHAPES.values()))
    mask = _draw_shape(sample_shape(rng), image.shape, tip, tile_px, angle)
    is_flat = sample_shape is _sample_card
    if sample_shape is _sample_fingers or (not is_flat and rng.sample_bool(0.3)):
        color = _sample_smooth_fill(rng, image.shape, tile_px, rng.sample_skin_color())
    elif rng.sample_bool(_DARK_PROBABILITY):
        dark_color = rng.sample_color(saturation=(0, 0.35), value=(0.02, 0.35))
        color = _sample_smooth_fill(rng, image.shape, tile_px, dark_color)
    elif rng.sample_bool(0.3):
        color = _sample_smooth_fill(rng, image.shape, tile_px, rng.sample_color())
    else:
        color = _sample_textured_fill(rng, image.shape, tip, tile_px, angle)
    if is_flat and rng.sample_bool(0.35):  # A second panel.
        is_panel = (np.indices(mask.shape[::-1]).T - tip) @ rng.sample_direction() > rng.uniform(
            0, 2
        ) * tile_px
        color[is_panel] = _sample_textured_fill(rng, image.shape, tip, tile_px, angle)[is_panel]
    if rng.sample_bool(0.15):  # Nearly match the surface.
        gain = np.exp(rng.choice((-1, 1)) * rng.uniform(0.05, 0.5) + rng.sample_normal(3) * 0.05)
        color *= (
            gain * (np.median(image[::8, ::8], (0, 1)) + 1) / (color[::8, ::8].mean((0, 1)) + 1)
        )
    if not is_flat or rng.sample_bool(0.2):  # Shade the rim, or draw a border.
        depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (tile_px * rng.uniform(0.1, 0.7))
        color *= 1 - rng.uniform(-0.15, 0.55) * (1 - depth.clip(0, 1)[..., None]) ** 2
    shadow = _cast_shadow(rng, mask, tile_px, rng.sample_log_uniform(0.03, 0.8))
    background = image * (1 - shadow * np.float32(rng.uniform(0, 0.55)))
    sigma_px = tile_px * rng.sample_log_uniform(0.015, 0.05 if is_flat else 0.15)
    alpha = cv2.GaussianBlur(mask, (0, 0), sigma_px)[..., None] / np.float32(255)
    image[:] = (background + (color - background) * alpha).clip(0, 255)
    return mask


def draw_object_shadow(
    rng: SceneRandom, image: ImageArray, tip: FloatArray, tile_px: float, angle: float
) -> None:
    """Darken `image` in place with the shadow of an object that is itself out of view."""
    shape = rng.choice(list(_SHAPES))(rng)
    mask = _draw_shape(shape, image.shape, tip, tile_px * rng.uniform(1, 2), angle)
    shadow = _cast_shadow(rng, mask, tile_px, rng.sample_log_uniform(0.1, 1.2))
    tint = 1 + np.float32(rng.gauss(0, 0.06)) * np.array([-1, 0, 1], np.float32)
    image[:] = image * (1 - shadow * np.float32(rng.uniform(0.15, 0.6)) * tint)


def _draw_shape(
    shape: _Shape, image_shape: tuple[int, ...], tip: FloatArray, tile_px: float, angle: float
) -> ImageArray:
    mask = np.zeros(image_shape[:2], np.uint8)
    for polygon in shape:
        points = polygon @ make_rotation(angle).T * tile_px + tip
        hull = cv2.convexHull(np.rint(points * 16).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, 255, cv2.LINE_AA, 4)
    return mask


def _cast_shadow(rng: SceneRandom, mask: ImageArray, tile_px: float, height: float) -> FloatArray:
    """Return the (height, width, 1) coverage of the shadow of `mask`, `height` tiles above."""
    translation = np.column_stack([np.eye(2), rng.sample_point(tile_px * height)])
    shifted = cv2.warpAffine(mask, translation, mask.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    kernel_size = (round(tile_px * (height + rng.uniform(0, 0.4))) | 1,) * 2
    return cv2.blur(cv2.blur(shifted, kernel_size), kernel_size)[..., None] / np.float32(255)


def _sample_smooth_fill(
    rng: SceneRandom, image_shape: tuple[int, ...], tile_px: float, color: FloatArray
) -> FloatArray:
    height, width = image_shape[:2]
    gain = np.ones((height, width), np.float32)
    for frequency in (0.4, rng.uniform(1, 5)):
        counts = frequency * height / tile_px, frequency * rng.uniform(0.3, 1) * width / tile_px
        gain += rng.sample_smooth_noise(height, width, *counts) * rng.sample_log_uniform(0.003, 0.1)
    return gain[..., None] * color


def _sample_textured_fill(
    rng: SceneRandom, image_shape: tuple[int, ...], tip: FloatArray, tile_px: float, angle: float
) -> FloatArray:
    texture = rng.choice(surfaces.TRAINING_SURFACES)(rng)
    if rng.sample_bool(0.25):  # a printed picture of small objects
        scale = rng.uniform(8, 22)
        matrix = np.array(
            [[scale, 0, 0, _PRINT_PX / 2], [0, scale, 0, _PRINT_PX / 2], [0, 0, 0, 1]]
        )
        pieces = rng.choice(distractors.GENERATORS)(rng, 24, np.zeros(2))
        texture = rasterize_scene(rng, Camera(matrix, _PRINT_PX, _PRINT_PX), [texture], pieces, 40)[
            0
        ]
    size_px = max(round(tile_px * rng.sample_log_uniform(4, 20)), 8)
    texture = cv2.resize(texture, (size_px, size_px), interpolation=cv2.INTER_AREA)
    rotation = make_rotation(angle)
    affine = np.column_stack([rotation, tip - rotation @ (rng.sample_point(0.3) + 0.4) * size_px])
    filled = cv2.warpAffine(texture, affine, image_shape[1::-1], borderMode=cv2.BORDER_REFLECT)
    return filled.astype(np.float32)
