"""Evaluate live analysis. The timings are valid only on an idle machine."""

import math
import multiprocessing
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import product
from statistics import median

import click
import cv2

from calibration.evaluate.live import handheld, performance, seats
from calibration.evaluate.live.bunches import LAYERED_KINDS, SURFACE_GROUPS, evaluate_bunch
from calibration.evaluate.live.clips import (
    PHOTO_DIRECTORY,
    build_photo_clips,
    load_photo_labels,
    render_game_clip,
)
from calibration.evaluate.live.watch_accuracy import ClipResult, evaluate_clip

_SPAWN_CONTEXT = multiprocessing.get_context("spawn")
_BUNCH_SUITES = (
    # Kind, title, scene count, tolerance in tiles.
    ("small", "Scattered bunches of up to 30, counted exactly", 100, 0),
    ("rows", "Rows and blocks of up to 30, counted exactly", 100, 0),
    ("large", "Flat bunches of 31 to 102, counted within 2", 15, 2),
    ("heaped", "Heaps, counted exactly", 40, 0),
    ("stacked", "Tiles squarely on others, counted exactly", 15, 0),
)

type SeedSelector = Callable[[int], range]
"""Returns the seeds to evaluate, given their count at `--size 1`."""


def _print_clip_results(description: str, results: list[ClipResult]) -> None:
    for result in results:
        if not result.is_correct:
            click.echo(
                f"  {result.name}: {result.exact_count}/{result.grid_count} exact, "
                f"{result.spurious_count} spurious lines"
            )
    real_time_factors = [result.real_time_factor for result in results]
    click.echo(
        f"{len(results)} clips of {description}: {sum(result.exact_count for result in results)}"
        f"/{sum(result.grid_count for result in results)} grids reported exactly, "
        f"{sum(result.spurious_count for result in results)} lines for an occluded, moving or "
        "already reported grid, "
        f"{sum(result.silent_error_count for result in results)} wrong with no doubt raised\n"
        f"  processed at {median(real_time_factors):.1f} times real time, "
        f"and the slowest at {min(real_time_factors):.1f}"
    )


def report_game_clips(select_seeds: SeedSelector) -> None:
    results = [evaluate_clip(render_game_clip(seed)) for seed in select_seeds(40)]
    _print_clip_results("rendered games", results)


def _check_photo_directory() -> bool:
    """Return whether the real photos are present, and print a notice if they are not."""
    if not (is_present := PHOTO_DIRECTORY.is_dir()):
        click.echo(f"Skipped the clips of real photos: {PHOTO_DIRECTORY} is not a directory.")
    return is_present


def report_photo_clips(_: SeedSelector) -> None:
    if _check_photo_directory():
        _print_clip_results("real photos", [evaluate_clip(clip) for clip in build_photo_clips()])


def _print_handheld_results(description: str, clips: Iterable[handheld.HandheldClip]) -> None:
    pairs = [(handheld.evaluate_scanner(clip), handheld.evaluate_watcher(clip)) for clip in clips]
    for consumer, results in zip(("scanner", "watch"), zip(*pairs, strict=True), strict=True):
        for result in results:
            if not result.is_correct or result.wrong_verdict_count or result.reading_count > 1:
                click.echo(f"  {result}")
        click.echo(
            f"Hand-held clips of {description}, {consumer}: "
            f"{sum(result.is_correct for result in results)}/{len(results)} exact within "
            f"{handheld.DEADLINE_SECONDS:g} s of video, "
            f"a median of {median(result.seconds for result in results):.2f} s, "
            f"{sum(result.is_doubted for result in results)} with a question, "
            f"{sum(result.reading_count > 1 for result in results)} reported more than once, "
            f"{sum(result.wrong_verdict_count for result in results)} wrong verdicts"
        )


def report_handheld_clips(select_seeds: SeedSelector) -> None:
    _print_handheld_results("rendered grids", map(handheld.render_handheld_clip, select_seeds(100)))
    if _check_photo_directory():
        names = (name for name in load_photo_labels() if name.startswith(("grids/", "misspelt/")))
        _print_handheld_results("real photos", map(handheld.build_handheld_photo_clip, names))


