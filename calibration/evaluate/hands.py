"""Evaluates the pipeline on rendered final grids, and attributes each error to a stage."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np

from calibration.evaluate.grids import FINAL_TILE_COUNTS, generate_valid_grid, misspell_grid
from calibration.evaluate.metrics import is_wrong_verdict
from calibration.evaluate.options import model_directory_option
from calibration.evaluate.parallel import run_jobs
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import Scene, SceneConfig, place_tiles, render_scene
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid
from companion.rules.verdict import Outcome, compute_verdict
from companion.vision.models import Models, load_models
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo
from companion.vision.readings import build_reading
from companion.vision.scene import SceneAnalysis
from companion.vision.tiles import compute_nearest_distance

MAX_MATCH_DISTANCE = 0.4
"""The largest distance, in tiles, at which a detection matches a ground-truth tile."""


@dataclass(frozen=True)
class HandResult:
    outcome: Outcome
    is_wrong_verdict: bool
    failed_stage: str | None
    """The first stage with a wrong output, as "stage: error". None if the reading is exact."""
    doubt_kinds: tuple[str, ...]


def render_hand(
    seed: int, adjust_config: Callable[[SceneConfig], SceneConfig] = lambda config: config
) -> tuple[Grid, Scene]:
    """Return a final grid and its scene. The grid has one misspelling if `seed` is odd.

    `adjust_config` can replace fields of the sampled configuration before rendering.
    """
    rng = SceneRandom(f"hand {seed}")
    grid = generate_valid_grid(rng, rng.choice(FINAL_TILE_COUNTS))
    if seed % 2:
        grid = misspell_grid(rng, grid)
    config = adjust_config(SceneConfig.sample_held_out(rng))
    pieces = place_tiles(rng, config, [grid], face_down_count=rng.choice((0, 0, 3)))
    return grid, render_scene(rng, config, pieces)


def evaluate_hand(grid: Grid, scene: Scene, models: Models | None = None) -> HandResult:
    """Read `scene` with `models` (by default the shipped ones), and compare with `grid`."""
    photo = Photo.from_array(scene.image)
    analysis = analyze_photo(photo, ENGLISH, models=models)
    reading = build_reading(photo, analysis, ENGLISH)
    dictionary = load_bundled_dictionary()
    verdict = compute_verdict(reading, dictionary)
    is_exact = bool(reading.grids) and reading.grids[0].grid.to_rows() == grid.to_rows()
    return HandResult(
        outcome=verdict.outcome,
        is_wrong_verdict=is_wrong_verdict(verdict, [grid], dictionary),
        failed_stage=None if is_exact else _find_failed_stage(grid, scene, analysis),
        doubt_kinds=tuple(doubt.kind.value for _, doubt in verdict.doubts),
    )


def _find_failed_stage(grid: Grid, scene: Scene, analysis: SceneAnalysis | None) -> str:
    if analysis is None:
        return "multiscale detection: no tiles"
    image = analysis.view.image
    expected_tiles = scene.tiles[: len(grid)].transform(np.linalg.inv(image.to_photo))
    if not image.contains(expected_tiles.centers).all():
        return "rectification: tile outside the image"
    is_missing = compute_nearest_distance(analysis.tiles, expected_tiles) > MAX_MATCH_DISTANCE
    if is_missing.any():
        candidates = analysis.candidates.boxes
        distances = compute_nearest_distance(candidates, expected_tiles[is_missing])
        stage = "detection" if (distances > MAX_MATCH_DISTANCE).any() else "tile scoring"
        return f"{stage}: false negative"
    offsets = expected_tiles.to_tile_coordinates(analysis.tiles.centers)
    matched_indices = np.abs(offsets).max(2).argmin(1).tolist()
    group = analysis.groups[0]
    if set(group.cells) > set(matched_indices):
        return "tile scoring: false positive"
    cells_by_rotation = [set(group.rotate(turns).cells.values()) for turns in range(4)]
    if set(grid.letters) not in cells_by_rotation:
        return "linking: wrong cells"
    if set(grid.letters) != cells_by_rotation[0]:
        return "orientation: wrong rotation"
    return "classification: wrong letter"


def _evaluate_seed(model_directory: Path, seed: int) -> HandResult:
    return evaluate_hand(*render_hand(seed), load_models(model_directory))


@click.command(context_settings={"show_default": True})
@click.option("--hands", "hand_count", default=2000, help="The number of hands to render.")
@click.option("--first-seed", default=0)
@model_directory_option
def main(hand_count: int, first_seed: int, model_directory: Path) -> None:
    """Evaluate the pipeline on rendered hands. Exit with status 1 if any verdict is wrong."""
    seeds = range(first_seed, first_seed + hand_count)
    results = run_jobs(partial(_evaluate_seed, model_directory), seeds)
    for seed, result in zip(seeds, results, strict=True):
        if result.is_wrong_verdict or result.failed_stage:
            prefix = "WRONG " if result.is_wrong_verdict else ""
            click.echo(f"hand {seed}: {prefix}{result.outcome}, {result.failed_stage}")
    stage_counts = Counter(result.failed_stage for result in results if result.failed_stage)
    for stage, count in stage_counts.most_common():
        click.echo(f"{count:6} {stage}")
    doubt_counts = Counter(kind for result in results for kind in result.doubt_kinds)
    for kind, count in doubt_counts.most_common():
        click.echo(f"{count:6} doubts: {kind}")
    exact_count = hand_count - stage_counts.total()
    wrong_count = sum(result.is_wrong_verdict for result in results)
    unsure_count = sum(result.outcome is Outcome.UNSURE for result in results)
    click.echo(
        f"{exact_count}/{hand_count} grids exact, {wrong_count} wrong verdicts, "
        f"{unsure_count} unsure"
    )
    raise SystemExit(wrong_count > 0)
