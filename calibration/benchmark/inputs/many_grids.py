"""Rendered photos of several grids, whose tiles have the same size however many there are."""

import json
import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from calibration.benchmark.inputs.cache import get_cached_directory
from calibration.benchmark.inputs.encoding import write_phone_photo
from calibration.benchmark.inputs.photos import generate_grid, sample_scene_config
from calibration.render.layouts import sample_grid_poses
from calibration.render.pieces import Piece
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import render_scene
from calibration.render.surfaces import make_wood

GRID_TILE_COUNT = 36
_RENDERED_TILE_PX = 32
_ENLARGEMENT = 1.5
_GRID_SPACING_TILES = 3
_JITTER = 0.2


@dataclass(frozen=True)
class ManyGridsPhoto:
    """A photo of `grid_count` different grids in rows, which is rendered on first use."""

    grid_count: int

    @property
    def tile_count(self) -> int:
        return self.grid_count * GRID_TILE_COUNT

    @cached_property
    def path(self) -> Path:
        return get_cached_directory(f"{self.grid_count}-grids", self._write_files) / "table.jpg"

    def matches_check(self, check: dict[str, Any]) -> bool:
        """Return whether the JSON of `companion check` has exactly the rendered grids."""
        expected_grids = json.loads(self.path.with_name("grids.json").read_text("utf-8"))
        return sorted([check["grid"], *check["other_grids"]]) == sorted(expected_grids)

    def _write_files(self, output_directory: Path) -> None:
        # With one seed, every photo has the same scene, and starts with the same grids.
        rng = SceneRandom("benchmark many grids")
        # A patterned surface would add false detections, whose cost is not that of the tiles.
        config = replace(
            sample_scene_config(rng),
            surface=make_wood(rng),
            tile_px=_RENDERED_TILE_PX,
            elevation=80,
        )
        grids = [generate_grid(rng, GRID_TILE_COUNT) for _ in range(self.grid_count)]
        # The (width, height) of the largest extent of any grid, plus the spacing.
        pitch = np.max([np.ptp(list(grid.letters), axis=0)[::-1] for grid in grids], axis=0)
        pitch += 1 + _GRID_SPACING_TILES
        column_count = math.ceil(math.sqrt(self.grid_count))
        positions = np.array([divmod(index, column_count)[::-1] for index in range(len(grids))])
        pieces: list[Piece] = []
        for grid, center in zip(grids, (positions - positions.max(0) / 2) * pitch, strict=True):
            poses = sample_grid_poses(rng, list(grid.letters), center, 0, _JITTER)
            pieces += map(config.tile_set.make_tile, grid.letters.values(), poses, strict=True)
        image = render_scene(rng, config, pieces).image
        height, width = (round(side * _ENLARGEMENT) for side in image.shape[:2])
        write_phone_photo(output_directory / "table.jpg", image, (width, height))
        expected_json = json.dumps([grid.to_rows() for grid in grids])
        (output_directory / "grids.json").write_text(expected_json, "utf-8")


FEW_GRIDS = ManyGridsPhoto(3)
MANY_GRIDS = ManyGridsPhoto(28)
