"""Distractors: objects that resemble tiles, used as hard negatives.

Each generator returns pieces near `center`, with textures of `face_px` pixels per tile width.
"""

import string
from collections.abc import Callable

import cv2
import numpy as np

from calibration.render import glyphs
from calibration.render.pieces import Piece, PieceShape, Pose
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_rotation


def _make_blank_face(shape: PieceShape, face_px: int, color: FloatArray) -> ImageArray:
    height, width = round(shape.length * face_px), round(shape.width * face_px)
    return np.full((height, width, 3), color, np.uint8)


def _sample_ivory_color(rng: SceneRandom) -> FloatArray:
    return rng.sample_color((0.07, 0.17), (0, 0.28), (0.7, 1))


def _sample_text(rng: SceneRandom, min_length: int, max_length: int) -> str:
    return "".join(rng.choices(string.ascii_uppercase, k=rng.randint(min_length, max_length)))


def _sample_array_poses(
    rng: SceneRandom, center: FloatArray, shape: PieceShape, max_per_axis: int
) -> list[Pose]:
    """Return poses in up to `max_per_axis` rows and columns, aligned or at random angles."""
    angle, is_scattered = rng.sample_angle(), rng.sample_bool(0.35)
    pitch = np.array([shape.width, shape.length]) + rng.choice((0.02, 0.05, 0.3))
    if is_scattered:
        pitch[:] = np.hypot(*pitch)
    column_count, row_count = rng.randint(1, max_per_axis), rng.randint(1, max_per_axis)
    rotation = make_rotation(angle)
    return [
        Pose(
            center + rotation @ (pitch * (column - column_count / 2, row - row_count / 2)),
            rng.sample_angle() if is_scattered else angle + rng.gauss(0, 0.02),
        )
        for row in range(row_count)
        for column in range(column_count)
        if rng.sample_bool(0.85)
    ]


