"""Draws an occluder: a human hand and forearm above the surface."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_rotation


class _Segment(NamedTuple):
    """A thick line in occluder coordinates: x runs from the fingertip toward the elbow."""

    start: FloatArray
    end: FloatArray
    width: float


def draw_occluder(
    rng: SceneRandom,
    image: ImageArray,
    fingertip: FloatArray,
    tile_px: float,
    angle: float | None = None,
) -> ImageArray:
    """Draw an occluder on `image` in place, and return its uint8 mask.

    The index finger ends at the pixel `fingertip`. `tile_px` sets the scale. `angle` is the
    direction from the fingertip to the elbow, or None for a random one.
    """
    height, width = image.shape[:2]
    mask = np.zeros((height, width), np.uint8)
    depth_map, nail_mask = mask.copy(), mask.copy()
    angle = rng.sample_angle() if angle is None else angle
    axes = make_rotation(angle) * tile_px * rng.uniform(0.85, 1.4)
    axes = axes * (1, rng.choice((-1, 1)))  # left or right

    palm = _Segment(np.array([5.2, 1.3]), np.array([6.5, 1.3]), 3.9)
    forearm = _Segment(np.array([7, 1.3]), np.array([40, rng.uniform(-6, 8)]), 3.1)
    thumb = _Segment(np.array([6.3, 0]), np.array([4, -1.8]) + rng.sample_point(0.6), 1.05)
    segments = [palm, forearm, thumb]
    curl = rng.choice((0, 0, 0, 2))  # by how much a fist shortens the fingers
    origin = fingertip - axes @ (curl, 0)

    def draw_segment(target: ImageArray, segment: _Segment, intensity: int = 255) -> None:
        start, end = (
            tuple(np.rint(origin + axes @ point).astype(int).tolist())
            for point in (segment.start, segment.end)
        )
        thickness_px = max(1, round(segment.width * float(np.hypot(*axes[:, 0]))))
        cv2.line(target, start, end, intensity, thickness_px, cv2.LINE_AA)

    splay = rng.uniform(-0.15, 0.6)
    for finger_index in range(4):
        tip_x = max(rng.choice((0, 0.5, 2.8)) * (finger_index > 0), curl)
        tip = np.array([tip_x, finger_index * (0.9 + splay)])
        segments.append(_Segment(np.array([4.2, finger_index * 0.9]), tip, rng.uniform(0.8, 0.98)))
        draw_segment(nail_mask, _Segment(tip, tip + np.array([0.25, 0]), 0.5))
    for segment in segments:
        draw_segment(mask, segment)
    # Successively narrower and brighter lines approximate a cylindrical depth profile.
    for scale in np.linspace(1, 0.2, 6):
        depth = round(255 * np.sqrt(1.05 - scale**2))
        for segment in segments:
            draw_segment(depth_map, segment._replace(width=segment.width * scale), depth)

    roundness = cv2.GaussianBlur(depth_map, (0, 0), tile_px * 0.07).astype(np.float32) / 255
    shading = 1 - rng.uniform(0.03, 0.6) * (1 - roundness) + nail_mask * (rng.uniform(0, 0.2) / 255)
    for amplitude, frequency in ((0.04, 1), (0.02, 6)):
        shading *= 1 + amplitude * rng.sample_smooth_noise(
            height, width, frequency * height / tile_px, frequency * width / tile_px
        )
    skin = shading[..., None] * rng.sample_skin_color()
    translation = np.column_stack([np.eye(2), rng.sample_point(tile_px)])
    shadow = cv2.blur(cv2.warpAffine(mask, translation, (width, height)), (round(tile_px),) * 2)
    background = image * (1 - shadow[..., None] * np.float32(rng.uniform(0.1, 0.5) / 255))
    soft_mask = cv2.GaussianBlur(mask, (0, 0), tile_px * rng.sample_log_uniform(0.02, 0.12))
    alpha = soft_mask[..., None] / np.float32(255)
    image[:] = (background + (skin - background) * alpha).clip(0, 255)
    return mask
