import sys
from types import SimpleNamespace

import pytest

from companion.web.open_file_limit import reserve_connections
from companion.web.server import MAX_CONNECTIONS

INFINITY = -1


@pytest.mark.parametrize(
    ("limits", "kernel_limit", "expected_soft_limit", "expected_count"),
    [
        pytest.param((256, INFINITY), 10240, 1012, 450, id="macOS default"),
        pytest.param((256, 512), 10240, 512, 200, id="low hard limit"),
        pytest.param((256, INFINITY), 300, 256, 72, id="rejected by the kernel"),
        pytest.param((64, 64), 10240, 64, 16, id="below the reserve"),
        pytest.param((4096, 8192), 10240, 4096, 450, id="never lowered"),
        pytest.param((INFINITY, INFINITY), 10240, INFINITY, 450, id="unlimited"),
    ],
)
def test_connections_fit_the_limit(
    monkeypatch, limits, kernel_limit, expected_soft_limit, expected_count
):
    history = [limits]

    def set_limits(_, new_limits):
        if new_limits[0] > kernel_limit:
            raise ValueError("current limit exceeds maximum limit")
        history.append(new_limits)

    resource = SimpleNamespace(
        RLIMIT_NOFILE=8, RLIM_INFINITY=INFINITY, getrlimit=lambda _: limits, setrlimit=set_limits
    )
    monkeypatch.setitem(sys.modules, "resource", resource)
    monkeypatch.setattr(sys, "platform", "darwin")

    assert reserve_connections(MAX_CONNECTIONS) == expected_count
    assert history[-1] == (expected_soft_limit, limits[1])


def test_windows_needs_no_resource_module(monkeypatch):
    monkeypatch.setitem(sys.modules, "resource", None)
    monkeypatch.setattr(sys, "platform", "win32")
    assert reserve_connections(MAX_CONNECTIONS) == MAX_CONNECTIONS
