"""Peak resident memory of the whole process, on rendered photos. Not measured on Windows."""

import json
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from calibration.benchmark.inputs.data_directories import create_data_directory
from calibration.benchmark.inputs.photos import HUGE_JPEGS, LARGE_HEIC, LARGE_JPEG, BenchmarkPhoto
from calibration.benchmark.inputs.word_lists import (
    LARGE_WORD_COUNT,
    LISTED_WORD,
    get_word_list_path,
)
from calibration.benchmark.report import ReportRow
from calibration.serving import COMPANION_COMMAND, ServerProcess

MAX_SINGLE_PHOTO_MB = 400
MAX_PNG_OR_AVIF_MB = 450
MAX_WORD_LIST_MB = 250
MAX_CONCURRENT_PHOTOS_MB = 1000
CONCURRENT_PHOTO_COUNT = 8

_WRAPPER_PATH = Path(__file__).with_name("peak_memory.py")
_MEASURED_COMMAND = (sys.executable, "-I", str(_WRAPPER_PATH), *COMPANION_COMMAND)


def run_benchmarks() -> Iterator[ReportRow]:
    for photo in (LARGE_JPEG, LARGE_HEIC):
        yield _measure_check(photo, MAX_SINGLE_PHOTO_MB)
    for image_format in ("PNG", "AVIF"):
        yield _measure_check(replace(LARGE_JPEG, image_format=image_format), MAX_PNG_OR_AVIF_MB)
    for photo in HUGE_JPEGS:
        yield _measure_check(photo, MAX_SINGLE_PHOTO_MB)
        yield _measure_uploads(photo, 1, MAX_SINGLE_PHOTO_MB)
    for photo in (LARGE_JPEG, LARGE_HEIC):
        yield _measure_uploads(photo, 1, MAX_SINGLE_PHOTO_MB)
        yield _measure_uploads(photo, CONCURRENT_PHOTO_COUNT, MAX_CONCURRENT_PHOTOS_MB)
    list_path = get_word_list_path(LARGE_WORD_COUNT)
    output, peak_bytes = _measure_command("word", LISTED_WORD, "--dictionary", list_path)
    label = f"`word --dictionary`: {LARGE_WORD_COUNT:,} words"
    yield _report_memory_limit(label, peak_bytes, MAX_WORD_LIST_MB, "is valid" in output)


def _measure_check(photo: BenchmarkPhoto, max_mb: int) -> ReportRow:
    output, peak_bytes = _measure_command("check", "--json", photo.path)
    is_correct = photo.matches_check(json.loads(output))
    return _report_memory_limit(f"`check`: {photo}", peak_bytes, max_mb, is_correct)


def _measure_command(*arguments: str | Path) -> tuple[str, int]:
    """Run `companion ARGUMENTS`. Return its one line of output and its peak memory in bytes."""
    result = subprocess.run(
        [*_MEASURED_COMMAND, *arguments], capture_output=True, text=True, check=True
    )
    output, peak_bytes = result.stdout.splitlines()
    return output, int(peak_bytes)


def _measure_uploads(photo: BenchmarkPhoto, upload_count: int, max_mb: int) -> ReportRow:
    """Upload `photo` concurrently to the page's endpoint, which also encodes a display copy."""
    with (
        create_data_directory() as data_directory,
        ServerProcess(data_directory, command=_MEASURED_COMMAND) as server,
        ThreadPoolExecutor(upload_count) as executor,
    ):
        upload_photo = partial(server.post_json, "/api/checks/photo")
        inspections = list(executor.map(upload_photo, [photo.path.read_bytes()] * upload_count))
    is_correct = all(map(photo.matches_inspection, inspections))
    label = f"`serve`, sent {upload_count} at once: {photo}"
    return _report_memory_limit(label, int(server.output_lines[-1]), max_mb, is_correct)


def _report_memory_limit(label: str, peak_bytes: int, max_mb: int, is_correct: bool) -> ReportRow:
    return ReportRow(
        label,
        value=f"{peak_bytes / 10**6:,.0f} MB",
        is_correct=is_correct,
        target=f"Under {max_mb:,} MB",
        meets_target=peak_bytes < max_mb * 10**6,
    )
