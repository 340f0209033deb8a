"""Random arrangements of tiles, distractors and underlays, for training."""

import string
from dataclasses import dataclass, replace

import numpy as np

from calibration.render import distractors, glyphs, layouts, tile_sets, underlays
from calibration.render.camera import Camera
from calibration.render.pieces import FACE_DOWN, Piece, Pose
from calibration.render.scene_random import SceneRandom
from calibration.render.tile_sets import TileSet
from companion.vision.geometry import make_rotation
from companion.vision.models import LATIN_LETTERS
from companion.vision.tiles import TileBoxes

CYRILLIC_LETTERS = "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
GREEK_LETTERS = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"
WEIGHTED_LATIN_LETTERS = LATIN_LETTERS + string.ascii_uppercase + "OOQQCGEFILPRDÄÖ"
"""Oversamples the letters that differ by one stroke or that resemble a scratch."""


@dataclass(frozen=True)
class Composition:
    pieces: list[Piece]
    letters: str
    """The letters from which the tiles were drawn."""


def sample_letters_and_tile_set(rng: SceneRandom, face_px: int) -> tuple[str, TileSet]:
    [letters] = rng.choices((WEIGHTED_LATIN_LETTERS, CYRILLIC_LETTERS, GREEK_LETTERS), (91, 7, 2))
    is_latin = letters == WEIGHTED_LATIN_LETTERS
    families = glyphs.TRAINING_FAMILIES if is_latin else glyphs.MULTISCRIPT_FAMILIES
    font = glyphs.sample_font(
        rng, (glyphs.REAL_TILE_FAMILY,) if rng.sample_bool(0.25) else families
    )
    return letters, tile_sets.sample_tile_set(rng, face_px, font)


def sample_composition(
    rng: SceneRandom,
    face_px: int,
    max_offset: float,
    grid_probability: float = 0.65,
    distractor_probability: float = 0.3,
    may_lack_tiles: bool = True,
    is_cubes: bool = False,
) -> Composition:
    """Return distractors, a grid and loose tiles, each optional, within about `max_offset`."""
    letters, tile_set = sample_letters_and_tile_set(rng, face_px)
    if is_cubes:
        tile_set.shape = replace(tile_set.shape, thickness=1)
    non_tiles: list[Piece] = []
    if rng.sample_bool(distractor_probability):
        non_tiles = rng.choice(distractors.GENERATORS)(rng, face_px, rng.sample_point(max_offset))
    if may_lack_tiles and rng.sample_bool(0.45 if non_tiles else 0.06):
        return Composition(non_tiles, letters)

    capacity = min(round(max_offset**2 * 1.6) + 2, 60)
    beneath: list[Piece] = []
    grid_poses: list[Pose] = []
    if rng.sample_bool(grid_probability):
        beneath, grid_poses = _sample_grid(rng, tile_set, capacity, max_offset)
    loose_count = rng.choice((0, 0, 2, capacity // 3)) if grid_poses else rng.randint(1, capacity)
    center = rng.sample_point(max_offset / 3)
    clearance = rng.choice((0, 0.8))
    loose_poses = layouts.sample_scattered_poses(
        rng, loose_count, center, max_offset, grid_poses, clearance
    )
    face_down_probability = rng.choice((0, 0, 0.1, 0.5, 1))
    if not grid_poses and rng.sample_bool(0.25):
        loose_poses = layouts.sample_row_poses(rng, loose_count, center)
        face_down_probability = rng.choice((0, 1, 1, 1))
    if loose_poses and rng.sample_bool(0.15):
        loose_poses += layouts.sample_stacked_poses(rng, len(loose_poses) // 2, loose_poses)
    if not beneath and rng.sample_bool(0.25):
        beneath = [underlays.make_mat(rng, grid_poses + loose_poses)]
    if rng.sample_bool(0.3):
        beneath += underlays.make_surface_edge(rng, grid_poses + loose_poses)
    face_down_flags = [rng.sample_bool(0.025) for _ in grid_poses]
    face_down_flags += [rng.sample_bool(face_down_probability) for _ in loose_poses]
    tiles = [
        tile_set.make_tile(FACE_DOWN if is_face_down else rng.choice(letters), pose)
        for pose, is_face_down in zip(grid_poses + loose_poses, face_down_flags, strict=True)
    ]
    clear_tiles = [tile for tile in tiles if not overlaps_any_piece(tile.pose, non_tiles)]
    return Composition(beneath + (non_tiles + clear_tiles if clear_tiles else tiles), letters)


def overlaps_any_piece(pose: Pose, pieces: list[Piece]) -> bool:
    """Return whether a tile at `pose` would overlap any of `pieces`."""
    for piece in pieces:
        offset = (pose.center - piece.pose.center) @ make_rotation(piece.pose.angle)
        if (np.abs(offset) < piece.size / 2 + 0.6).all():
            return True
    return False


def compute_piece_boxes(pieces: list[Piece], camera: Camera) -> TileBoxes:
    """Return a tile-sized box in image coordinates for each of `pieces`, tile or not."""
    axes = [
        make_rotation(piece.pose.angle)
        * (piece.size if _is_tile_shaped(piece) else min(*piece.size, 1.2))
        for piece in pieces
    ]
    centers = np.array([piece.pose.center for piece in pieces]).reshape(-1, 2)
    boxes = TileBoxes(centers, np.array(axes).reshape(-1, 2, 2), np.ones(len(axes)))
    points = np.column_stack([centers, [piece.elevation for piece in pieces], boxes.scores])
    pixels = points @ camera.matrix.T
    return replace(boxes.transform(camera.get_homography()), centers=pixels[:, :2] / pixels[:, 2:])


def _is_tile_shaped(piece: Piece) -> bool:
    """Return whether rectification could map aligned copies of `piece` to squares."""
    return piece.shape.width == 1 and piece.shape.length <= 1.5


def _sample_grid(
    rng: SceneRandom, tile_set: TileSet, capacity: int, max_offset: float
) -> tuple[list[Piece], list[Pose]]:
    """Return the board, if there is one, and the poses of a crossword."""
    cells = layouts.sample_crossword_cells(rng, rng.randint(2, rng.choice((capacity, 20))))
    center, angle = rng.sample_point(max_offset / 3), rng.sample_angle()
    if rng.sample_bool(0.5 if tile_set.has_point_values else 0.04):
        board, poses = underlays.make_board(rng, cells, center, angle)
        return [board], poses
    poses = layouts.sample_grid_poses(rng, cells, center, angle, rng.random() ** 1.5)
    if rng.sample_bool(0.15):
        poses = [replace(pose, angle=pose.angle + rng.randrange(4) * np.pi / 2) for pose in poses]
    return [], poses
