"""Renders full scenes, as a player would photograph them, with ground truth for every tile."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from calibration.render import glyphs, layouts, surfaces, tile_sets
from calibration.render.camera import Camera, make_camera
from calibration.render.optics import simulate_capture
from calibration.render.pieces import FACE_DOWN, Piece, Pose
from calibration.render.rasterizer import rasterize_scene
from calibration.render.scene_random import SceneRandom
from calibration.render.tile_sets import TileSet
from companion.rules.grid import Grid
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import UNIT_SQUARE, make_rotation
from companion.vision.tiles import TileBoxes

_GRID_CLEARANCE = 1.3
_LOOSE_TILE_CLEARANCE = 1.2


@dataclass(frozen=True)
class SceneConfig:
    tile_set: TileSet
    surface: ImageArray
    """The texture of the tabletop."""
    tile_px: float
    elevation: float = 80
    """The camera's angle above the surface, in degrees."""
    bearing: float = 0
    """The camera's rotation about the vertical axis, in radians."""
    jitter: float = 0.3
    """The misalignment of grid tiles: see `layouts.sample_grid_poses`."""
    degradation: float = 1
    """The strength of `optics.simulate_capture`. 0 disables it."""
    rotated_fraction: float = 0
    """The expected fraction of grid tiles that are rotated by 1 to 3 quarter turns."""

    @classmethod
    def sample_held_out(cls, rng: SceneRandom) -> Self:
        """Return a typical configuration whose font and surface are not in the training set."""
        tile_px = rng.sample_log_uniform(22, 64)
        font = glyphs.sample_font(rng, glyphs.HELD_OUT_FAMILIES)
        return cls(
            tile_sets.sample_plastic_set(rng, round(tile_px * 2), font),
            rng.choice(surfaces.HELD_OUT_SURFACES)(rng),
            tile_px,
            elevation=rng.triangular(35, 90, 75),
            bearing=rng.sample_angle(),
            jitter=rng.uniform(0, 0.8),
            rotated_fraction=0.1 * rng.sample_bool(0.1),
        )


@dataclass(frozen=True)
class Scene:
    image: ImageArray
    tiles: TileBoxes
    """The ground-truth boxes in image coordinates, in the order of the pieces."""
    letters: str
    """The ground-truth letter, or FACE_DOWN, of each of `tiles`."""


def place_tiles(
    rng: SceneRandom,
    config: SceneConfig,
    grids: Sequence[Grid],
    loose_letters: str = "",
    face_down_count: int = 0,
) -> list[Piece]:
    """Return pieces for `grids`, `loose_letters` and `face_down_count` backs, in that order.

    The first grid is upright at the origin. No other grid or loose tile is adjacent to a grid.
    """
    grid_poses: list[Pose] = []
    for grid in grids:
        grid_poses += _place_grid(rng, config, grid, grid_poses)
    loose_faces = loose_letters + FACE_DOWN * face_down_count
    loose_poses = _place_loose_tiles(rng, len(loose_faces), grid_poses)
    letters = "".join(letter for grid in grids for letter in grid.letters.values()) + loose_faces
    return [
        config.tile_set.make_tile(letter, pose)
        for letter, pose in zip(letters, grid_poses + loose_poses, strict=True)
    ]


def _place_grid(
    rng: SceneRandom, config: SceneConfig, grid: Grid, obstacles: list[Pose]
) -> list[Pose]:
    angle = rng.choice((0, 1, 2, 2, 3)) * np.pi / 2 + rng.gauss(0, 0.3) if obstacles else 0
    poses = layouts.sample_grid_poses(rng, list(grid.letters), np.zeros(2), angle, config.jitter)
    step = rng.sample_direction()
    while not all(layouts.is_collision_free(pose, obstacles, _GRID_CLEARANCE) for pose in poses):
        poses = [replace(pose, center=pose.center + step) for pose in poses]
    return [
        replace(pose, angle=pose.angle + rng.randrange(1, 4) * np.pi / 2)
        if rng.sample_bool(config.rotated_fraction)
        else pose
        for pose in poses
    ]


def _place_loose_tiles(rng: SceneRandom, count: int, obstacles: list[Pose]) -> list[Pose]:
    """Return exactly `count` poses, enlarging the sampled region until they fit."""
    max_offset = np.sqrt(count) * 0.8
    center = rng.sample_direction() * np.sqrt(len(obstacles))
    poses: list[Pose] = []
    while len(poses) < count:
        poses = layouts.sample_scattered_poses(
            rng, count, center, max_offset, obstacles, _LOOSE_TILE_CLEARANCE
        )
        max_offset += 0.5
    return poses


def fit_camera(
    rng: SceneRandom, config: SceneConfig, pieces: list[Piece], margin: FloatArray | None = None
) -> Camera:
    """Return a camera whose image contains all of `pieces`.

    `margin` is [[left, top], [right, bottom]] in tile widths, or None for a random margin.
    """
    corners = np.vstack(
        [piece.to_surface_coordinates(UNIT_SQUARE * piece.size) for piece in pieces]
    )
    distance = max(float(np.hypot(*corners.T).max()) * rng.uniform(3, 5), 14)
    roll = rng.gauss(0, 0.04)
    camera = make_camera(config.tile_px, config.elevation, distance, config.bearing, roll)
    if margin is None:
        margin = 2.3 + np.array([rng.sample_point(1.5), rng.sample_point(1.5)])
    return camera.crop_to_points(corners, margin * config.tile_px)


def render_scene(
    rng: SceneRandom, config: SceneConfig, pieces: list[Piece], camera: Camera | None = None
) -> Scene:
    """Render `pieces` through `camera`, which defaults to the result of `fit_camera`."""
    camera = camera or fit_camera(rng, config, pieces)
    image, _ = rasterize_scene(rng, camera, [config.surface], pieces, config.tile_px)
    if config.degradation:
        image = simulate_capture(rng, image, config.tile_px, config.degradation)
    tiles = [piece for piece in pieces if piece.letter]
    surface_boxes = TileBoxes(
        np.array([tile.pose.center for tile in tiles]).reshape(-1, 2),
        make_rotation(np.array([tile.pose.angle for tile in tiles])),
        np.ones(len(tiles)),
    )
    letters = "".join(tile.letter or "" for tile in tiles)
    return Scene(image, surface_boxes.transform(camera.get_homography()), letters)
