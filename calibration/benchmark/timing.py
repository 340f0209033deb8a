"""Times operations, and records whether each result was correct."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    is_correct: bool
    """Whether the timed operation produced the expected result."""

    def __str__(self) -> str:
        return format_duration(self.seconds)


type Trial = Callable[[], Timing]


def format_duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def time_operation(operation: Callable[[], bool]) -> Timing:
    """Time one call of `operation`, which returns whether its result was correct."""
    start_time = time.perf_counter()
    is_correct = operation()
    return Timing(time.perf_counter() - start_time, is_correct)


def make_trial(operation: Callable[[], bool]) -> Trial:
    return lambda: time_operation(operation)


def run_trials(*trials: Trial, repeat_count: int) -> list[Timing]:
    """Return the median of `repeat_count` runs of each trial, after one warm-up run.

    The trials are interleaved, so that background load affects them equally.
    """
    repetitions = [[trial() for trial in trials] for _ in range(1 + repeat_count)]
    return [_compute_median(timings[1:]) for timings in zip(*repetitions, strict=True)]


def _compute_median(timings: Sequence[Timing]) -> Timing:
    return Timing(
        statistics.median(timing.seconds for timing in timings),
        all(timing.is_correct for timing in timings),
    )
