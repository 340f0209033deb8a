"""Checks that `companion watch` reports each expected grid of a clip once, and nothing else."""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from calibration.evaluate.live.clips import UNOCCLUDED_SECONDS, Clip


@dataclass(frozen=True)
class ClipResult:
    name: str
    grid_count: int
    exact_count: int
    """Expected grids that were reported in time, with every letter correct."""
    spurious_count: int
    """Output lines for an occluded or moving scene, or for a grid that was already reported."""
    silent_error_count: int
    """Output lines that have a wrong grid and no doubt."""
    real_time_factor: float
    """The clip's duration divided by the command's run time, including start-up."""

    @property
    def is_correct(self) -> bool:
        return self.exact_count == self.grid_count and not self.spurious_count


def evaluate_clip(clip: Clip) -> ClipResult:
    """Run `companion watch --json` on `clip`, and compare its output with the ground truth."""
    with tempfile.TemporaryDirectory() as directory:
        video_path = clip.video.save(Path(directory, "clip.mp4"))
        command = [sys.executable, "-m", "companion", "watch", str(video_path), "--json"]
        start_time = time.perf_counter()
        output = subprocess.run(command, capture_output=True, check=True).stdout
        elapsed_seconds = time.perf_counter() - start_time
    reports = [json.loads(line) for line in output.splitlines()]
    reported_count = exact_count = 0
    for expected in clip.expected_grids:
        deadline = expected.exit_end_time + UNOCCLUDED_SECONDS
        timely_reports = [
            report for report in reports if expected.exit_start_time < report["seconds"] < deadline
        ]
        if timely_reports:
            reported_count += 1
            exact_count += timely_reports[0]["grid"] == expected.rows
    expected_rows = [expected.rows for expected in clip.expected_grids]
    return ClipResult(
        name=clip.name,
        grid_count=len(clip.expected_grids),
        exact_count=exact_count,
        spurious_count=len(reports) - reported_count,
        silent_error_count=sum(
            report["grid"] not in expected_rows and not report["doubts"] for report in reports
        ),
        real_time_factor=clip.video.duration_seconds / elapsed_seconds,
    )
