"""The rows of the benchmark's report.

Keep row labels stable, so that reports from different releases can be compared row by row.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from calibration.benchmark.timing import Timing, Trial, format_duration, run_trials


@dataclass(frozen=True)
class ReportRow:
    label: str
    value: str
    is_correct: bool
    target: str = ""
    meets_target: bool = True

    @property
    def status(self) -> str:
        if not self.is_correct:
            return "WRONG ANSWER"
        if not self.meets_target:
            return "MISSED"
        return "met" if self.target else ""


def report_timing(label: str, timing: Timing) -> ReportRow:
    """Return a row for `timing`, with no target."""
    return ReportRow(label, str(timing), timing.is_correct)


def report_median(label: str, trial: Trial, repeat_count: int = 9) -> ReportRow:
    """Run `trial` `repeat_count` times and return a row for the median, with no target."""
    return report_timing(label, *run_trials(trial, repeat_count=repeat_count))


def report_time_limit(label: str, timing: Timing, max_seconds: float) -> ReportRow:
    """Return a row whose target is that `timing` is under `max_seconds`."""
    target = f"Under {format_duration(max_seconds)}"
    return ReportRow(label, str(timing), timing.is_correct, target, timing.seconds < max_seconds)


def report_ratio(
    label: str, timing: Timing, max_ratio: float, baseline_label: str, baseline: Timing
) -> ReportRow:
    """Return a row whose target is that `timing` is at most `max_ratio` times `baseline`."""
    ratio = timing.seconds / baseline.seconds
    return ReportRow(
        label,
        value=f"{ratio:.2f} times: {timing} against {baseline}",
        is_correct=timing.is_correct and baseline.is_correct,
        target=f"At most {max_ratio:g} times {baseline_label}",
        meets_target=ratio <= max_ratio,
    )


def format_markdown_table(rows: Iterable[ReportRow]) -> str:
    lines = [f"| {row.label} | {row.target} | {row.value} | {row.status} |" for row in rows]
    return "\n".join(["| What | Target | Figure | Result |", "|---|---|---|---|", *lines])
