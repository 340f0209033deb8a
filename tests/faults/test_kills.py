"""Kills the server repeatedly while clients post events. KILLS sets the slow run's kill count."""

import os
import random
import signal
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from typing import NamedTuple

import pytest

from calibration.serving import TIMEOUT_SECONDS
from companion.store.database import DATABASE_FILE_NAME

SHORT_KILL_COUNT = 3
LONG_KILL_COUNT = int(os.environ.get("KILLS", "100"))


class Step(NamedTuple):
    """A request, and the state that is expected after it."""

    endpoint: str
    body: dict
    bunch_count: int
    phase: str
    has_inspection: bool = False


HAND_STEPS = [
    Step("events", {"type": "split"}, 102, "playing"),
    Step("events", {"type": "peel"}, 100, "playing"),
    Step("events", {"type": "dump"}, 98, "playing"),
    Step("events", {"type": "peel"}, 96, "playing"),
    Step("events", {"type": "undo"}, 98, "playing"),
    Step("events", {"type": "bananas", "player": "A"}, 98, "called"),
    Step("typed", {"grid": "CAT\n..O\n..E"}, 98, "called", has_inspection=True),
    Step("events", {"type": "win"}, 98, "ready"),
]


def assert_state_after(state, step_count):
    """Assert that `state` is the result of the first `step_count` steps of repeated HAND_STEPS."""
    hand_index, step_index = divmod(step_count - 1, len(HAND_STEPS))
    step = HAND_STEPS[step_index]
    assert (state["hand"], state["wins"]["A"]) == (hand_index + 1, step_count // len(HAND_STEPS))
    assert (state["bunch"], state["phase"]) == (step.bunch_count, step.phase)
    inspection_count = sum(call["inspection"] is not None for call in state["calls"])
    assert inspection_count == int(step.has_inspection)


class TableClient:
    """Repeats HAND_STEPS at its own table, and counts the steps that the server acknowledged."""

    def __init__(self, server):
        self.table_path = server.create_table("AB")
        self.acknowledged_count = 0
        self.send_step(server)

    def send_step(self, server):
        event_id = self.acknowledged_count
        step = HAND_STEPS[event_id % len(HAND_STEPS)]
        if step.endpoint == "events":
            state = server.post_json(f"{self.table_path}/events", step.body | {"id": event_id})
        else:
            state = server.post_json(f"{self.table_path}/typed?id={event_id}", step.body)
        self.acknowledged_count += 1
        self.version = state["version"]
        assert_state_after(state, self.acknowledged_count)

    def send_until_disconnected(self, server, started_event):
        with suppress(ConnectionError, HTTPException):
            while True:
                self.send_step(server)
                started_event.set()

    def verify_and_retry(self, server):
        state = server.get_json(self.table_path)
        # The request in flight was either committed in full or not at all.
        assert state["version"] >= self.version
        assert_state_after(state, self.acknowledged_count + (state["version"] > self.version))
        self.send_step(server)


@pytest.mark.parametrize(
    "kill_count",
    [
        pytest.param(SHORT_KILL_COUNT, id="short"),
        pytest.param(LONG_KILL_COUNT, id="long", marks=pytest.mark.slow),
    ],
)
def test_acknowledged_events_survive_kills(start_server, kill_count):
    rng, server = random.Random(0), start_server()
    clients = [TableClient(server) for _ in range(3)]

    for _ in range(kill_count):
        with ThreadPoolExecutor(len(clients)) as executor:
            started_event = threading.Event()
            futures = [
                executor.submit(client.send_until_disconnected, server, started_event)
                for client in clients
            ]
            has_started = started_event.wait(TIMEOUT_SECONDS)
            time.sleep(rng.uniform(0, 0.1))
            server.kill()
        for future in futures:
            future.result()
        assert has_started

        server = start_server()
        for client in clients:
            client.verify_and_retry(server)
        win_count = sum(client.acknowledged_count // len(HAND_STEPS) for client in clients)
        games = server.get_json("/api/standings")["games"]
        assert sum(player["hands"] for game in games for player in game["players"]) == win_count
        history_csv = server.send_request("GET", "/api/history.csv").body
        assert history_csv.count(b'"CAT/..O/..E"') == win_count

    server.kill()
    with closing(sqlite3.connect(server.data_directory / DATABASE_FILE_NAME)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C to the whole console")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_shutdown_with_open_stream_leaves_only_the_database_file(server, table_path, stop_signal):
    with server.open_response("GET", f"{table_path}/stream"):
        server.process.send_signal(stop_signal)
        assert server.process.wait(TIMEOUT_SECONDS) == 0

    assert [path.name for path in server.data_directory.iterdir()] == [DATABASE_FILE_NAME]
