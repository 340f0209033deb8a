"""Renders the images in sample_images/ from its text grids: python -m calibration.samples"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from calibration.render import glyphs, surfaces
from calibration.render.pieces import PieceShape
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, fit_camera, place_tiles, render_scene
from calibration.render.tile_sets import TileSet
from companion.rules.grid import Grid

SAMPLE_DIRECTORY = Path(__file__).parent.parent / "sample_images"


@dataclass(frozen=True)
class SampleConfig:
    grid_names: tuple[str, ...]
    """The stems of .txt files in SAMPLE_DIRECTORY."""
    elevation: float
    bearing: float
    surface_seed: int
    loose_letters: str = ""
    face_down_count: int = 0


SAMPLES = {
    "win": SampleConfig(("win",), 75, 0.06, 5, face_down_count=1),
    "rotten-banana": SampleConfig(("rotten-banana",), 68, -0.1, 5, face_down_count=1),
    "steep-view": SampleConfig(("steep-view",), 33, 0.35, 8),
    "two-players": SampleConfig(
        ("two-players", "win"), 55, -0.05, 3, loose_letters="X", face_down_count=9
    ),
}


def render_sample(name: str, sample: SampleConfig) -> Image.Image:
    """Render `sample`, with `name` as the seed."""
    rng = SceneRandom(name)
    body_color, ink_color = np.array([240, 224, 186], np.float32), np.full(3, 26, np.float32)
    font = glyphs.Font(glyphs.REAL_TILE_FAMILY, 500)
    tile_set = TileSet(rng, 128, font, PieceShape(), body_color, ink_color, glint=0.2)
    surface = cv2.GaussianBlur(surfaces.make_wood(SceneRandom(sample.surface_seed)), (0, 0), 0.6)
    config = SceneConfig(
        tile_set, surface, 62, sample.elevation, sample.bearing, jitter=0.35, degradation=0.3
    )
    grids = [
        Grid.from_rows((SAMPLE_DIRECTORY / f"{grid_name}.txt").read_text("utf-8").split())
        for grid_name in sample.grid_names
    ]
    pieces = place_tiles(rng, config, grids, sample.loose_letters, sample.face_down_count)
    camera = fit_camera(rng, config, pieces, np.array([[2.5, 1.2], [2.5, 1.4]]))
    return Image.fromarray(render_scene(rng, config, pieces, camera).image)


def main() -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = "Rendered by calibration.samples; not a real photo"
    for name, sample in SAMPLES.items():
        render_sample(name, sample).save(SAMPLE_DIRECTORY / f"{name}.jpg", quality=85, exif=exif)


if __name__ == "__main__":
    main()