def report_speed(select_seeds: SeedSelector) -> None:
    latencies = [
        performance.measure_verdict_latency(render_game_clip(seed)) for seed in select_seeds(30)
    ]
    click.echo(
        f"From settling to the verdict: {median(latencies):.2f} s, "
        f"and {max(latencies):.2f} s at worst; "
        f"{sum(latency <= 0.5 for latency in latencies)}/{len(latencies)} within 0.5 s"
    )
    load = max(performance.measure_idle_load(render_game_clip(seed)) for seed in select_seeds(5))
    click.echo(f"A stationary scene: {load:.0%} of a core at worst")


def report_live_view(select_seeds: SeedSelector) -> None:
    results = [performance.measure_tracking(seed) for seed in select_seeds(10)]
    click.echo(
        f"A sliding tile: {min(result.updates_per_second for result in results):.1f} updates per "
        f"second at worst, and located in {median(result.hit_rate for result in results):.0%} "
        f"of them; {max(result.cpu_seconds_per_update for result in results) * 1000:.0f} ms of "
        "CPU time for each at worst"
    )
    pause_seconds = max(map(performance.measure_longest_pause, select_seeds(5)))
    click.echo(f"The longest pause during a bunch count: {pause_seconds * 1000:.0f} ms")


def report_memory(select_seeds: SeedSelector) -> None:
    with _SPAWN_CONTEXT.Pool(1) as pool:
        growth = pool.apply(performance.measure_memory_growth, [select_seeds(1)[0]])
    click.echo(
        f"Peak memory from frame {performance.MEMORY_BASELINE_FRAME:,} "
        f"to frame {performance.MEMORY_FRAME_COUNT:,}: {growth:+.1%}"
    )


def report_bunch_counts(select_seeds: SeedSelector) -> None:
    with _SPAWN_CONTEXT.Pool(2, cv2.setNumThreads, [1]) as pool:
        for surface_group, suite in product(SURFACE_GROUPS, _BUNCH_SUITES):
            kind, title, scene_count, tolerance = suite
            arguments = [(kind, surface_group, seed) for seed in select_seeds(scene_count)]
            results = pool.starmap(evaluate_bunch, arguments)
            failures = [result for result in results if not result.is_within_tolerance(tolerance)]
            for result in failures:
                # A lower bound is the expected result for a heap.
                if result.is_reported_exact or kind not in LAYERED_KINDS:
                    click.echo(
                        f"  bunch {result.seed} has {result.expected_count}: {result.count.message}"
                    )
            lower_bounds = [result for result in results if not result.is_reported_exact]
            overestimate_count = sum(
                result.count.tile_count > result.expected_count for result in lower_bounds
            )
            click.echo(
                f"{title}, on {surface_group} surfaces: "
                f"{len(results) - len(failures)}/{len(results)}; "
                f"{len(failures) - len(lower_bounds)} wrong; "
                f'{len(lower_bounds)} reported as "at least" or not detected, '
                f"of which {overestimate_count} too high"
            )


def report_seats(select_seeds: SeedSelector) -> None:
    seeds = select_seeds(25)
    results = sum(map(seats.evaluate_table, seeds), Counter[str]())
    click.echo(
        f"{len(seeds) * seats.GAMES_PER_TABLE} games at {len(seeds)} rendered tables: "
        f"{results[seats.WRONG_GRID]} of {results.total()} calls selected another player's grid"
    )
    for result, call_count in results.most_common():
        click.echo(f"  {call_count}: {result}")


REPORTS = frozendict(
    games=report_game_clips,
    photos=report_photo_clips,
    handheld=report_handheld_clips,
    speed=report_speed,
    view=report_live_view,
    memory=report_memory,
    bunches=report_bunch_counts,
    seats=report_seats,
)


@click.command(context_settings={"show_default": True}, help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(REPORTS)))
@click.option("--size", type=click.FloatRange(0.01), default=1.0, help="0.1 is a quick run.")
@click.option("--first-seed", default=0)
def main(parts: tuple[str, ...], size: float, first_seed: int) -> None:
    def select_seeds(full_count: int) -> range:
        return range(first_seed, first_seed + math.ceil(full_count * size))

    for part in parts or REPORTS:
        REPORTS[part](select_seeds)


if __name__ == "__main__":
    main()
