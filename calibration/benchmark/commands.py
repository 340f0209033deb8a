"""The command line, as whole processes, on rendered photos."""

import json
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from calibration.benchmark.inputs.photos import (
    ALL_PHOTOS,
    FULL_SET_JPEG,
    SMALL_JPEG,
    TYPICAL_JPEG,
    BenchmarkPhoto,
)
from calibration.benchmark.inputs.word_lists import (
    LARGE_WORD_COUNT,
    LISTED_WORD,
    SMALL_WORD_COUNT,
    get_word_list_path,
)
from calibration.benchmark.report import ReportRow, report_median, report_ratio, report_time_limit
from calibration.benchmark.timing import Timing, Trial, make_trial, run_trials, time_operation

EXECUTABLE_PATH = Path(sysconfig.get_path("scripts")) / "companion"
BASELINE_LABEL = '`python -c "import cv2"`'
MAX_CHECK_RATIO = 5
STARTUP_MARGIN_SECONDS = 0.1
MAX_WORD_LIST_SECONDS = 2
_WORD_CASES = frozendict(
    {
        "a definition": ("ZEBRA is valid: ", "zebra"),
        "suggestions": ("Near misses: RECEIVE", "recieve"),
        "suggestions two edits away": ("Near misses: ACCOMMODATE", "acomodate"),
        "Spanish": ("NIÑO is valid", "niño", "--edition", "spanish"),
        "suggestions in French": ("BONJOUR", "bonjuor", "--edition", "french"),
    }
)
"""By label: text that the output must contain, then the arguments of `companion word`."""


def run_benchmarks() -> Iterator[ReportRow]:
    for photo in ALL_PHOTOS:
        timing, baseline = run_trials(_make_check_trial(photo), _time_cv2_import, repeat_count=3)
        yield report_ratio(f"`check`: {photo}", timing, MAX_CHECK_RATIO, BASELINE_LABEL, baseline)
    yield _measure_startup("`word`", _make_output_trial("QI is valid", "word", "qi"))
    for label, (expected_text, *arguments) in _WORD_CASES.items():
        trial = _make_output_trial(expected_text, "word", *arguments)
        yield _measure_startup(f"`word`: {label}", trial)
    yield _measure_startup("`--help`", _make_output_trial("Commands:", "--help"))
    for photo in (SMALL_JPEG, FULL_SET_JPEG):
        trial = _make_check_trial(photo, photo.grid_path)
        yield report_median(f"`check`: {photo.tile_count} tiles, typed", trial, repeat_count=3)
    with TemporaryDirectory() as output_directory:
        output_path = Path(output_directory) / "annotated.jpg"
        trial = _make_check_trial(TYPICAL_JPEG, TYPICAL_JPEG.path, "--annotate", output_path)
        yield report_median(f"`check --annotate`: {TYPICAL_JPEG}", trial, repeat_count=3)
        # Raises FileNotFoundError if the command wrote no image.
        output_path.unlink()
    for word_count in (SMALL_WORD_COUNT, LARGE_WORD_COUNT):
        list_path = get_word_list_path(word_count)
        trial = _make_output_trial("is valid", "word", LISTED_WORD, "--dictionary", list_path)
        label = f"`word --dictionary`: {word_count:,} words, one run"
        yield report_time_limit(label, trial(), MAX_WORD_LIST_SECONDS)


def _time_cv2_import() -> Timing:
    command = [sys.executable, "-c", "import cv2"]
    return time_operation(lambda: subprocess.run(command).returncode == 0)


def _measure_startup(label: str, trial: Trial) -> ReportRow:
    timing, baseline = run_trials(trial, _time_cv2_import, repeat_count=7)
    return ReportRow(
        label,
        value=f"{timing} against {baseline}",
        is_correct=timing.is_correct and baseline.is_correct,
        target=f"Under {BASELINE_LABEL} plus {STARTUP_MARGIN_SECONDS * 1000:.0f} ms",
        meets_target=timing.seconds < baseline.seconds + STARTUP_MARGIN_SECONDS,
    )


def _make_check_trial(photo: BenchmarkPhoto, *arguments: str | Path) -> Trial:
    """Return a trial of `companion check --json`. `arguments` defaults to the path of `photo`."""
    return _make_command_trial(
        lambda output: photo.matches_check(json.loads(output)),
        "check",
        "--json",
        *(arguments or (photo.path,)),
    )


def _make_output_trial(expected_text: str, *arguments: str | Path) -> Trial:
    return _make_command_trial(lambda output: expected_text in output, *arguments)


def _make_command_trial(is_correct: Callable[[str], bool], *arguments: str | Path) -> Trial:
    command = [EXECUTABLE_PATH, *arguments]
    return make_trial(
        lambda: is_correct(subprocess.run(command, capture_output=True, text=True).stdout)
    )
