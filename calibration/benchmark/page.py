"""In Chromium on loopback, from the input event to the paint, on rendered photos."""

import re
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Page

from calibration.benchmark.inputs.data_directories import create_data_directory
from calibration.benchmark.inputs.photos import (
    ALL_PHOTOS,
    FULL_SET_JPEG,
    SMALL_JPEG,
    TYPICAL_JPEG,
    BenchmarkPhoto,
)
from calibration.benchmark.page_timing import (
    load_page,
    measure_paint_latency,
    open_page,
    watch_selector,
)
from calibration.benchmark.report import ReportRow, report_median, report_time_limit
from calibration.benchmark.timing import Timing, run_trials
from calibration.browsing import PHONE_HOST, launch_chromium
from calibration.serving import LOOPBACK_HOST, ServerProcess
from companion.rules.grid import Grid

MAX_VERDICT_SECONDS = 0.5

_TILE_LABEL_PATTERN = re.compile(r'aria-label="(\w), row (\d+), column (\d+)')


def run_benchmarks() -> Iterator[ReportRow]:
    with (
        create_data_directory() as data_directory,
        ServerProcess(data_directory, "--allow-host", PHONE_HOST) as server,
        launch_chromium() as browser,
    ):
        page, url = open_page(browser), f"{server.url}#/check"
        for photo in ALL_PHOTOS:
            (timing,) = run_trials(partial(_time_photo_upload, page, url, photo), repeat_count=3)
            label = f"Photo chosen to verdict: {photo}"
            yield report_time_limit(label, timing, MAX_VERDICT_SECONDS)
        phone_url = url.replace(LOOPBACK_HOST, PHONE_HOST)
        yield report_median(
            f"The same, shrunk first as on a phone: {TYPICAL_JPEG}",
            partial(_time_photo_upload, page, phone_url, TYPICAL_JPEG),
            repeat_count=3,
        )
        for photo in (SMALL_JPEG, FULL_SET_JPEG):
            yield report_median(
                f"Typed grid to verdict: {photo.tile_count} tiles",
                partial(_time_typed_grid, page, url, photo),
                repeat_count=3,
            )
        yield report_median("Look a word up", partial(_time_word_lookup, page, url), repeat_count=3)


def _time_photo_upload(page: Page, url: str, photo: BenchmarkPhoto) -> Timing:
    load_page(page, url)
    watch_selector(page, "[data-verdict]")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a photo").click()
    chooser.value.set_files(photo.path)
    return Timing(measure_paint_latency(page), _shows_expected_result(page, photo))


def _time_typed_grid(page: Page, url: str, photo: BenchmarkPhoto) -> Timing:
    load_page(page, url)
    page.get_by_role("button", name="Type the grid").click()
    page.locator("#sheet").get_by_role("textbox").fill("\n".join(photo.rows))
    watch_selector(page, "[data-verdict]")
    page.get_by_role("button", name="Check the grid").click()
    return Timing(measure_paint_latency(page), _shows_expected_result(page, photo))


def _time_word_lookup(page: Page, url: str) -> Timing:
    load_page(page, url)
    page.get_by_role("button", name="Words", exact=True).click()
    page.get_by_label("Look a word up").fill("qi")
    watch_selector(page, "#sheet [aria-live] p")
    page.get_by_role("button", name="Look up").click()
    seconds = measure_paint_latency(page)
    return Timing(seconds, "QI is in the dictionary" in page.inner_text("#sheet"))


def _shows_expected_result(page: Page, photo: BenchmarkPhoto) -> bool:
    board_html = "".join(board.inner_html() for board in page.locator(".board").all()[:1])
    tiles = _TILE_LABEL_PATTERN.findall(board_html)
    grid = Grid({(int(row), int(column)): letter for letter, row, column in tiles})
    verdict = page.get_attribute("[data-verdict]", "data-verdict") or ""
    return photo.matches_result(grid.to_rows(), verdict)
