"""Runs `companion serve` as a subprocess on loopback, for the tests and the benchmark."""

import json
import re
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any, NamedTuple, Self

COMPANION_COMMAND = (sys.executable, "-m", "companion")
LOOPBACK_HOST = "127.0.0.1"
TIMEOUT_SECONDS = 120

_HOST_URL_PATTERN = re.compile(r"http://[\d.]+:(?P<port>\d+)/\?token=(?P<token>\S+)")
_TLS_PORT_PATTERN = re.compile(r"HTTPS port (?P<port>\d+)")


class ServerStartError(Exception):
    """The server exited before it printed its URL."""

    def __init__(self, exit_status: int, output: str) -> None:
        super().__init__(f"the server exited with status {exit_status}; output: {output!r}")
        self.exit_status = exit_status
        self.output = output


class Response(NamedTuple):
    status: int
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class ServerProcess:
    """A server subprocess, and an HTTP client that authenticates with its host token."""

    def __init__(
        self, data_directory: Path, *options: str, command: Sequence[str] = COMPANION_COMMAND
    ) -> None:
        self.data_directory = data_directory
        self.port = self.tls_port = 0
        self.output_lines: list[str] = []
        self._command = [*command, "serve", "--host", LOOPBACK_HOST, "--no-browser", *options]

    def start(self) -> None:
        """Start the server and wait for its URL, or raise ServerStartError.

        The first start takes free ports. A restart reuses them, so that open pages can reconnect.
        """
        port_options = "--port", str(self.port), "--tls-port", str(self.tls_port)
        self.process = subprocess.Popen(
            [*self._command, "--data", str(self.data_directory), *port_options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        lines = self.process.stdout or ()
        for line in lines:
            self.output_lines.append(line)
            if match := _HOST_URL_PATTERN.search(line):
                self.url, self.port, self.token = match[0], int(match["port"]), match["token"]
            elif match := _TLS_PORT_PATTERN.search(line):
                self.tls_port = int(match["port"])
                break
        else:
            self.process.communicate()
            raise ServerStartError(self.process.returncode, "".join(self.output_lines))
        # Drain the pipe, since the server would block on writing to a full one.
        self._output_thread = threading.Thread(
            target=self.output_lines.extend, args=[lines], daemon=True
        )
        self._output_thread.start()

    def kill(self) -> None:
        self.process.kill()
        self._wait_for_exit()

    def stop(self) -> None:
        self.process.terminate()
        self._wait_for_exit()

    def _wait_for_exit(self) -> None:
        self._output_thread.join(TIMEOUT_SECONDS)
        self.process.communicate(timeout=TIMEOUT_SECONDS)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            self.stop()

    @contextmanager
    def open_response(self, method: str, path: str, body: object = None) -> Iterator[HTTPResponse]:
        """Send a request and yield its unread response.

        `body` is sent unchanged if it is bytes or an iterator of bytes, and otherwise as JSON.
        """
        payload = body if isinstance(body, bytes | Iterator | None) else json.dumps(body).encode()
        with closing(HTTPConnection(LOOPBACK_HOST, self.port, TIMEOUT_SECONDS)) as connection:
            connection.request(method, path, payload, {"Authorization": f"Bearer {self.token}"})
            with connection.getresponse() as response:
                yield response

    def send_request(self, method: str, path: str, body: object = None) -> Response:
        with self.open_response(method, path, body) as response:
            return Response(response.status, response.read())

    def get_json(self, path: str) -> Any:
        return self._request_json("GET", path)

    def post_json(self, path: str, body: object) -> Any:
        return self._request_json("POST", path, body)

    def create_table(self, players: Sequence[str] = "ABC", **settings: object) -> str:
        """Create a table for `players` with the match `settings`, and return its URL path."""
        state = self.post_json("/api/games", {"players": list(players), **settings})
        return f"/api/games/{state['id']}"

    def post_event(self, table_path: str, event_type: str, **fields: object) -> Any:
        """Post an event to the table at `table_path`, and return the table's new state."""
        return self.post_json(f"{table_path}/events", {"type": event_type, **fields})

    def _request_json(self, method: str, path: str, body: object = None) -> Any:
        response = self.send_request(method, path, body)
        if response.status != HTTPStatus.OK:
            raise RuntimeError(
                f"{method} {path} returned status {response.status}: {response.body[:500]!r}"
            )
        return response.json


def read_states(stream: HTTPResponse) -> Iterator[Any]:
    """Yield each table state from the server-sent event `stream`, skipping pings."""
    return (
        json.loads(line.removeprefix(b"data:")) for line in stream if line.startswith(b"data: {")
    )
