"""Flat things that tiles lie on: printed boards, mats, books and sheets of paper."""

import cv2
import numpy as np

from calibration.render import glyphs, surfaces
from calibration.render.pieces import Piece, PieceShape, Pose
from calibration.render.scene_random import SceneRandom
from companion.rules.grid import Cell
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_rotation

UNDERLAY_LAYER = -2
"""Below every other piece. A piece in this layer counts as surface."""
_BOARD_CELL_PX = 36
_MAT_PX = 256


def make_mat(rng: SceneRandom, tile_poses: list[Pose]) -> Piece:
    """Return a textured rectangle or disc that lies under at least one of `tile_poses`."""
    width = rng.sample_log_uniform(4, 18)
    length = width * rng.uniform(0.6, 1.5)
    radius = min(width, length) / 2 if rng.sample_bool(0.15) else rng.uniform(0.03, 0.5)
    shape = PieceShape(width, length, rng.choice((0, 0, 0.05, rng.uniform(0, 0.8))), radius, 0.03)
    texture = rng.choice((surfaces.make_plain, *rng.sample(surfaces.TRAINING_SURFACES, 2)))(rng)
    face = cv2.resize(texture, (_MAT_PX, _MAT_PX), interpolation=cv2.INTER_AREA)
    tile = rng.choice(tile_poses)
    angle = rng.choice((tile.angle + rng.gauss(0, 0.1), rng.sample_angle()))
    offset = rng.sample_point(0.42) * (np.array([width, length]) - 1.5)
    pose = Pose(tile.center + make_rotation(angle) @ offset, angle, UNDERLAY_LAYER)
    return Piece(pose, shape, face, np.median(face[::16, ::16], (0, 1)))


def make_surface_edge(rng: SceneRandom, tile_poses: list[Pose]) -> list[Piece]:
    """Return long strips just beyond `tile_poses`: the rim of the tabletop, and the floor."""
    angle = (
        tile_poses[0].angle + rng.randrange(4) * np.pi / 2 + rng.gauss(0, rng.choice((0.1, 0.5)))
    )
    outward = make_rotation(angle)[:, 0]
    start = max((pose.center for pose in tile_poses), key=lambda center: center @ outward)
    start = start + outward * rng.triangular(0, 2, 0.55)
    strips = []
    for width in (*(rng.sample_log_uniform(0.15, 1.5) for _ in range(rng.randint(0, 2))), 7):
        texture = rng.choice(
            (surfaces.make_plain, surfaces.make_wood, rng.choice(surfaces.TRAINING_SURFACES))
        )(rng)
        face = cv2.convertScaleAbs(
            texture[:, : round(width * 16) + 2], alpha=rng.uniform(0.15, 1.1)
        )
        pose = Pose(start + outward * width / 2, angle, UNDERLAY_LAYER)
        strips.append(Piece(pose, PieceShape(width, 26, 0, 0.02, 0.02), face, face[0, 0] * 1.0))
        start = start + outward * width
    return strips


def make_board(
    rng: SceneRandom, cells: list[Cell], center: FloatArray, angle: float
) -> tuple[Piece, list[Pose]]:
    """Return a board of printed squares, and the pose of a tile in the square of each cell."""
    positions = np.array(cells)[:, ::-1]
    positions += np.array([rng.randint(0, 4), rng.randint(0, 4)]) - positions.min(0)
    counts = positions.max(0) + 1 + np.array([rng.randint(0, 4), rng.randint(0, 4)])
    pitch = rng.uniform(1.03, 1.2)
    face = _draw_board(rng, *counts.tolist())
    length, width = (side / _BOARD_CELL_PX * pitch for side in face.shape[:2])
    shape = PieceShape(width, length, rng.uniform(0, 0.2), 0.05, 0.03)
    board = Piece(Pose(center, angle, UNDERLAY_LAYER), shape, face, face[0, 0].astype(np.float32))
    slack = (pitch - 1) * rng.random()
    offsets = (positions - (counts - 1) / 2) * pitch
    poses = [
        Pose(
            center + make_rotation(angle) @ (offset + rng.sample_point(slack / 2)),
            angle + rng.gauss(0, slack / 3),
        )
        for offset in offsets
    ]
    return board, poses


def _draw_board(rng: SceneRandom, column_count: int, row_count: int) -> ImageArray:
    pale_color = rng.sample_color(saturation=(0, 0.3), value=(0.6, 1))
    base_color = rng.choice((rng.sample_color(value=(0.2, 0.9)), pale_color))
    line_color = rng.choice((base_color * rng.uniform(0.1, 0.7), pale_color, rng.sample_color()))
    plain = np.full((_BOARD_CELL_PX, _BOARD_CELL_PX, 3), base_color, np.uint8)
    squares = [plain, *(_draw_bonus_square(rng) for _ in range(4))]
    bonus_weight = rng.uniform(0.03, 0.15)
    choices = rng.choices(squares, [1, *[bonus_weight] * 4], k=column_count * row_count)
    lattice = np.reshape(choices, (row_count, column_count, *plain.shape))
    line_px = rng.randint(1, 2)
    for edge in (np.s_[:line_px], np.s_[-rng.randint(1, line_px) :]):
        lattice[:, :, edge] = lattice[:, :, :, edge] = line_color
    face = np.hstack(list(np.hstack(list(lattice))))
    border_px, border_color = rng.randint(2, 40), rng.choice((base_color, pale_color))
    board = np.full((*(side + 2 * border_px for side in face.shape[:2]), 3), border_color, np.uint8)
    board[border_px:-border_px, border_px:-border_px] = face
    return board


def _draw_bonus_square(rng: SceneRandom) -> ImageArray:
    size = _BOARD_CELL_PX
    square = np.full((size, size, 3), rng.sample_color(value=(0.3, 1)), np.uint8)
    ink_color = rng.choice((rng.sample_color(value=(0, 0.4)), np.full(3, 235, np.float32)))
    font = glyphs.sample_font(rng)
    if rng.sample_bool(0.7):
        for y, text in ((0.28, "TWICE"), (0.5, "LETTER"), (0.72, "VALUE")):
            glyphs.draw_text(square, font, text, size / 2, y * size, size / 8, ink_color)
    elif rng.sample_bool(0.5):
        text = rng.choice(("2W", "3L", "DL", "TW", "*"))
        glyphs.draw_text(square, font, text, size / 2, size / 2, size / 3.5, ink_color)
    return square
