"""Rasterizes pieces once, and yields disturbed and degraded images of them with ground truth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from calibration.render import disturbances, surfaces
from calibration.render.camera import Camera
from calibration.render.compositions import compute_piece_boxes
from calibration.render.optics import simulate_capture
from calibration.render.pieces import Piece
from calibration.render.rasterizer import rasterize_scene
from calibration.render.scene_random import SceneRandom
from calibration.render.underlays import UNDERLAY_LAYER
from companion.vision.arrays import BoolArray, FloatArray, ImageArray, IndexArray
from companion.vision.tiles import TileBoxes


@dataclass(frozen=True)
class CaptureConfig:
    """The probability of each disturbance, and the choices of `simulate_capture`'s strength."""

    occluder: float = 0.14
    glare: float = 0.06
    shadow: float = 0.12
    sheen: float = 0.08
    marks: float = 0.15
    degradations: tuple[float, ...] = (0.5, 0.7, 1, 1, 1.4, 1.4, 2)


@dataclass(frozen=True)
class Capture:
    image: ImageArray
    pieces: list[Piece]
    boxes: TileBoxes
    """One for each of `pieces`."""
    instance_map: IndexArray
    """For each pixel, the index in `pieces` of the visible face, or -1."""
    is_occluded: BoolArray
    """Whether each pixel shows an occluder, a distractor, or glare that would hide a letter."""

    @property
    def is_tile(self) -> BoolArray:
        return np.array([piece.letter is not None for piece in self.pieces], bool)

    def measure_visibility(self, radius: float) -> FloatArray:
        """Return the visible fraction of each piece's central square, of half-width `radius`."""
        steps = np.linspace(-radius, radius, 7)
        points = self.boxes.map_points(np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2))
        limits = np.array(self.instance_map.shape[::-1]) + 1
        x, y = (np.rint(points).astype(int) + 1).clip(0, limits).transpose(2, 0, 1)
        indexes = np.pad(self.instance_map, 1, constant_values=-1)[y, x]
        visibility: FloatArray = (indexes == np.arange(len(self.boxes))[:, None]).mean(1)
        return visibility


def sample_textures(rng: SceneRandom) -> list[ImageArray]:
    """Return one surface texture, or two that meet at an edge."""
    return [rng.choice(surfaces.TRAINING_SURFACES)(rng) for _ in range(1 + rng.sample_bool(0.2))]


def generate_captures(
    rng: SceneRandom,
    camera: Camera,
    textures: list[ImageArray],
    pieces: list[Piece],
    tile_px: float,
    config: CaptureConfig,
) -> Iterator[Capture]:
    """Yield captures of `pieces` indefinitely. Rasterizing, the slow step, happens once."""
    image, instance_map = rasterize_scene(rng, camera, textures, pieces, tile_px)
    is_distractor = [piece.letter is None and piece.pose.layer > UNDERLAY_LAYER for piece in pieces]
    boxes = compute_piece_boxes(pieces, camera)
    clean = Capture(
        image, pieces, boxes, instance_map, np.array([*is_distractor, False])[instance_map]
    )
    while True:
        yield _disturb_capture(rng, clean, tile_px, config)


def _disturb_capture(
    rng: SceneRandom, clean: Capture, tile_px: float, config: CaptureConfig
) -> Capture:
    image, is_hidden = clean.image.copy(), np.zeros_like(clean.is_occluded)
    is_inside = ((clean.boxes.centers > 0) & (clean.boxes.centers < image.shape[1::-1])).all(1)
    tiles = clean.boxes[clean.is_tile & is_inside]
    if len(tiles):
        if rng.sample_bool(config.marks):
            disturbances.add_marks(rng, image, tiles, rng.uniform(0.05, 0.6))
        if rng.sample_bool(config.sheen):
            is_tile = np.append(clean.is_tile, False)[clean.instance_map]
            disturbances.add_sheen(rng, image, tiles, is_tile)
        for probability in (config.occluder, config.occluder**2 / 2):
            if rng.sample_bool(probability):
                is_hidden |= disturbances.add_occluder(rng, image, tiles) > 127
        if rng.sample_bool(config.shadow):
            disturbances.add_shadow(rng, image, tiles)
    image = simulate_capture(rng, image, tile_px, rng.choice(config.degradations))
    if len(tiles) and rng.sample_bool(config.glare):
        is_hidden |= disturbances.add_glare(rng, image, tiles)
    instance_map = np.where(is_hidden, -1, clean.instance_map)
    return replace(
        clean, image=image, instance_map=instance_map, is_occluded=clean.is_occluded | is_hidden
    )
