"""Resource limits, concurrent calls and partial uploads, for servers that a test started."""

import re
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

# Windows has no `resource` module.
lazy import resource

import pytest

from calibration.serving import LOOPBACK_HOST, TIMEOUT_SECONDS, Response

requires_linux = pytest.mark.skipif(sys.platform != "linux", reason="prlimit requires Linux")


@contextmanager
def simulate_full_disk(server):
    """Make every file write of `server` fail, by setting its file size limit to 0."""
    _, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    previous_limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, hard_limit))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, previous_limits)


def limit_resources(server, *, extra_bytes, cpu_seconds):
    """Limit `server` to its current data size plus `extra_bytes`, and to `cpu_seconds` in total."""
    process_status = Path(f"/proc/{server.process.pid}/status").read_text()
    max_bytes = int(re.search(r"VmData:\s*(\d+)", process_status)[1]) * 1024 + extra_bytes
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (max_bytes, max_bytes))
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))


def run_concurrently(*functions):
    """Call each of `functions` on its own thread, after a barrier. Return the results in order."""
    barrier = threading.Barrier(len(functions))

    def call_after_barrier(function):
        barrier.wait(TIMEOUT_SECONDS)
        return function()

    with ThreadPoolExecutor(len(functions)) as executor:
        return list(executor.map(call_after_barrier, functions))


def wait_until(predicate):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert time.monotonic() < deadline, f"predicate still false after {TIMEOUT_SECONDS} s"
        time.sleep(0.05)


class PartialUpload:
    """A POST request whose headers are sent immediately, and whose body the test sends in parts."""

    def __init__(self, server, path, content_length):
        self._socket = socket.create_connection((LOOPBACK_HOST, server.port), TIMEOUT_SECONDS)
        self.send_bytes(
            f"POST {path} HTTP/1.1\r\nHost: {LOOPBACK_HOST}\r\nConnection: close\r\n"
            f"Authorization: Bearer {server.token}\r\n"
            f"Content-Length: {content_length}\r\n\r\n".encode()
        )

    def send_bytes(self, data):
        self._socket.sendall(data)
        return self

    def read_response(self):
        with self._socket, self._socket.makefile("rb") as file:
            headers, _, body = file.read().partition(b"\r\n\r\n")
        return Response(int(headers.split()[1]), body)

    def close(self):
        self._socket.close()
