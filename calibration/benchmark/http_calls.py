"""HTTP calls on loopback, with rendered photos."""

from collections.abc import Iterator
from itertools import cycle

from calibration.benchmark.inputs.data_directories import create_data_directory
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
    UNLISTED_WORD,
    get_word_list_path,
)
from calibration.benchmark.report import ReportRow, report_median, report_timing
from calibration.benchmark.timing import Timing, make_trial, time_operation
from calibration.serving import ServerProcess


def run_benchmarks() -> Iterator[ReportRow]:
    with create_data_directory() as data_directory, ServerProcess(data_directory) as server:
        yield from (_measure_photo_check(server, photo) for photo in ALL_PHOTOS)
        yield report_median(
            "Set a table",
            make_trial(lambda: server.get_json(server.create_table())["bunch"] == 144),
        )
        for photo in (SMALL_JPEG, FULL_SET_JPEG):
            yield from _measure_typed_grid(server, photo)
        yield _measure_photo_submission(server)
        for word_count in (SMALL_WORD_COUNT, LARGE_WORD_COUNT):
            yield from _measure_word_list(server, word_count)


def _measure_photo_check(server: ServerProcess, photo: BenchmarkPhoto) -> ReportRow:
    photo_bytes = photo.path.read_bytes()
    trial = make_trial(lambda: photo.matches_check(server.post_json("/api/check", photo_bytes)))
    return report_median(f"`/api/check`: {photo}", trial, repeat_count=3)


def _measure_typed_grid(server: ServerProcess, photo: BenchmarkPhoto) -> Iterator[ReportRow]:
    body = {"grid": "\n".join(photo.rows)}
    trial = make_trial(
        lambda: photo.matches_inspection(server.post_json("/api/checks/typed", body))
    )
    yield report_median(f"A typed grid of {photo.tile_count} tiles", trial)

    check, letters = server.post_json("/api/checks/typed", body), cycle("QZ")
    cell = check["grids"][0]["tiles"][0]["cell"]

    def correct_tile() -> bool:
        letter = next(letters)
        correction = {"type": "tile", "cell": cell, "letter": letter}
        corrected = server.post_json(f"/api/checks/{check['id']}/corrections", correction)
        return bool(corrected["grids"][0]["tiles"][0]["letter"] == letter)

    yield report_median(f"A correction among {photo.tile_count} tiles", make_trial(correct_tile))


def _measure_photo_submission(server: ServerProcess) -> ReportRow:
    table_path, photo_bytes = server.create_table(), TYPICAL_JPEG.path.read_bytes()
    server.post_event(table_path, "split")
    server.post_event(table_path, "bananas", player="A")

    def submit_photo() -> bool:
        state = server.post_json(f"{table_path}/photo", photo_bytes)
        return TYPICAL_JPEG.matches_inspection(state["calls"][0]["inspection"])

    label = f"A caller's photo, read and saved: {TYPICAL_JPEG}"
    return report_median(label, make_trial(submit_photo), repeat_count=3)


def _measure_word_list(server: ServerProcess, word_count: int) -> Iterator[ReportRow]:
    list_name, list_bytes = f"list{word_count}", get_word_list_path(word_count).read_bytes()

    def upload_and_create_table() -> bool:
        summary = server.post_json(f"/api/word-lists?name={list_name}", list_bytes)["summary"]
        server.create_table(dictionary=list_name)
        return f"Took {word_count:,} words" in summary

    label = f"Bring a list of {word_count:,} words and set a table, one run"
    yield report_timing(label, time_operation(upload_and_create_table))

    def is_valid_word(word: str) -> bool:
        return bool(server.get_json(f"/api/word?word={word}&dictionary={list_name}")["valid"])

    def time_lookup() -> Timing:
        seconds, is_found = time_operation(lambda: is_valid_word(LISTED_WORD))
        return Timing(seconds, is_found and not is_valid_word(UNLISTED_WORD))

    yield report_median(f"Look a word up among {word_count:,}", time_lookup)
