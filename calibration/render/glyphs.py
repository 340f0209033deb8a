"""Rasterizes letters and text with fonts from the fontpkg packages."""

from functools import cache
from typing import NamedTuple

import cv2
import fontpkg
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray

REAL_TILE_FAMILY = "arimo"
"""The font family that is most similar to the letters on real tiles."""
MULTISCRIPT_FAMILIES = ("arimo", "roboto", "open-sans", "inter", "fira-sans", "noto-serif")
"""The training families that have Cyrillic and Greek glyphs."""
TRAINING_FAMILIES = (
    *MULTISCRIPT_FAMILIES,
    *("archivo", "ibm-plex-sans", "jost", "libre-franklin", "montserrat", "nunito"),
    *("roboto-slab", "rubik", "source-sans-3", "work-sans"),
    *("barlow", "cabin", "news-cycle", "oswald", "poppins"),
    *("bitter", "domine", "libre-baskerville", "pt-serif"),
)
HELD_OUT_FAMILIES = ("public-sans", "lato", "pt-sans", "mulish", "hind")

CAP_HEIGHT_PX = 96
_CANVAS_PX = 192


class Font(NamedTuple):
    family: str
    weight: int


def sample_font(rng: SceneRandom, families: tuple[str, ...] = TRAINING_FAMILIES) -> Font:
    return Font(rng.choice(families), rng.choice((400, 500, 500, 600, 700)))


@cache
def _load_font(font: Font) -> ImageFont.FreeTypeFont:
    """Load `font` at the size that makes its uppercase letters CAP_HEIGHT_PX tall."""
    path = fontpkg.path(font.family, font.weight, nearest=True)
    cap_top = ImageFont.truetype(path, 200).getbbox("H", anchor="ls")[1]
    typeface = ImageFont.truetype(path, round(200 * CAP_HEIGHT_PX / -cap_top))
    if "wght" in path.name:  # a variable font
        axes = typeface.get_variation_axes()
        typeface.set_variation_by_axes(
            [font.weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes]
        )
    return typeface


@cache
def rasterize_glyph(font: Font, letter: str) -> ImageArray:
    """Return a square mask with `letter` at its center, at a cap height of CAP_HEIGHT_PX."""
    canvas = Image.new("L", (_CANVAS_PX, _CANVAS_PX))
    baseline = (_CANVAS_PX / 2, (_CANVAS_PX + CAP_HEIGHT_PX) / 2)
    ImageDraw.Draw(canvas).text(baseline, letter, 255, _load_font(font), anchor="ms")
    mask = np.asarray(canvas)
    left, _, width, _ = cv2.boundingRect(mask)
    return np.roll(mask, (_CANVAS_PX - width) // 2 - left, axis=1)


def resize_mask(mask: ImageArray, cap_height_px: float, width_scale: float = 1) -> ImageArray:
    """Resize the glyph `mask` to `cap_height_px`, and multiply its width by `width_scale`."""
    scale = cap_height_px / CAP_HEIGHT_PX
    width, height = round(mask.shape[1] * scale * width_scale), round(mask.shape[0] * scale)
    return cv2.resize(mask, (max(2, width), max(2, height)), interpolation=cv2.INTER_AREA)


def draw_mask(image: ImageArray, mask: ImageArray, x: float, y: float, color: FloatArray) -> None:
    """Blend `color` into `image` in place, with `mask` centered at (x, y) as the alpha channel."""
    top, left = round(y - mask.shape[0] / 2), round(x - mask.shape[1] / 2)
    region = image[
        max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)
    ]
    if region.size:
        alpha = mask[max(-top, 0) :, max(-left, 0) :][: region.shape[0], : region.shape[1], None]
        region[:] = region + (color - region) * (alpha * np.float32(1 / 255))


def draw_text(
    image: ImageArray,
    font: Font,
    text: str,
    x: float,
    y: float,
    cap_height_px: float,
    color: FloatArray,
) -> None:
    """Draw one line of `text` on `image` in place, centered at (x, y)."""
    masks = []
    for letter in text:
        mask = rasterize_glyph(font, letter)
        left, _, width, _ = cv2.boundingRect(mask)
        masks.append(mask[:, max(left - 7, 0) : left + width + 7] if width else mask[:, :40])
    draw_mask(image, resize_mask(np.hstack(masks), cap_height_px), x, y, color)
