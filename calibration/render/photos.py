"""Renders whole training photos, through a perspective camera and with ground truth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from calibration.render import compositions, distractors, glyphs, layouts, surfaces, tile_sets
from calibration.render.camera import Camera, make_camera
from calibration.render.captures import Capture, CaptureConfig, generate_captures, sample_textures
from calibration.render.optics import apply_motion_blur
from calibration.render.pieces import FACE_DOWN, Piece
from calibration.render.scene_random import SceneRandom
from calibration.render.underlays import UNDERLAY_LAYER
from companion.vision.arrays import FloatArray
from companion.vision.geometry import UNIT_SQUARE
from companion.vision.models import LATIN_LETTERS

_CAPTURES = CaptureConfig(0.35, 0.15, 0.15, 0.1, 0.2, (0.2, 0.5, 0.7, 1, 1, 1, 1.4, 2))
_BUNCH_CAPTURES = CaptureConfig(0.1, 0.02, 0.08, 0.1, 0.02, (0.2, 0.5, 0.7, 1, 1))
_LAYER_COUNTS = (*[1] * 9, 2, 2, 3)
_MAX_EXTENT_TILES = 12


def render_photos(rng: SceneRandom) -> Iterator[tuple[Capture, str]]:
    """Yield captures of one scene indefinitely, each with the letters that it may show."""
    tile_px = rng.triangular(11, 50, 26)
    composition = compositions.sample_composition(
        rng, round(tile_px * 2), rng.uniform(2.5, 6), 0.85, 0.3, is_cubes=rng.sample_bool(0.08)
    )
    camera, points = _aim_camera(rng, composition.pieces, tile_px)
    # A negative margin crops the outermost tile.
    margins = [
        rng.uniform(*rng.choices(((-1.3, 0), (0, 1), (1, 4)), (1, 5, 9))[0]) for _ in range(4)
    ]
    margins_tiles = np.maximum(np.reshape(margins, (2, 2)), -np.ptp(points, axis=0).min() / 8)
    camera = camera.crop_to_points(points, margins_tiles * tile_px)
    textures = sample_textures(rng)
    for capture in generate_captures(rng, camera, textures, composition.pieces, tile_px, _CAPTURES):
        if rng.sample_bool(0.08):
            displacement_px = rng.sample_direction() * tile_px * rng.uniform(0.1, 0.45)
            capture = replace(capture, image=apply_motion_blur(capture.image, displacement_px))
        yield capture, composition.letters


def render_bunch_photos(rng: SceneRandom) -> Iterator[tuple[Capture, str]]:
    """Like `render_photos`, for a bunch that is wholly in view, sometimes beside a grid."""
    tile_px = rng.triangular(14, 56, 28)
    face_px = round(tile_px * 2)
    sample_set = rng.choice((*(tile_sets.sample_plastic_set,) * 9, tile_sets.sample_tile_set))
    tile_set = sample_set(rng, face_px, glyphs.sample_font(rng))
    count = rng.randint(1, rng.choice((2, 6, 30, 30, 30, 90))) * rng.sample_bool(0.92)
    max_offset = np.sqrt(count) * rng.uniform(0.7, 1.2)
    poses = layouts.sample_bunch_poses(
        rng, count, np.zeros(2), max_offset, rng.choice(_LAYER_COUNTS)
    )
    pieces = [tile_set.make_tile(FACE_DOWN, pose) for pose in poses]
    center = rng.sample_direction() * (max_offset + rng.uniform(3, 6))
    if rng.sample_bool(0.3 if count else 0.7):
        cells = layouts.sample_crossword_cells(rng, rng.randint(4, 16))
        pieces += [
            tile_set.make_tile(rng.choice(LATIN_LETTERS), pose)
            for pose in layouts.sample_grid_poses(rng, cells, center, rng.sample_angle(), 0.3)
            if layouts.is_collision_free(pose, poses, 0.3)
        ]
    if rng.sample_bool(0.06):
        non_tiles = rng.choice(distractors.GENERATORS)(rng, face_px, -center)
        pieces = [p for p in pieces if not compositions.overlaps_any_piece(p.pose, non_tiles)]
        pieces += non_tiles
    camera, points = _aim_camera(rng, pieces, tile_px)
    margins_tiles = 4 + np.array([rng.sample_point(2.5), rng.sample_point(2.5)])
    camera = camera.crop_to_points(points, margins_tiles * tile_px)
    textures = [rng.choice(surfaces.TRAINING_SURFACES + surfaces.BUNCH_TRAINING_SURFACES)(rng)]
    for capture in generate_captures(rng, camera, textures, pieces, tile_px, _BUNCH_CAPTURES):
        yield capture, LATIN_LETTERS


def _aim_camera(rng: SceneRandom, pieces: list[Piece], tile_px: float) -> tuple[Camera, FloatArray]:
    """Return an uncropped camera, and the surface points of `pieces` that it should show."""
    outlines = [
        piece.to_surface_coordinates(UNIT_SQUARE * piece.size)
        for piece in pieces
        if piece.pose.layer > UNDERLAY_LAYER
    ]
    points = np.vstack(outlines or [UNIT_SQUARE * 8]).clip(-_MAX_EXTENT_TILES, _MAX_EXTENT_TILES)
    distance = max(float(np.hypot(*points.T).max()) * rng.uniform(3, 5), 14)
    elevation = rng.triangular(22, 90, 80)
    first_tile = next((piece for piece in pieces if piece.letter), None)
    bearing = rng.sample_angle()
    if first_tile and rng.sample_bool(0.6):
        bearing = rng.gauss(-first_tile.pose.angle, 0.15)
    return make_camera(tile_px, elevation, distance, bearing, rng.gauss(0, 0.04)), points
