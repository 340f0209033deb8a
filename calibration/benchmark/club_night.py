"""A club night: 256 players in round 3, at 64 tables with a phone each, and a projector.

Each table taps every 2 s on average: ten counts, a call and a ruling. The organiser's page is
open too. A page is simulated by its event stream.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy
from typing import Any

from calibration.benchmark.inputs.data_directories import create_data_directory
from calibration.benchmark.report import ReportRow, report_time_limit
from calibration.benchmark.tap_latency import (
    EventTimes,
    build_bunch_events,
    compute_95th_percentile,
    compute_latencies,
    receive_events,
    send_events,
)
from calibration.benchmark.timing import Timing
from calibration.serving import ServerProcess, read_states

TABLE_COUNT = 64
FINISHED_ROUND_COUNT = 2
BUNCH_NUMBERS = range(1, 11)
CALL_NUMBER, WIN_NUMBER = 11, 12
EVENT_NUMBERS = range(1, WIN_NUMBER + 1)
NUMBERS_BY_STATUS = frozendict(called=CALL_NUMBER, champion=WIN_NUMBER, finished=WIN_NUMBER)
MAX_EVENT_INTERVAL_SECONDS = 4
MAX_LATENCY_SECONDS = 0.1


def run_benchmarks() -> Iterator[ReportRow]:
    with create_data_directory() as data_directory, ServerProcess(data_directory) as server:
        timings_by_label = _measure_latencies(server, _create_tournament(server))
    for label, timings in timings_by_label.items():
        yield report_time_limit(
            f"{label}, 95% of {len(timings)} taps",
            compute_95th_percentile(timings),
            MAX_LATENCY_SECONDS,
        )


def _create_tournament(server: ServerProcess) -> Any:
    """Return the state of a tournament in which FINISHED_ROUND_COUNT rounds have been played."""
    players = [f"Player {number}" for number in range(4 * TABLE_COUNT)]
    state = server.post_json("/api/tournaments", {"players": players})
    for _ in range(FINISHED_ROUND_COUNT):
        for table in state["tables"]:
            server.post_event(table_path := f"/api/games/{table['game']}", "split")
            server.post_event(table_path, "award", player=table["players"][0])
        state = server.post_json(f"/api/tournaments/{state['id']}/rounds", {})
    return state


def _create_client(server: ServerProcess, token: str) -> ServerProcess:
    client = copy(server)
    client.token = token
    return client


def _measure_latencies(server: ServerProcess, tournament: Any) -> dict[str, list[Timing]]:
    tournament_path = f"/api/tournaments/{tournament['id']}"
    links = server.get_json(f"{tournament_path}/links")
    phones = {
        f"/api/games/{table['game']}": _create_client(server, station["token"])
        for table, station in zip(tournament["tables"], links["stations"], strict=False)
    }
    projector = _create_client(server, links["projector"]["token"])
    with ExitStack() as stack, ThreadPoolExecutor(2 * TABLE_COUNT + 2) as executor:

        def open_stream(client: ServerProcess, path: str) -> Iterator[Any]:
            return read_states(stack.enter_context(client.open_response("GET", f"{path}/stream")))

        phone_receivers = []
        for path, phone in phones.items():
            phone.post_event(path, "split")
            numbers = (
                [NUMBERS_BY_STATUS.get(state["phase"], state["bunch"])]
                for state in open_stream(phone, path)
            )
            phone_receivers.append(executor.submit(receive_events, numbers, EVENT_NUMBERS))
        overview_receivers = {
            label: executor.submit(
                receive_events,
                (
                    [NUMBERS_BY_STATUS.get(table["status"], 0) for table in state["tables"]]
                    for state in states
                ),
                EVENT_NUMBERS,
            )
            for label, states in (
                (
                    "A call or ruling to the projector",
                    open_stream(projector, f"{tournament_path}/projector"),
                ),
                ("A call or ruling to the organiser's page", open_stream(server, tournament_path)),
            )
        }

        def play_hand(table: Any) -> EventTimes:
            events = build_bunch_events(BUNCH_NUMBERS)
            events[CALL_NUMBER] = {"type": "bananas", "player": table["players"][0]}
            events[WIN_NUMBER] = {"type": "win"}
            path = f"/api/games/{table['game']}"
            return send_events(phones[path], path, events, MAX_EVENT_INTERVAL_SECONDS)

        send_times_by_table = list(executor.map(play_hand, tournament["tables"]))
    timings_by_label = {
        "To the table's phone": [
            timing
            for send_times, receiver in zip(send_times_by_table, phone_receivers, strict=True)
            for timing in compute_latencies(send_times, receiver.result())
        ]
    }
    for label, receiver in overview_receivers.items():
        timings_by_label[label] = [
            timing
            for send_times, times in zip(send_times_by_table, receiver.result(), strict=True)
            for timing in compute_latencies(
                {number: send_times[number] for number in (CALL_NUMBER, WIN_NUMBER)}, [times]
            )
        ]
    return timings_by_label
