"""Sends numbered events to tables, and measures when event streams deliver them."""

import random
import statistics
import time
from collections.abc import Iterable, Sequence

from calibration.benchmark.timing import Timing
from calibration.serving import ServerProcess

type EventTimes = dict[int, float]
"""A `time.perf_counter` value for each event number."""


def build_bunch_events(event_numbers: range) -> dict[int, dict[str, object]]:
    """Return events that each set the bunch count to their number, which identifies them."""
    return {number: {"type": "set_bunch", "tiles": number} for number in event_numbers}


def send_events(
    server: ServerProcess,
    table_path: str,
    events: dict[int, dict[str, object]],
    max_interval_seconds: float,
) -> EventTimes:
    rng, send_times = random.Random(table_path), {}
    for event_number, event in events.items():
        time.sleep(rng.uniform(0, max_interval_seconds))
        send_times[event_number] = time.perf_counter()
        server.post_json(f"{table_path}/events", event)
    return send_times


def receive_events(
    numbers_by_state: Iterable[Sequence[int]], event_numbers: range
) -> list[EventTimes]:
    """Return the receive times for each table of a stream, once all have had their last event.

    `numbers_by_state` has, for each state, the number of the latest event at each of its tables.
    """
    times_by_table: dict[int, EventTimes] = {}
    for numbers in numbers_by_state:
        receive_time = time.perf_counter()
        for table_index, number in enumerate(numbers):
            receive_times = times_by_table.setdefault(table_index, {})
            if number in event_numbers:
                receive_times.setdefault(number, receive_time)
        if set(numbers) == {event_numbers[-1]}:
            break
    return list(times_by_table.values())


def compute_latencies(send_times: EventTimes, times_by_stream: list[EventTimes]) -> list[Timing]:
    """Return, for each of a table's events, the time until the last stream received it."""
    timings = []
    for event_number, send_time in send_times.items():
        # A lagging stream is sent only the latest state, which includes the earlier events.
        receive_times = [
            min(timestamp for number, timestamp in times.items() if number >= event_number)
            for times in times_by_stream
        ]
        timings.append(Timing(max(receive_times) - send_time, min(receive_times) > send_time))
    return timings


def compute_95th_percentile(timings: list[Timing]) -> Timing:
    quantiles = statistics.quantiles(
        [timing.seconds for timing in timings], n=20, method="inclusive"
    )
    return Timing(quantiles[-1], all(timing.is_correct for timing in timings))
