"""Renders tile faces in several styles: plastic, dark, wooden, patterned, colored and cubes."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.render import glyphs
from calibration.render.glyphs import Font
from calibration.render.pieces import FACE_DOWN, Piece, PieceShape, Pose
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray

LETTER_PATTERNS = ("solid", "outlined", "lined", "dotted")


@dataclass
class TileSet:
    """The appearance of one set of tiles. Each face is rendered on first use and cached."""

    rng: SceneRandom
    face_px: int
    """The width and height of a face texture."""
    font: Font
    shape: PieceShape
    body_color: FloatArray
    ink_color: FloatArray
    cap_height: float = 0.58
    """The height of a letter, as a fraction of the face."""
    width_scale: float = 1
    ink_spread: int = 0
    """The radius by which strokes are dilated (eroded, if negative), in about 1% of cap height."""
    glint: float = 0
    """The strength of specular highlights in engraved strokes, in [0, 1]."""
    wear: float = 0
    """The maximum fraction of ink that is missing, in [0, 1]."""
    has_wood_grain: bool = False
    has_point_values: bool = False
    point_value_layout: tuple[float, float, float] = (0.83, 0.81, 0.16)
    """The center and the height of a point value, as fractions of the face."""
    letter_offset: tuple[float, float] = (-0.04, 0)
    """How far a point value displaces the letter, as fractions of the face."""
    patterns: tuple[str, ...] = ("solid",)
    _face_cache: dict[tuple[str, str], ImageArray] = field(default_factory=dict)

    def make_tile(self, letter: str, pose: Pose) -> Piece:
        is_cube = self.shape.thickness > 0.8
        side_face = self._get_face(self.rng.choice("AEHNORST")) if is_cube else None
        return Piece(pose, self.shape, self._get_face(letter), self.body_color, letter, side_face)

    def _get_face(self, letter: str) -> ImageArray:
        key = letter, self.rng.choice(self.patterns)
        if key not in self._face_cache:
            self._face_cache[key] = self._render_face(*key)
        return self._face_cache[key]

    def _render_face(self, letter: str, pattern: str) -> ImageArray:
        rng, face_px = self.rng, self.face_px
        gain = (
            1 + rng.sample_smooth_noise(face_px, face_px, 14, 1) * 0.05
            if self.has_wood_grain
            else np.ones((face_px, face_px))
        )
        face: ImageArray = (gain[..., None] * self.body_color).clip(0, 255).astype(np.uint8)
        if letter == FACE_DOWN:
            return face
        cap_height_px = self.cap_height * face_px
        x, y = (0.5 + rng.sample_point(0.02)) * face_px
        if not letter.isascii() and rng.sample_bool(0.6):  # leave space for a diacritic
            cap_height_px *= rng.uniform(0.86, 1)
            y += rng.uniform(0, 0.07) * face_px
        if self.has_point_values:
            x += self.letter_offset[0] * face_px
            y += self.letter_offset[1] * face_px
            point_value = str(rng.choice((1, 1, 1, 2, 3, 4, 5, 8, 10)))
            value_x, value_y, value_px = (value * face_px for value in self.point_value_layout)
            glyphs.draw_text(
                face, self.font, point_value, value_x, value_y, value_px, self.ink_color
            )
        strokes = self._render_strokes(letter, pattern)
        mask = glyphs.resize_mask(strokes, cap_height_px, self.width_scale)
        mask_height, mask_width = mask.shape
        wear_noise = rng.sample_smooth_noise(mask_height, mask_width, 9, 9)
        ink_opacity = 1 - self.wear * wear_noise.clip(0, 1)
        glyphs.draw_mask(face, mask * ink_opacity, x, y, self.ink_color)
        if self.wear and rng.sample_bool(0.3):  # dirt or damage
            speck_center = ((0.5 + rng.sample_point(0.45)) * face_px).astype(int).tolist()
            speck_color = self.body_color * rng.uniform(0.4, 0.8)
            cv2.circle(face, speck_center, face_px // 60, speck_color.tolist(), cv2.FILLED)
        if self.glint:  # a highlight along one edge of each engraved stroke
            shift = np.rint(rng.sample_direction() * max(1, face_px / 45)).astype(int)
            groove = cv2.erode(mask, np.ones((2, 2), np.uint8))
            groove_edge = cv2.subtract(groove, np.roll(groove, shift, (0, 1)))
            glint_noise = rng.sample_smooth_noise(mask_height, mask_width, 5, 5)
            glint_opacity = (glint_noise + 0.3).clip(0, 1) * self.glint
            glyphs.draw_mask(face, groove_edge * glint_opacity, x, y, np.full(3, 235, np.float32))
        return face

    def _render_strokes(self, letter: str, pattern: str) -> ImageArray:
        mask = glyphs.rasterize_glyph(self.font, letter)
        if self.ink_spread:
            kernel = _make_disc_kernel(abs(self.ink_spread))
            mask = cv2.dilate(mask, kernel) if self.ink_spread > 0 else cv2.erode(mask, kernel)
        if pattern == "solid":
            return mask
        period = self.rng.randint(10, 15)
        y, x = np.indices((period, period))
        fills = {
            "outlined": x < 0,
            "lined": (y + x * self.rng.choice((0, 0, 1))) % period < period * 0.5,
            "dotted": np.hypot(x - period / 2, y - period / 2) < period * 0.36,
        }
        kernel = _make_disc_kernel(self.rng.randint(2, 3))
        outline = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, kernel)
        if pattern != "outlined" and self.rng.sample_bool(0.3):
            outline[:] = 0
        fill = np.pad(fills[pattern], (0, len(mask) - period), "wrap")
        strokes: ImageArray = np.maximum(outline, mask * fill)
        return strokes


def _make_disc_kernel(radius: int) -> ImageArray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def sample_plastic_set(rng: SceneRandom, face_px: int, font: Font) -> TileSet:
    """Return a set of cream or white tiles with black letters, like the standard game's."""
    return TileSet(
        rng,
        face_px,
        font,
        PieceShape(1, 1, rng.uniform(0.2, 0.42), rng.uniform(0.03, 0.16), rng.uniform(0.03, 0.13)),
        body_color=rng.sample_color((0.07, 0.16), (0, 0.36), (0.78, 1)),
        ink_color=rng.sample_color(saturation=(0, 0.4), value=(0.02, 0.2)),
        cap_height=rng.triangular(0.44, 0.72, 0.58),
        width_scale=rng.triangular(0.86, 1.1, 1),
        ink_spread=rng.choice((-2, -1, 0, 0, 0, 0, 1, 2)),
        glint=rng.uniform(0.2, 0.9) * rng.sample_bool(0.35),
        wear=rng.uniform(0.1, 0.55) * rng.sample_bool(0.25),
    )


