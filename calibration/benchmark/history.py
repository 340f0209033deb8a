"""With 10,000 hands stored, against one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import cycle

from playwright.sync_api import Page

from calibration.benchmark.inputs.data_directories import create_data_directory
from calibration.benchmark.page_timing import load_page, open_page
from calibration.benchmark.report import ReportRow, report_median, report_ratio, report_timing
from calibration.benchmark.timing import Timing, run_trials, time_operation
from calibration.browsing import launch_chromium
from calibration.serving import ServerProcess
from companion.store.history import PAGE_SIZE

LARGE_HAND_COUNT = 10_000
MAX_SLOWDOWN_RATIO = 2


class HistoryTrials:
    """Trials against a server that has `hand_count` completed hands at one table."""

    def __init__(self, server: ServerProcess, hand_count: int, page: Page) -> None:
        self._server = server
        self._hand_count = hand_count
        self._page = page
        self._table_id = server.get_json("/api/games")["tables"][0]["id"]
        self._table_path = f"/api/games/{self._table_id}"
        self._bunch_counts = cycle(range(1, 50))

    def time_event(self) -> Timing:
        tile_count = next(self._bunch_counts)
        set_bunch = partial(
            self._server.post_event, self._table_path, "set_bunch", tiles=tile_count
        )
        return time_operation(lambda: set_bunch()["bunch"] == tile_count)

    def time_win_and_undo(self) -> Timing:
        def count_wins_after(event_type: str) -> int:
            return int(sum(self._server.post_event(self._table_path, event_type)["wins"].values()))

        self._server.post_event(self._table_path, "bananas", player="A")
        timing = time_operation(
            lambda: count_wins_after("win") - 1 == count_wins_after("undo") == self._hand_count
        )
        self._server.post_event(self._table_path, "undo")
        return timing

    def time_table_page(self) -> Timing:
        seconds = load_page(self._page, f"{self._server.url}#/table/{self._table_id}")
        return Timing(seconds, f"Hand {self._hand_count + 1}" in self._page.inner_text("h1"))

    def time_history_page(self) -> Timing:
        seconds = load_page(self._page, f"{self._server.url}#/history")
        entry_count = self._page.locator(".history li").count()
        return Timing(seconds, entry_count == min(self._hand_count, PAGE_SIZE))

    def time_startup(self) -> Timing:
        def start_server() -> bool:
            self._server.start()
            return bool(self._server.get_json(self._table_path)["hand"] == self._hand_count + 1)

        self._server.stop()
        return time_operation(start_server)

    def time_history_request(self) -> Timing:
        expected_count = min(self._hand_count, PAGE_SIZE)
        return time_operation(
            lambda: len(self._server.get_json("/api/history")["hands"]) == expected_count
        )

    def time_csv_export(self) -> Timing:
        export_csv = partial(self._server.send_request, "GET", "/api/history.csv")
        return time_operation(lambda: export_csv().body.count(b"\n") == 1 + self._hand_count)


def run_benchmarks() -> Iterator[ReportRow]:
    with launch_chromium() as browser, ExitStack() as stack:

        def create_trials(hand_count: int) -> HistoryTrials:
            data_directory = stack.enter_context(create_data_directory(hand_count))
            server = stack.enter_context(ServerProcess(data_directory))
            return HistoryTrials(server, hand_count, open_page(browser))

        large_history, small_history = create_trials(LARGE_HAND_COUNT), create_trials(1)

        def compare_histories(
            label: str, method: Callable[[HistoryTrials], Timing], repeat_count: int
        ) -> ReportRow:
            timing, baseline = run_trials(
                partial(method, large_history),
                partial(method, small_history),
                repeat_count=repeat_count,
            )
            return report_ratio(label, timing, MAX_SLOWDOWN_RATIO, "the time with one", baseline)

        yield compare_histories("A tap", HistoryTrials.time_event, 49)
        yield compare_histories("A win and its undo", HistoryTrials.time_win_and_undo, 19)
        yield compare_histories(
            "Loading the table's page in Chromium", HistoryTrials.time_table_page, 7
        )
        yield compare_histories(
            "Loading the History page in Chromium", HistoryTrials.time_history_page, 7
        )
        yield report_median(
            f"`/api/history`: {PAGE_SIZE} hands", large_history.time_history_request, 19
        )
        yield report_timing(
            f"`/api/history.csv`: {LARGE_HAND_COUNT:,} hands, one run",
            large_history.time_csv_export(),
        )
        yield compare_histories("Start-up, to the first answer", HistoryTrials.time_startup, 3)
