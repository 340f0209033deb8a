"""Adds occluders, shadows, glare and marks to a rasterized image, near its tiles."""

import cv2
import numpy as np

from calibration.render.objects import draw_object, draw_object_shadow
from calibration.render.occluders import draw_occluder
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import BoolArray, FloatArray, ImageArray
from companion.vision.geometry import make_rotation
from companion.vision.tiles import TileBoxes

_DIRECTIONS = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]])
_HIDING_GLARE_LEVEL = 185
"""Adding more than this leaves too little contrast to see a letter."""


def add_occluder(rng: SceneRandom, image: ImageArray, tiles: TileBoxes) -> ImageArray:
    """Draw a human hand or an object on or near one of `tiles`, and return its uint8 mask."""
    tip, tile_px, angle = _sample_approach(rng, tiles)
    if rng.sample_bool(0.2):
        return draw_occluder(rng, image, tip, tile_px, angle)
    return draw_object(rng, image, tip, tile_px, angle)


def add_shadow(rng: SceneRandom, image: ImageArray, tiles: TileBoxes) -> None:
    tip, tile_px, angle = _sample_approach(rng, tiles)
    draw_object_shadow(rng, image, tip + rng.sample_point(2 * tile_px), tile_px, angle)


def add_glare(rng: SceneRandom, image: ImageArray, tiles: TileBoxes) -> BoolArray:
    """Add a highlight on or near one of `tiles`, and return where it would hide a letter."""
    tip, tile_px, _ = _sample_approach(rng, tiles)
    falloff = _sample_falloff(rng, image, tip, tile_px * rng.sample_log_uniform(0.2, 1.5))
    level = falloff * np.float32(rng.uniform(90, 550))
    image[:] = (image + level[..., None]).clip(0, 255)
    return np.asarray(level > _HIDING_GLARE_LEVEL)


def add_sheen(rng: SceneRandom, image: ImageArray, tiles: TileBoxes, is_tile: BoolArray) -> None:
    """Add the reflection of a lamp in a glossy surface, which leaves the tiles legible."""
    tip, tile_px, _ = _sample_approach(rng, tiles)
    center = tip + rng.sample_point(2 * tile_px)
    falloff = _sample_falloff(rng, image, center, tile_px * rng.sample_log_uniform(0.7, 5))
    gloss = 1 - cv2.blur(is_tile.astype(np.float32), (2, 2)) * rng.uniform(0.7, 1)
    image[:] = (image + (falloff * gloss * rng.uniform(40, 260))[..., None]).clip(0, 255)


def add_marks(rng: SceneRandom, image: ImageArray, tiles: TileBoxes, fraction: float) -> None:
    """Draw a crumb, an ink spot or a pen stroke on about `fraction` of `tiles`."""
    for center, axes, tile_px in zip(tiles.centers, tiles.axes, tiles.sizes, strict=True):
        if not rng.sample_bool(fraction):
            continue
        # Most letters that one stroke changes differ at the lower right.
        position = rng.choice((rng.sample_point(0.4), rng.sample_point(0.16) + 0.2))
        is_black = rng.sample_bool(0.15)
        color = rng.sample_color(saturation=(0.3, 1), value=(0, 0.2) if is_black else (0.3, 0.9))
        if rng.sample_bool(0.7):
            points = [position, position + rng.sample_point(rng.choice((0, 0.04)))]
            width = rng.uniform(0.05, 0.12 if is_black else 0.19)
        else:
            steps = rng.sample_normal(rng.randint(1, 3), 2) * 0.1
            points, width = [position, *(position + steps.cumsum(0))], rng.uniform(0.015, 0.045)
        path = np.rint((np.array(points) @ axes.T + center) * 16).astype(np.int32)
        thickness_px = max(round(width * tile_px), 1)
        cv2.polylines(image, [path], False, color.tolist(), thickness_px, cv2.LINE_AA, 4)


def _sample_approach(rng: SceneRandom, tiles: TileBoxes) -> tuple[FloatArray, float, float]:
    """Return a pixel near an outer tile, that tile's size, and an angle away from the others."""
    samples = [
        (rng.randrange(len(tiles)), rng.choice(_DIRECTIONS)) for _ in range(rng.choice((1, 4, 8)))
    ]
    centroid = tiles.centers.mean(0)
    index, direction = max(
        samples,
        key=lambda pair: (tiles.centers[pair[0]] - centroid) @ tiles.axes[pair[0]] @ pair[1],
    )
    # Half the leading edges lie near a boundary between cells, where no tile is partly hidden.
    depth = rng.choice((rng.uniform(-2.5, 2), rng.choice((0, 0, 1)) + 0.5 + rng.gauss(0.03, 0.1)))
    outward = tiles.axes[index] @ direction
    sideways = make_rotation(np.pi / 2) @ outward * rng.gauss(0, 0.15)
    angle = np.arctan2(outward[1], outward[0]) + rng.gauss(0, rng.choice((0.02, 0.3, 1)))
    return (
        tiles.centers[index] - outward * depth + sideways,
        float(tiles.sizes[index]),
        float(angle),
    )


def _sample_falloff(
    rng: SceneRandom, image: ImageArray, center: FloatArray, sigma_px: float
) -> FloatArray:
    """Return an elliptical bump with a peak of 1 at `center`."""
    stretch = rng.sample_log_uniform(1, rng.choice((1.2, 2.5)))
    axes = make_rotation(rng.sample_angle()) * np.array([stretch, 1 / stretch]) / sigma_px
    y, x = np.indices(image.shape[:2], np.float32) - center[::-1, None, None].astype(np.float32)
    (a, b), (c, d) = axes.tolist()
    radii = ((a * x + c * y) ** 2 + (b * x + d * y) ** 2) / 2
    falloff: FloatArray = np.exp(-(radii ** rng.choice((1, 1, 2))))
    return falloff
