"""Rendered photos of grids, encoded as a phone would encode them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from calibration.benchmark.inputs.cache import get_cached_directory
from calibration.benchmark.inputs.encoding import write_phone_photo
from calibration.evaluate.grids import generate_valid_grid
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, fit_camera, place_tiles, render_scene
from calibration.render.tile_sets import sample_plastic_set
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid, get_neighbors
from companion.vision.arrays import ImageArray

IMAGE_SIZES = frozendict(
    {
        "VGA": (640, 480),
        "12 MP": (4032, 3024),
        "48 MP": (8064, 6048),
        "108 MP": (12000, 9000),
        "200 MP": (16320, 12240),
    }
)
# A phone's lens resolves no more than this, and rendering a larger image takes minutes.
_MAX_RENDER_WIDTH_PX = 2016


@dataclass(frozen=True)
class BenchmarkPhoto:
    """A photo that is rendered on first use, and its expected grid and verdict."""

    tile_count: int
    resolution: str
    """A key of IMAGE_SIZES."""
    image_format: str = "JPEG"
    """A key of `encoding.ENCODER_OPTIONS`."""
    is_rotated: bool = False
    """Whether the pixels are stored sideways, with an EXIF orientation."""

    def __str__(self) -> str:
        megabytes = self.path.stat().st_size / 1e6
        return (
            f"{self.tile_count} tiles, {self.resolution} {self._extension.upper()} "
            f"of {megabytes:.1f} MB"
        )

    @cached_property
    def path(self) -> Path:
        name = f"{self.tile_count}-tiles-{self.resolution.replace(' ', '')}-{self._extension}"
        return get_cached_directory(name, self._write_files) / f"table.{self._extension}"

    @property
    def grid_path(self) -> Path:
        return self.path.with_name("grid.txt")

    @cached_property
    def rows(self) -> list[str]:
        return self.grid_path.read_text("utf-8").split()

    @cached_property
    def verdict(self) -> str:
        words, dictionary = Grid.from_rows(self.rows).find_words(), load_bundled_dictionary()
        return "valid" if all(word.text in dictionary for word in words) else "invalid"

    def matches_result(self, rows: list[str], verdict: str) -> bool:
        """Return whether `rows` is the expected grid, and `verdict` is expected or "unsure".

        calibration.evaluate measures the rate of unsure verdicts.
        """
        return rows == self.rows and verdict in (self.verdict, "unsure")

    def matches_check(self, check: dict[str, Any]) -> bool:
        """Apply `matches_result` to the JSON of `companion check` or `/api/check`."""
        return self.matches_result(check["grid"], check["verdict"])

    def matches_inspection(self, inspection: dict[str, Any]) -> bool:
        """Apply `matches_result` to the first grid of the inspection JSON that the page shows."""
        tiles = [tile for grid in inspection["grids"][:1] for tile in grid["tiles"]]
        grid = Grid({tuple(tile["cell"]): tile["letter"] for tile in tiles if tile["letter"]})
        return self.matches_result(grid.to_rows(), inspection["verdict"])

    @property
    def _extension(self) -> str:
        return "heic" if self.image_format == "HEIF" else self.image_format.lower()

    def _write_files(self, output_directory: Path) -> None:
        rng = SceneRandom(f"benchmark {self.tile_count} {self.resolution}")
        grid = generate_grid(rng, self.tile_count)
        width, height = IMAGE_SIZES[self.resolution]
        image = _render_grid(rng, grid, min(width, _MAX_RENDER_WIDTH_PX))
        path = output_directory / f"table.{self._extension}"
        write_phone_photo(path, image, (width, height), self.image_format, self.is_rotated)
        (output_directory / "grid.txt").write_text("\n".join(grid.to_rows()), "utf-8")


SMALL_JPEG = BenchmarkPhoto(12, "VGA")
TYPICAL_JPEG = BenchmarkPhoto(36, "12 MP")
FULL_SET_JPEG = BenchmarkPhoto(144, "12 MP")
LARGE_JPEG = BenchmarkPhoto(72, "48 MP")
HUGE_JPEGS = (
    BenchmarkPhoto(72, "108 MP", "MPO", is_rotated=True),
    BenchmarkPhoto(72, "200 MP", is_rotated=True),
)
TYPICAL_HEIC = replace(TYPICAL_JPEG, image_format="HEIF")
LARGE_HEIC = replace(LARGE_JPEG, image_format="HEIF")
JPEGS_12_MP = (BenchmarkPhoto(12, "12 MP"), TYPICAL_JPEG, FULL_SET_JPEG)
ALL_PHOTOS = (SMALL_JPEG, *JPEGS_12_MP, LARGE_JPEG, TYPICAL_HEIC, LARGE_HEIC)


def generate_grid(rng: SceneRandom, tile_count: int) -> Grid:
    """Return a grid of `tile_count` tiles. Tiles that fit no word go in random adjacent cells."""
    letters = dict(generate_valid_grid(rng, tile_count).letters)
    unused_letters = list((Counter(ENGLISH.counts) - Counter(letters.values())).elements())
    while len(letters) < tile_count:
        neighbor_counts = Counter(neighbor for cell in letters for neighbor in get_neighbors(cell))
        free_cells = [
            cell for cell, count in neighbor_counts.items() if count == 1 and cell not in letters
        ]
        letters[rng.choice(free_cells)] = unused_letters.pop()
    return Grid(letters)


def sample_scene_config(rng: SceneRandom) -> SceneConfig:
    """Return an ordinary scene from a seated player's viewpoint, with a held-out font."""
    config = SceneConfig.sample_held_out(rng)
    return replace(
        config,
        tile_set=sample_plastic_set(rng, 160, config.tile_set.font),
        elevation=65,
        bearing=0.15,
        degradation=0.4,
        rotated_fraction=0,
    )


def _render_grid(rng: SceneRandom, grid: Grid, width: int) -> ImageArray:
    """Render `grid` centered in a 4:3 image of `width` pixels."""
    config = sample_scene_config(rng)
    pieces = place_tiles(rng, config, [grid])
    fitted_camera = fit_camera(rng, config, pieces)
    height = width * 3 // 4
    image_size = np.array([width, height])
    fitted_size = np.array([fitted_camera.width, fitted_camera.height])
    scale = float((image_size / fitted_size).min())
    affine = np.column_stack([np.eye(2) * scale, (image_size - fitted_size * scale) / 2])
    camera = fitted_camera.transform(affine, width, height)
    return render_scene(rng, replace(config, tile_px=config.tile_px * scale), pieces, camera).image
