"""Event latency under load: 10 tables, 50 pages, and two 12 MP photos always being checked.

A page is simulated by its event stream, since a phone renders on its own CPU.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from calibration.benchmark.inputs.data_directories import create_data_directory
from calibration.benchmark.inputs.photos import TYPICAL_JPEG
from calibration.benchmark.page_timing import (
    load_page,
    measure_paint_latency,
    open_page,
    watch_selector,
)
from calibration.benchmark.report import ReportRow, report_time_limit, report_timing
from calibration.benchmark.tap_latency import (
    EventTimes,
    build_bunch_events,
    compute_95th_percentile,
    compute_latencies,
    receive_events,
    send_events,
)
from calibration.benchmark.timing import Timing
from calibration.browsing import launch_chromium
from calibration.serving import ServerProcess, read_states

TABLE_COUNT = 10
STREAMS_PER_TABLE = 5
CONCURRENT_PHOTO_COUNT = 2
EVENT_NUMBERS = range(1, 31)
MAX_EVENT_INTERVAL_SECONDS = 0.6
MAX_LATENCY_SECONDS = 0.05


def run_benchmarks() -> Iterator[ReportRow]:
    with (
        create_data_directory() as data_directory,
        ServerProcess(data_directory) as server,
        _check_photos_in_background(server) as photo_results,
    ):
        stream_timings = _measure_stream_latencies(server)
        browser_timings = _measure_browser_latencies(server)
    yield report_time_limit(
        f"To a table's last page, 95% of {len(stream_timings)} taps",
        compute_95th_percentile(stream_timings),
        MAX_LATENCY_SECONDS,
    )
    yield report_timing("The slowest of those taps", max(stream_timings))
    yield report_timing(
        f"From one Chromium page to another drawn, on the same cores, "
        f"95% of {len(browser_timings)}",
        compute_95th_percentile(browser_timings),
    )
    is_correct = bool(photo_results) and all(photo_results)
    yield ReportRow("Photos checked meanwhile", str(len(photo_results)), is_correct)


@contextmanager
def _check_photos_in_background(server: ServerProcess) -> Iterator[list[bool]]:
    """Post photos until the context exits. Yield a list of whether each result was correct."""
    photo_bytes, stop_event = TYPICAL_JPEG.path.read_bytes(), threading.Event()
    results: list[bool] = []

    def check_until_stopped() -> None:
        while not stop_event.is_set():
            results.append(TYPICAL_JPEG.matches_check(server.post_json("/api/check", photo_bytes)))

    with ThreadPoolExecutor(CONCURRENT_PHOTO_COUNT) as executor:
        futures = [executor.submit(check_until_stopped) for _ in range(CONCURRENT_PHOTO_COUNT)]
        try:
            yield results
        finally:
            stop_event.set()
    for future in futures:
        future.result()


def _measure_stream_latencies(server: ServerProcess) -> list[Timing]:
    """Return, for each event, the time until the last of its table's streams received it."""
    table_paths = [server.create_table() for _ in range(TABLE_COUNT)]
    receivers: dict[str, list[Future[list[EventTimes]]]] = {path: [] for path in table_paths}
    events = build_bunch_events(EVENT_NUMBERS)
    thread_count = TABLE_COUNT * (STREAMS_PER_TABLE + 1)
    with ExitStack() as stack, ThreadPoolExecutor(thread_count) as executor:
        for path in table_paths:
            server.post_event(path, "split")
            for _ in range(STREAMS_PER_TABLE):
                stream = stack.enter_context(server.open_response("GET", f"{path}/stream"))
                counts = ([state["bunch"]] for state in read_states(stream))
                receivers[path].append(executor.submit(receive_events, counts, EVENT_NUMBERS))
        send_times_by_table = list(
            executor.map(
                lambda path: send_events(server, path, events, MAX_EVENT_INTERVAL_SECONDS),
                table_paths,
            )
        )
    return [
        timing
        for path, send_times in zip(table_paths, send_times_by_table, strict=True)
        for timing in compute_latencies(send_times, [item.result()[0] for item in receivers[path]])
    ]


def _measure_browser_latencies(server: ServerProcess) -> list[Timing]:
    """Return, for each peel, the time from the click on one page to the paint on another."""
    table_path, timings = server.create_table("AB"), []
    state = server.post_event(table_path, "split")
    with launch_chromium() as browser:
        input_page, observer_page = open_page(browser), open_page(browser)
        for page in (input_page, observer_page):
            load_page(page, f"{server.url}#/table/{state['id']}")
        for peel_count in EVENT_NUMBERS:
            expected_count = state["bunch"] - 2 * peel_count
            watch_selector(observer_page, f'[data-bunch="{expected_count}"]')
            input_page.get_by_role("button", name="Peel", exact=True).click()
            seconds = measure_paint_latency(observer_page, input_page)
            timings.append(Timing(seconds, server.get_json(table_path)["bunch"] == expected_count))
    return timings
