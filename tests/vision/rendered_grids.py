"""Renders grids, and reads them with the shipped models."""

from dataclasses import replace

import numpy as np

from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, place_tiles, render_scene
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid
from companion.rules.verdict import Outcome, compute_verdict
from companion.vision.photo import Photo
from companion.vision.pipeline import read_photo

ROWS = ["PLANTS", "E..O..", "A..TEA", "R..E.."]
BLUE_SURFACE = np.full((8, 8, 3), (60, 90, 140), np.uint8)
LAST_TILE_INDEX, LAST_TILE_CELL = 5, (0, 5)
"""The S of PLANTS."""


def make_easy_config(rng, **changes):
    easy = {"tile_px": 40, "elevation": 80, "bearing": 0, "degradation": 0.3}
    easy |= {"rotated_fraction": 0, "jitter": 0.2}
    return replace(SceneConfig.sample_held_out(rng), **easy | changes)


def render_rows(rows, seed=0, **changes):
    rng = SceneRandom(f"reader {seed}")
    config = make_easy_config(rng, **changes)
    return render_scene(rng, config, place_tiles(rng, config, [Grid.from_rows(rows)]))


def read_image(image, edition=ENGLISH):
    return read_photo(Photo.from_array(np.ascontiguousarray(image)), edition)


def assert_read_without_doubt(image, rows, edition=ENGLISH):
    reading = read_image(image, edition)
    assert [grid.grid.to_rows() for grid in reading.grids] == [rows]
    assert (reading.grids[0].doubts, reading.loose) == ((), ())


def get_unsure_doubts(image):
    """Assert that the verdict is `unsure`, and return the kind of doubt for each cell."""
    verdict = compute_verdict(read_image(image), load_bundled_dictionary())
    assert verdict.outcome is Outcome.UNSURE
    return {doubt.cell: doubt.kind for _, doubt in verdict.doubts}
