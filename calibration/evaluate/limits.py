"""Degrades rendered hands until they are illegible, and plots the verdicts at each level.

python -m calibration.evaluate.limits
"""

from collections import Counter
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

import click
import cv2
import numpy as np

from calibration.evaluate.hands import evaluate_hand, render_hand
from calibration.evaluate.parallel import run_jobs
from calibration.render.occluders import draw_occluder
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import Scene, SceneConfig
from companion.rules.verdict import Outcome
from companion.vision.geometry import make_scaling


class Degradation(StrEnum):
    """The variable of one sweep. The value is the title of its panel in the plot."""

    BLUR = "Blur: sigma, in hundredths of a tile"
    SIZE = "Size: pixels across a tile"
    DARKNESS = "Darkness: percent of the light"
    ANGLE = "Angle: degrees above the table"
    OCCLUSION = "Covering: hands over the grid"


DEFAULT_PLOT_PATH = Path(__file__).parents[2] / "docs" / "images" / "limits.svg"
TILE_PX = 40
LEVELS = frozendict(
    {
        Degradation.BLUR: (2, 4, 6, 8, 10, 12, 15, 20),
        Degradation.SIZE: (24, 18, 16, 14, 12, 10, 8, 6),
        Degradation.DARKNESS: (50, 25, 15, 10, 7, 5, 3, 1),
        Degradation.ANGLE: (45, 35, 30, 25, 20, 16, 13, 10),
        Degradation.OCCLUSION: (0, 1, 2, 3),
    }
)
CATEGORY_COLORS = frozendict(
    {"right": "#1b7f4b", "unsure": "#f0c040", "no grid": "#b9b9b9", "wrong": "#c4161c"}
)


def _degrade_scene(scene: Scene, degradation: Degradation, level: int, seed: int) -> Scene:
    """Apply `degradation` to `scene`. ANGLE has no effect here, because the camera applies it."""
    rng, image = SceneRandom(f"limit {seed}"), scene.image
    match degradation:
        case Degradation.BLUR:
            image = cv2.GaussianBlur(image, (0, 0), level / 100 * TILE_PX)
        case Degradation.SIZE:
            scale = level / TILE_PX
            image = cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA)
            scene = replace(scene, tiles=scene.tiles.transform(make_scaling(scale)))
        case Degradation.DARKNESS:
            image = (image * (level / 100) + rng.sample_normal(*image.shape) * 3).clip(0, 255)
        case Degradation.OCCLUSION:
            for fingertip in rng.choices(list(scene.tiles.centers), k=level):
                draw_occluder(rng, image, fingertip, TILE_PX)
    return replace(scene, image=image.astype(np.uint8))


def _categorize_verdict(job: tuple[Degradation, int, int]) -> str:
    """Evaluate the hand for `job` (degradation, level, seed). Return a key of CATEGORY_COLORS."""
    degradation, level, seed = job

    def adjust_config(config: SceneConfig) -> SceneConfig:
        elevation = level if degradation is Degradation.ANGLE else 75
        return replace(config, tile_px=TILE_PX, elevation=elevation, degradation=0.3)

    grid, scene = render_hand(seed, adjust_config)
    result = evaluate_hand(grid, _degrade_scene(scene, degradation, level, seed))
    if result.is_wrong_verdict:
        return "wrong"
    return {Outcome.UNSURE: "unsure", Outcome.NO_GRID: "no grid"}.get(result.outcome, "right")


def _render_plot(counts: dict[tuple[Degradation, int], Counter[str]]) -> str:
    """Return an SVG document with a stacked bar for each (degradation, level) in `counts`."""
    elements = ['<rect width="780" height="330" fill="white"/>']
    for panel_index, degradation in enumerate(Degradation):
        left, top = 15 + panel_index % 3 * 255, 30 + panel_index // 3 * 160
        elements.append(f'<text x="{left}" y="{top - 8}" font-weight="bold">{degradation}</text>')
        for bar_index, level in enumerate(LEVELS[degradation]):
            x, y = left + bar_index * 29, top + 100.0
            elements.append(f'<text x="{x + 13}" y="{y + 15}" text-anchor="middle">{level}</text>')
            category_counts = counts[degradation, level]
            for category, color in CATEGORY_COLORS.items():
                if height := 100 * category_counts[category] / category_counts.total():
                    y -= height
                    size = f'width="26" height="{height:.1f}"'
                    elements.append(f'<rect x="{x}" y="{y:.1f}" {size} fill="{color}"/>')
    for row_index, (category, color) in enumerate(reversed(CATEGORY_COLORS.items())):
        y = 195 + row_index * 22
        elements.append(f'<rect x="525" y="{y}" width="14" height="14" fill="{color}"/>')
        elements.append(f'<text x="546" y="{y + 11}">{category}</text>')
    attributes = 'viewBox="0 0 780 330" font-family="sans-serif" font-size="12"'
    opening_tag = f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>'
    return "\n".join([opening_tag, *elements, "</svg>\n"])


@click.command(context_settings={"show_default": True})
@click.option("--hands", "hand_count", default=30, help="The number of hands at each level.")
@click.option("--first-seed", default=10_000)
@click.option("--plot", "plot_path", type=click.Path(path_type=Path), default=DEFAULT_PLOT_PATH)
def main(hand_count: int, first_seed: int, plot_path: Path) -> None:
    """Plot the verdicts at each degradation level. Exit with status 1 if any is wrong."""
    counts = {
        (degradation, level): Counter[str]()
        for degradation, levels in LEVELS.items()
        for level in levels
    }
    seeds = range(first_seed, first_seed + hand_count)
    jobs = [(degradation, level, seed) for degradation, level in counts for seed in seeds]
    categories = run_jobs(_categorize_verdict, jobs)
    for (degradation, level, seed), category in zip(jobs, categories, strict=True):
        counts[degradation, level][category] += 1
        if category == "wrong":
            click.echo(f"WRONG: hand {seed} at {degradation} {level}")
    for (degradation, level), category_counts in counts.items():
        summary = ", ".join(f"{category_counts[name]} {name}" for name in CATEGORY_COLORS)
        click.echo(f"{degradation} {level}: {summary}")
    plot_path.write_text(_render_plot(counts), "utf-8")
    raise SystemExit("wrong" in categories)


if __name__ == "__main__":
    main()
