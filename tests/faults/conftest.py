"""Server subprocesses on loopback. A traceback in a server's output fails the test."""

import pytest

from calibration.serving import COMPANION_COMMAND, ServerProcess


@pytest.fixture
def start_server(tmp_path):
    """Return a function that starts a server on the test's data directory.

    Its arguments are an optional wrapper command, such as `prlimit --fsize=2000`.
    """
    servers = []

    def start_process(*wrapper_command):
        server = ServerProcess(tmp_path / "data", command=[*wrapper_command, *COMPANION_COMMAND])
        server.start()
        servers.append(server)
        return server

    yield start_process
    for server in servers:
        server.stop()
    outputs = ["".join(server.output_lines) for server in servers]
    assert [output for output in outputs if "Traceback" in output] == []


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def table_path(server):
    """Return the URL path of a table with three players, just after the split (bunch count 81)."""
    path = server.create_table("ABC")
    server.post_event(path, "split")
    return path


@pytest.fixture
def photo_bytes(sample_directory):
    return (sample_directory / "win.jpg").read_bytes()


@pytest.fixture
def photo_rows(sample_directory):
    """Return the rows of the grid in `photo_bytes`."""
    return (sample_directory / "win.txt").read_text("utf-8").split()
