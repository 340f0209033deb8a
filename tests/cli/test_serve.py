import socket

import pytest

from companion.cli import serve
from companion.web.context import get_context


@pytest.mark.parametrize("option", ["--port", "--tls-port"])
def test_port_in_use_is_reported(run_companion, tmp_path, option):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = run_companion(
            "serve", "--host", "127.0.0.1", "--port", 0, option, port, "--data", tmp_path
        )
    assert result.exit_code == 2
    assert f"Port {port} is in use" in result.stderr
    assert f"give {option}." in result.stderr


def test_camera_permission_is_requested_before_serving(run_companion, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(serve, "request_camera_permission", lambda: calls.append("permission"))
    monkeypatch.setattr(serve, "run_server", lambda app, *_: get_context(app).close())
    arguments = "serve", "--host", "127.0.0.1", "--port", 0, "--data", tmp_path, "--no-browser"
    assert (run_companion(*arguments).exit_code, calls) == (0, [])
    assert (run_companion(*arguments, "--camera", 0).exit_code, calls) == (0, ["permission"])
