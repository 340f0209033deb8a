"""From a file to a verdict in a warm process, on rendered photos unless a row says real."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import pillow_heif

from calibration.benchmark.inputs.many_grids import FEW_GRIDS, MANY_GRIDS, ManyGridsPhoto
from calibration.benchmark.inputs.photos import (
    ALL_PHOTOS,
    HUGE_JPEGS,
    JPEGS_12_MP,
    TYPICAL_HEIC,
    BenchmarkPhoto,
)
from calibration.benchmark.inputs.real_photos import MISSING_MESSAGE, RealPhoto, list_real_photos
from calibration.benchmark.report import ReportRow, report_median, report_ratio
from calibration.benchmark.timing import Trial, make_trial, run_trials
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.verdict import compute_verdict
from companion.vision.photo import Photo
from companion.vision.pipeline import read_photo

MAX_IMREAD_RATIO = 2.5
MAX_HEIC_RATIO = 1.2
MAX_REAL_RATIOS = frozendict({range(60, 81): 1.3, range(144, 145): MAX_IMREAD_RATIO})
"""The target ratio to `cv2.imread` for a real photo, by its number of tiles."""


def run_benchmarks() -> Iterator[ReportRow]:
    yield from map(_measure_photo, (*ALL_PHOTOS, *HUGE_JPEGS))
    if not (real_photos := list_real_photos()):
        yield ReportRow("Real photos", MISSING_MESSAGE, True, "Ratios", meets_target=False)
    for tile_counts, max_ratio in MAX_REAL_RATIOS.items():
        for photo in real_photos:
            if photo.tile_count in tile_counts:
                yield _measure_real_photo(photo, max_ratio)
    yield _measure_growth(FEW_GRIDS, MANY_GRIDS)


def check_photo(path: Path) -> dict[str, Any]:
    """Read the photo at `path` and return its verdict as JSON."""
    reading = read_photo(Photo.open(path.read_bytes()), ENGLISH)
    return compute_verdict(reading, load_bundled_dictionary()).to_json()


def _measure_photo(photo: BenchmarkPhoto) -> ReportRow:
    check_trial = make_trial(lambda: photo.matches_check(check_photo(photo.path)))
    if photo in JPEGS_12_MP:
        return _compare_with_imread(str(photo), check_trial, photo.path, MAX_IMREAD_RATIO)
    if photo == TYPICAL_HEIC:
        decode_trial = make_trial(lambda: len(pillow_heif.open_heif(photo.path).data) > 0)
        timing, baseline = run_trials(check_trial, decode_trial, repeat_count=5)
        return report_ratio(str(photo), timing, MAX_HEIC_RATIO, "decoding it", baseline)
    return report_median(str(photo), check_trial, repeat_count=3)


def _measure_real_photo(photo: RealPhoto, max_ratio: float) -> ReportRow:
    path = photo.get_enlarged_path()
    check_trial = make_trial(lambda: check_photo(path)["grid"] == photo.rows)
    label = f"{photo.tile_count} real tiles, enlarged to a 12 MP JPEG: {photo.path.stem}"
    return _compare_with_imread(label, check_trial, path, max_ratio)


def _compare_with_imread(label: str, check_trial: Trial, path: Path, max_ratio: float) -> ReportRow:
    decode_trial = make_trial(lambda: cv2.imread(str(path)) is not None)
    timing, baseline = run_trials(check_trial, decode_trial, repeat_count=9)
    return report_ratio(label, timing, max_ratio, "`cv2.imread`", baseline)


def _measure_growth(small: ManyGridsPhoto, large: ManyGridsPhoto) -> ReportRow:
    """Report whether the time grows at most in proportion to the number of tiles."""

    def make_check_trial(photo: ManyGridsPhoto) -> Trial:
        return make_trial(lambda: photo.matches_check(check_photo(photo.path)))

    timing, baseline = run_trials(make_check_trial(large), make_check_trial(small), repeat_count=3)
    label = f"{large.tile_count:,} tiles in {large.grid_count} grids"
    max_ratio = large.tile_count / small.tile_count
    return report_ratio(label, timing, max_ratio, f"{small.tile_count} tiles", baseline)
