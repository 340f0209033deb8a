"""The TLS port of a real server on loopback."""

import json
import socket
import ssl
from contextlib import ExitStack, closing
from http.client import HTTPSConnection

import pytest

from calibration.serving import LOOPBACK_HOST, ServerProcess, read_states
from companion.services.event_bus import MAX_SUBSCRIPTIONS
from companion.web.certificate import CERTIFICATE_FILE_NAME
from companion.web.server import create_preferred_listener
from companion.web.tls_relay import MAX_TLS_CONNECTIONS
from tests.faults.fault_injection import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path / "data") as server:
        # The first connection creates the certificate.
        ssl.get_server_certificate((LOOPBACK_HOST, server.tls_port))
        yield server
    assert "Traceback" not in "".join(server.output_lines)


def open_connection(server):
    """Return a connection that trusts only the server's stored certificate."""
    ssl_context = ssl.create_default_context(cafile=server.data_directory / CERTIFICATE_FILE_NAME)
    return closing(HTTPSConnection(LOOPBACK_HOST, server.tls_port, timeout=30, context=ssl_context))


def get_response(connection, server, path, body=None, **headers):
    headers = {"Authorization": f"Bearer {server.token}"} | headers
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection.getresponse()


def test_token_host_origin_and_size_checks_apply(server):
    origin = f"{LOOPBACK_HOST}:{server.tls_port}"
    for body, headers, expected_status in [
        (None, {"Origin": f"https://{origin}"}, 200),
        (None, {"Origin": f"http://{origin}"}, 403),
        (None, {"Host": "elsewhere.example"}, 403),
        (None, {"Authorization": "Bearer wrong"}, 401),
        (bytes(200_001), {}, 413),
    ]:
        with open_connection(server) as connection:
            response = get_response(connection, server, "/api/games", body, **headers)
            assert response.status == expected_status, headers


def test_invitation_is_plain_http_and_certificate_survives_restart(server):
    pem = (server.data_directory / CERTIFICATE_FILE_NAME).read_bytes()
    server.stop()
    server.start()
    with open_connection(server) as connection:
        link = json.load(get_response(connection, server, "/api/invitation"))["link"]
    assert link.startswith(f"http://{LOOPBACK_HOST}:{server.port}/")
    assert (server.data_directory / CERTIFICATE_FILE_NAME).read_bytes() == pem


def test_stream_limit_is_shared_and_a_closed_stream_is_freed(server):
    def get_stream_status():
        with server.open_response("GET", "/api/games/stream") as response:
            return response.status

    with ExitStack() as stack:
        for _ in range(MAX_SUBSCRIPTIONS - 1):
            stack.enter_context(server.open_response("GET", "/api/games/stream"))
        with (
            open_connection(server) as connection,
            get_response(connection, server, "/api/games/stream") as stream,
        ):
            assert next(read_states(stream))["tables"] == []
            assert get_stream_status() == 429
        wait_until(lambda: get_stream_status() == 200)


def test_idle_connection_is_evicted_at_the_limit_but_a_stream_is_not(server):
    with ExitStack() as stack:
        stream_connection = stack.enter_context(open_connection(server))
        states = read_states(get_response(stream_connection, server, "/api/games/stream"))
        next(states)
        idle_connections = [
            stack.enter_context(open_connection(server)) for _ in range(MAX_TLS_CONNECTIONS - 1)
        ]
        for connection in idle_connections:
            connection.connect()
        with open_connection(server) as connection:
            assert get_response(connection, server, "/api/me").status == 200
        assert idle_connections[0].sock.recv(1) == b""
        server.create_table()
        assert len(next(states)["tables"]) == 1


def test_streams_of_64_pages_do_not_block_a_request(server):
    with ExitStack() as stack:
        for path in ["/api/games/stream"] * 64 + ["/api/me"]:
            connection = stack.enter_context(open_connection(server))
            assert stack.enter_context(get_response(connection, server, path)).status == 200


def test_silent_and_plain_text_clients_do_not_block_others(server):
    address = LOOPBACK_HOST, server.tls_port
    with socket.create_connection(address), socket.create_connection(address) as plain_client:
        plain_client.sendall(b"GET / HTTP/1.1\r\n\r\n")
        with open_connection(server) as connection:
            connection.timeout = 5
            assert get_response(connection, server, "/api/me").status == 200


def test_free_port_replaces_a_default_port_in_use():
    with socket.create_server((LOOPBACK_HOST, 0)) as other_listener:
        used_port = other_listener.getsockname()[1]
        with create_preferred_listener(LOOPBACK_HOST, used_port) as listener:
            assert listener.getsockname()[1] not in (0, used_port)