def make_keyboard(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    is_dark, angle, font = rng.sample_bool(0.5), rng.sample_angle(), glyphs.sample_font(rng)
    key_color = (
        rng.sample_color(saturation=(0, 0.15), value=(0.03, 0.25))
        if is_dark
        else _sample_ivory_color(rng)
    )
    ink_color = rng.sample_color(saturation=(0, 0.3), value=(0.7, 1) if is_dark else (0.05, 0.4))
    pitch, thickness = rng.uniform(1.1, 1.5), rng.choice((0.05, 0.1, 0.4, 0.5))
    cap_height_px = rng.uniform(0.17, 0.34) * face_px
    label_position = rng.choice(((0.5, 0.5), (0.3, 0.3), (0.3, 0.3), (0.5, 0.35)))
    label_x, label_y = (coordinate * face_px for coordinate in label_position)
    stagger, key_length = rng.choice((0, 0.25, 0.25, 0.5)), rng.uniform(0.92, 1.2)
    case_shape = PieceShape(13 * pitch, 6.2 * pitch * key_length, 0, 0.3)
    case_color = (
        key_color * rng.uniform(0.3, 1)
        if rng.sample_bool(0.6)
        else rng.sample_color(saturation=(0, 0.1))
    )
    case_face = _make_blank_face(case_shape, 12, case_color)
    pieces = [Piece(Pose(center, angle, -1), case_shape, case_face, case_color)]
    for row in range(5):
        left = -5.8 + row * stagger % 1
        while left < 4.5:
            key_width = 1 if rng.sample_bool(0.88) else rng.uniform(1.3, 2)
            shape = PieceShape(1 + (key_width - 1) * pitch, key_length, thickness, 0.12, 0.08)
            face = _make_blank_face(shape, face_px, key_color * rng.choice((1, 1, 1, 0.75)))
            if rng.sample_bool(0.65):
                text = _sample_text(rng, 1, 1)
                glyphs.draw_text(face, font, text, label_x, label_y, cap_height_px, ink_color)
            elif rng.sample_bool(0.85):
                for line_y in (0.3, 0.68)[: rng.randint(1, 2)]:
                    text = rng.choice((_sample_text(rng, 2, 4).title(), rng.choice("12579-+/<>=^")))
                    glyphs.draw_text(
                        face, font, text, 0.45 * face_px, line_y * face_px, face_px / 6, ink_color
                    )
            position = np.array([left + key_width / 2, (row - 2) * key_length]) * pitch
            pose = Pose(center + make_rotation(angle) @ position, angle)
            pieces.append(Piece(pose, shape, face, key_color))
            left += key_width
    return pieces


def _draw_pips(rng: SceneRandom, face: ImageArray, pip_count: int, color: FloatArray) -> None:
    face_px = len(face)
    offsets = [(-1, -1), (-1, 1), (-1, 0), (0, -1)][: pip_count // 2]
    positions = [(0, 0)] * (pip_count % 2) + offsets + [(-x, -y) for x, y in offsets]
    radius = round(face_px * rng.uniform(0.07, 0.11))
    for x, y in positions:
        center = round(face_px * (0.5 + 0.27 * x)), round(face_px * (0.5 + 0.27 * y))
        cv2.circle(face, center, radius, color.tolist(), -1, cv2.LINE_AA)


def make_dominoes(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    """Return dominoes (two squares each) or dice (one square each)."""
    square_count, is_dark = rng.choice((2, 2, 2, 1)), rng.sample_bool(0.2)
    shape = PieceShape(1, square_count, rng.uniform(0.2, 0.5))
    body_color = _sample_ivory_color(rng) * (0.12 if is_dark else 1)
    has_colored_pips, pieces = rng.sample_bool(0.5), []
    for pose in _sample_array_poses(rng, center, shape, 5):
        face = _make_blank_face(shape, face_px, body_color)
        for square in np.split(face, square_count):
            value_range = (0.3, 0.95) if has_colored_pips else (0, 0.15)
            color = rng.sample_color(saturation=(0.6, 1), value=value_range)
            pip_count = rng.randint(2 - square_count, 9)
            _draw_pips(rng, square, pip_count, _sample_ivory_color(rng) if is_dark else color)
        if square_count == 2:
            divider_px = round(face_px * rng.uniform(0.015, 0.04)) + 1
            divider = face[
                face_px - divider_px : face_px + divider_px, face_px // 8 : -face_px // 8
            ]
            divider[:] = 200 if is_dark else 40
        pieces.append(Piece(pose, shape, face, body_color))
    return pieces


def make_number_tiles(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    shape = PieceShape(1, rng.uniform(1.05, 1.5), rng.uniform(0.1, 0.3))
    body_color, font = _sample_ivory_color(rng), glyphs.sample_font(rng)
    cap_height_px = rng.uniform(0.34, 0.6) * face_px
    text_y, pieces = rng.uniform(0.27, 0.45) * shape.length * face_px, []
    for pose in _sample_array_poses(rng, center, shape, 5):
        face = _make_blank_face(shape, face_px, body_color)
        ink_color = rng.sample_color(
            saturation=(0.7, 1), value=rng.choice(((0, 0.15), (0.4, 0.95)))
        )
        glyphs.draw_text(
            face, font, str(rng.randint(1, 13)), face_px / 2, text_y, cap_height_px, ink_color
        )
        recess_center = face_px // 2, round(len(face) * 0.78)
        cv2.circle(face, recess_center, face_px // 6, (body_color * 0.9).tolist(), 1, cv2.LINE_AA)
        pieces.append(Piece(pose, shape, face, body_color))
    return pieces


def make_cards(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    width = rng.sample_log_uniform(1, 4)
    shape = PieceShape(width, width * rng.uniform(0.55, 0.75), 0.01, 0.08, 0.02)
    body_color, font, pieces = _sample_ivory_color(rng), glyphs.sample_font(rng), []
    for pose in _sample_array_poses(rng, center, shape, 4):
        face = _make_blank_face(shape, face_px, body_color)
        height_px, width_px = face.shape[:2]
        panel = face[height_px // 2 : -height_px // 8, width_px // 10 : -width_px // 10]
        panel[:] = rng.uniform(200, 255)
        for line_y in (0.3, 0.68):
            ink_color = rng.sample_color(value=(0, 0.5))
            text, y = _sample_text(rng, 2, 8), line_y * height_px
            glyphs.draw_text(face, font, text, width_px / 2, y, height_px / 8, ink_color)
        pieces.append(Piece(pose, shape, face, body_color))
    return pieces


def make_packaging(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    """Return a box lid or a label: tile-sized uppercase letters without tile outlines."""
    width, length = rng.uniform(4, 9), rng.uniform(1.2, 4)
    shape = PieceShape(width, length, rng.uniform(0, 0.5), rng.choice((0.05, length / 2)))
    paper_color, ink_color = rng.sample(
        [rng.sample_color(value=(0.7, 1)), rng.sample_color(value=(0, 0.4))], 2
    )
    face, font = _make_blank_face(shape, face_px, paper_color), glyphs.sample_font(rng)
    cap_height_px = rng.uniform(0.4, 0.9) * face_px
    for y in np.arange(
        cap_height_px, len(face) - cap_height_px / 2, cap_height_px * rng.uniform(1.4, 2.2)
    ):
        text = rng.choice(("", "", " ")).join(_sample_text(rng, 3, 11))
        glyphs.draw_text(face, font, text, face.shape[1] / 2, float(y), cap_height_px, ink_color)
    return [Piece(Pose(center, rng.sample_angle(), -1), shape, face, paper_color)]


def make_counters(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    """Return discs, such as coins or bottle caps."""
    diameter = rng.uniform(0.7, 1.4)
    shape = PieceShape(diameter, diameter, rng.uniform(0.05, 0.4), diameter / 2, 0.15)
    body_color = rng.sample_color()
    face = _make_blank_face(shape, face_px, body_color)
    if rng.sample_bool(0.5):
        radius_px = len(face) // 2
        ring_color = rng.sample_color().tolist()
        cv2.circle(face, (radius_px, radius_px), radius_px * 2 // 3, ring_color, face_px // 12)
    return [
        Piece(pose, shape, face, body_color) for pose in _sample_array_poses(rng, center, shape, 3)
    ]


def make_strip(rng: SceneRandom, face_px: int, center: FloatArray) -> list[Piece]:
    """Return a long rectangle, such as a ruler or a cable, that resembles a row of tile backs."""
    shape = PieceShape(
        rng.uniform(8, 16), rng.sample_log_uniform(0.3, 1.8), rng.uniform(0, 0.3), 0.05
    )
    body_color = rng.choice((_sample_ivory_color(rng), rng.sample_color()))
    face = _make_blank_face(shape, face_px, body_color)
    height, width = face.shape[:2]
    noise = rng.sample_smooth_noise(height, width, rng.uniform(1, 8), rng.sample_log_uniform(2, 60))
    gain = 1 + noise * 0.05
    face = (face * gain[..., None]).clip(0, 255).astype(np.uint8)
    return [Piece(Pose(center, rng.sample_angle(), -1), shape, face, body_color)]


# Repeated entries are sampled more often.
GENERATORS: tuple[Callable[[SceneRandom, int, FloatArray], list[Piece]], ...] = (
    *[make_keyboard] * 2,
    *[make_dominoes] * 2,
    *[make_number_tiles] * 2,
    make_cards,
    *[make_packaging] * 2,
    make_counters,
    make_strip,
)