def add_letter_patterns(tile_set: TileSet) -> TileSet:
    """Return a copy of `tile_set` with the four letter patterns of Pairs in Pears."""
    return replace(
        tile_set,
        font=Font(tile_set.font.family, 700),
        ink_spread=2,
        patterns=LETTER_PATTERNS,
        glint=0,
    )


def sample_tile_set(rng: SceneRandom, face_px: int, font: Font) -> TileSet:
    """Return a tile set in a random style."""
    tile_set = sample_plastic_set(rng, face_px, font)
    style = rng.choices(
        ("plastic", "dark", "wooden", "patterned", "colored", "cubes"), (55, 6, 10, 15, 8, 6)
    )[0]
    if style == "dark":
        tile_set.body_color = rng.sample_color(value=(0.04, 0.38))
        tile_set.ink_color = rng.sample_color(saturation=(0, 0.25), value=(0.8, 1))
    elif style == "wooden":
        tile_set.body_color = rng.sample_color((0.07, 0.12), (0.2, 0.55), (0.65, 0.95))
        tile_set.shape = replace(
            tile_set.shape, length=rng.uniform(1, 1.1), corner_radius=0.03, bevel_width=0.03
        )
        tile_set.has_wood_grain = True
    elif style == "patterned":
        tile_set = add_letter_patterns(tile_set)
    elif style == "colored":
        tile_set.body_color = rng.sample_color(saturation=(0, 0.6), value=(0.6, 1))
        tile_set.ink_color = rng.sample_color(saturation=(0.3, 1), value=(0.05, 0.5))
    elif style == "cubes":
        thickness = rng.choice((0.55, 0.7, 1, 1))
        tile_set.shape = replace(
            tile_set.shape, thickness=thickness, corner_radius=rng.uniform(0.05, 0.25)
        )
    if rng.sample_bool({"wooden": 0.8, "patterned": 0, "cubes": 0}.get(style, 0.22)):
        return add_point_values(rng, tile_set)
    return tile_set


def add_point_values(rng: SceneRandom, tile_set: TileSet) -> TileSet:
    """Return a copy of `tile_set` with smaller letters, and a number in a corner of each."""
    value_height = rng.uniform(0.12, 0.23)
    x, y = (rng.uniform(0.87, 0.95) - value_height / 2 for _ in range(2))
    return replace(
        tile_set,
        has_point_values=True,
        point_value_layout=(x, y if rng.sample_bool(0.9) else 1 - y, value_height),
        letter_offset=(rng.uniform(-0.09, 0), rng.uniform(-0.08, 0.01)),
        cap_height=rng.uniform(0.38, 0.6),
    )
