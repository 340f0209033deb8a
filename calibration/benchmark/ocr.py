"""Against RapidOCR, both warm, on the real photos in ../shared/photos/grids."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from calibration.benchmark.inputs.cache import get_cached_directory
from calibration.benchmark.inputs.real_photos import MISSING_MESSAGE, RealPhoto, list_real_photos
from calibration.benchmark.reader import check_photo
from calibration.benchmark.report import ReportRow
from calibration.benchmark.timing import Timing, make_trial, run_trials, time_operation

RAPIDOCR_VERSION = "3.10.0"
MIN_SPEEDUP = 30
PYTHON_VARIABLE = "RAPIDOCR_PYTHON"
DEFAULT_PYTHON = "python3.14"
"""The interpreter of RapidOCR's environment, since onnxruntime has no build for Python 3.15."""

# Reads image paths from stdin, and prints the number of text regions in each image.
_RAPIDOCR_SCRIPT = """
import sys
from rapidocr import RapidOCR

engine = RapidOCR(params={"Global.log_level": "error"})
for path in sys.stdin:
    print(len(engine(path.strip()).txts or ()), flush=True)
"""


def run_benchmarks() -> Iterator[ReportRow]:
    label = f"Mean for a photo, against RapidOCR {RAPIDOCR_VERSION}"
    target = f"{MIN_SPEEDUP} times faster"
    photos, base_python = list_real_photos(), os.environ.get(PYTHON_VARIABLE, DEFAULT_PYTHON)
    if not photos or not shutil.which(base_python):
        python_message = f"Not measured: {base_python} is missing; set {PYTHON_VARIABLE}"
        value = python_message if photos else MISSING_MESSAGE
        yield ReportRow(label, value, is_correct=True, target=target, meets_target=False)
        return
    reader_timings, ocr_timings = zip(*_time_photos(photos, base_python), strict=True)
    reader_mean, ocr_mean = _compute_mean(reader_timings), _compute_mean(ocr_timings)
    speedup = ocr_mean.seconds / reader_mean.seconds
    exact_count = sum(timing.is_correct for timing in reader_timings)
    yield ReportRow(
        label,
        value=f"{speedup:.1f} times: {reader_mean} against {ocr_mean}; "
        f"{exact_count} of {len(photos)} grids exact",
        is_correct=reader_mean.is_correct and ocr_mean.is_correct,
        target=target,
        meets_target=speedup >= MIN_SPEEDUP,
    )


def _time_photos(photos: Sequence[RealPhoto], base_python: str) -> list[tuple[Timing, Timing]]:
    """Return the reader's timing and RapidOCR's timing for each of `photos`."""
    venv_directory = get_cached_directory(
        f"rapidocr-{RAPIDOCR_VERSION}-{Path(base_python).name}",
        lambda directory: _install_rapidocr(directory, base_python),
    )
    python_path = venv_directory / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    with subprocess.Popen(
        [python_path, "-c", _RAPIDOCR_SCRIPT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        region_counts = map(int, process.stdout or ())

        def time_rapidocr(path: Path) -> Timing:
            print(path, file=process.stdin, flush=True)
            return time_operation(lambda: next(region_counts) > 0)

        def time_reader(photo: RealPhoto) -> Timing:
            trial = make_trial(lambda: check_photo(photo.path)["grid"] == photo.rows)
            return run_trials(trial, repeat_count=3)[0]

        time_rapidocr(photos[0].path)  # Warm-up.
        return [(time_reader(photo), time_rapidocr(photo.path)) for photo in photos]


def _compute_mean(timings: Sequence[Timing]) -> Timing:
    return Timing(
        sum(timing.seconds for timing in timings) / len(timings),
        all(timing.is_correct for timing in timings),
    )


def _install_rapidocr(venv_directory: Path, base_python: str) -> None:
    """Install RapidOCR in `venv_directory`, since its OpenCV would overwrite the headless build."""
    subprocess.run([base_python, "-m", "venv", "--without-pip", venv_directory], check=True)
    pip_command = [sys.executable, "-m", "pip", "--quiet", "--python", str(venv_directory)]
    for arguments in (
        ["install", f"rapidocr=={RAPIDOCR_VERSION}", "onnxruntime"],
        # opencv-python links against GUI libraries that a server may lack.
        ["uninstall", "--yes", "opencv-python"],
        ["install", "--no-deps", "opencv-python-headless"],
    ):
        subprocess.run([*pip_command, *arguments], check=True, stdout=sys.stderr)
