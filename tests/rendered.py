"""Clean rendered photos, for tests of what happens after tiles have been detected."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from calibration.render import tile_sets
from calibration.render.glyphs import REAL_TILE_FAMILY, Font
from calibration.render.pieces import PieceShape, Pose
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, place_tiles, render_scene
from companion.rules.grid import Grid

FONT = Font(REAL_TILE_FAMILY, 500)
"""Includes Cyrillic and Greek."""
CREAM, BLACK = np.array([240, 224, 186], np.float32), np.full(3, 26, np.float32)

needs_tesseract = pytest.mark.skipif(
    not shutil.which("tesseract") and os.environ.get("CI") != "true",
    reason="tesseract is not on PATH",
)


def make_config(rng, body_color=CREAM, ink_color=BLACK, is_patterned=False, **changes):
    tile_set = tile_sets.TileSet(rng, 96, FONT, PieceShape(), body_color, ink_color, 0.55)
    surface = np.full((64, 64, 3), (120, 90, 70), np.uint8)
    tile_set = tile_sets.add_letter_patterns(tile_set) if is_patterned else tile_set
    return replace(SceneConfig(tile_set, surface, 48, jitter=0.2, degradation=0.2), **changes)


def render_grids(*grids, **changes):
    """Render `grids`, each given as its rows separated by spaces."""
    rng = SceneRandom(" ".join(grids))
    config = make_config(rng, **changes)
    pieces = place_tiles(rng, config, [Grid.from_rows(grid.split()) for grid in grids])
    return render_scene(rng, config, pieces)


def render_enrollment_rows(letters, turns=None, **changes):
    """Render `letters` spaced out, seven a row. `turns` maps a letter to its quarter turns."""
    rng = SceneRandom(letters)
    config = make_config(rng, **changes)
    pieces = []
    for index, letter in enumerate(letters):
        center = np.array([index % 7 - 3, index // 7 - 2]) * 1.7
        angle = (turns or {}).get(letter, 0) * np.pi / 2 + rng.gauss(0, 0.05)
        pieces.append(config.tile_set.make_tile(letter, Pose(center, angle)))
    return render_scene(rng, config, pieces)


def save_scene(scene, path):
    Image.fromarray(scene.image).save(path, quality=92)
    return path
