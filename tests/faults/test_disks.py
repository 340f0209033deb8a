"""A full disk, a read-only data directory, and a data directory that is already locked."""

import os

import pytest

from calibration.serving import ServerStartError
from companion.store.database import DATABASE_FILE_NAME
from tests.faults.fault_injection import requires_linux, run_concurrently, simulate_full_disk

pytestmark = requires_linux


def get_unprivileged_wrapper():
    """Return a wrapper command under which file permissions also apply to root."""
    wrapper_command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    return wrapper_command if os.geteuid() == 0 else []


def get_start_error(start_server, *wrapper_command):
    """Assert that the server exits with status 2 and one line of output. Return that line."""
    with pytest.raises(ServerStartError) as raised:
        start_server(*wrapper_command)
    error = raised.value
    assert (error.exit_status, error.output.count("\n")) == (2, 1), error.output
    return error.output


def test_full_disk_rejects_all_writes_until_space_is_freed(
    start_server, server, table_path, photo_bytes
):
    server.post_event(table_path, "bananas", player="A")
    view_paths = (table_path, "/api/games", "/api/choices", "/api/history", "/api/standings")
    expected_views = list(map(server.get_json, view_paths))
    write_requests = [
        ("POST", f"{table_path}/events", {"type": "win", "id": "retried"}),
        ("POST", f"{table_path}/events", {"type": "undo"}),
        ("POST", f"{table_path}/typed", {"grid": "CAT"}),
        ("POST", f"{table_path}/photo", photo_bytes),
        ("POST", "/api/games", {"players": ["D", "E"]}),
        ("POST", "/api/word-lists", b"cat\ndog"),
        ("POST", "/api/editions", {"name": "ours", "tiles": "A9 B9"}),
        ("DELETE", table_path, None),
    ]

    with simulate_full_disk(server):
        for method, path, body in write_requests:
            response = server.send_request(method, path, body)
            assert response.status == 507, (method, path)
            assert "full" in response.json["error"], (method, path)
        assert list(map(server.get_json, view_paths)) == expected_views

    assert server.post_event(table_path, "win", id="retried")["wins"]["A"] == 1
    server.kill()
    assert start_server().get_json(table_path)["wins"]["A"] == 1


def test_full_disk_allows_invitations_and_photo_checks(server, photo_bytes, photo_rows):
    with simulate_full_disk(server):
        assert server.send_request("GET", "/api/invitation").status == 200
        assert server.post_json("/api/check", photo_bytes + bytes(4_000_000))["grid"] == photo_rows


def test_full_disk_rejects_upload_too_large_to_buffer_in_memory(server, photo_bytes, photo_rows):
    with simulate_full_disk(server):
        response = server.send_request("POST", "/api/check", photo_bytes + bytes(40_000_000))

    assert response.status == 507
    assert b"full" in response.body
    assert server.post_json("/api/check", photo_bytes)["grid"] == photo_rows


def test_first_start_on_full_disk_fails_and_leaves_directory_usable(start_server):
    assert "is full" in get_start_error(start_server, "prlimit", "--fsize=2000")
    assert start_server().get_json("/api/games")["tables"] == []


@pytest.mark.parametrize(
    ("read_only_paths", "expected_error"),
    [
        (["."], "the folder is read-only"),
        ([DATABASE_FILE_NAME], "the file is read-only"),
        ([".", DATABASE_FILE_NAME], "the file is read-only"),
    ],
    ids=["directory", "file", "both"],
)
def test_read_only_data_is_rejected_and_unchanged(
    start_server, server, table_path, read_only_paths, expected_error
):
    server.stop()
    database_path = server.data_directory / DATABASE_FILE_NAME
    expected_bytes = database_path.read_bytes()
    for path in read_only_paths:
        (server.data_directory / path).chmod(0o500)

    assert expected_error in get_start_error(start_server, *get_unprivileged_wrapper())

    assert database_path.read_bytes() == expected_bytes
    for path in read_only_paths:
        (server.data_directory / path).chmod(0o700)
    assert start_server(*get_unprivileged_wrapper()).post_event(table_path, "peel")["bunch"] == 78


def test_empty_read_only_directory_is_rejected(start_server, tmp_path):
    (tmp_path / "data").mkdir(0o500)

    assert "Cannot use the folder" in get_start_error(start_server, *get_unprivileged_wrapper())


def test_second_server_on_same_directory_is_rejected(start_server, server, table_path):
    assert "another referee" in get_start_error(start_server)
    assert server.post_event(table_path, "peel")["bunch"] == 78


def test_concurrent_first_starts_run_at_most_one_server(start_server):
    servers, errors = [], []

    def try_start_server():
        try:
            servers.append(start_server())
        except ServerStartError as error:
            errors.append(error.output)

    run_concurrently(*[try_start_server] * 3)

    assert len(servers) <= 1
    assert [error for error in errors if "another referee" not in error] == []
    # Each process can hold a shared lock that blocks the others, so all three may fail.
    server = servers[0] if servers else start_server()
    assert server.get_json("/api/games")["tables"] == []
