import pytest

from tests.web.api_client import ApiClient, assert_error, get_inspection
from tests.web.route_table import list_requests

PATHS_FOR_ANY_TOKEN = {
    *("/", "/api/me", "/api/choices", "/api/word", "/api/two-letter-words"),
    *("/api/invitation", "/api/invitation.svg", "/api/check", "/api/scans/x/frames"),
}


def list_endpoints(app, table_path):
    """Return (method, path) for every route except static files, with its parameters filled in."""
    requests = list_requests(app, table_id=table_path.rpartition("/")[2])
    endpoints = [(method, path) for method, _, path in requests]
    assert ("POST", f"{table_path}/events") in endpoints
    return endpoints


@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_every_endpoint_requires_valid_token(app, table_path, token):
    client = app.test_client()
    for method, path in list_endpoints(app, table_path):
        response = client.open(path, method=method, query_string={"token": token})
        assert (response.status_code, list(response.json)) == (401, ["error"]), path


@pytest.mark.parametrize("invitation", ["other table", "no table"])
def test_guest_cannot_access_other_tables_or_host_endpoints(app, host, table_path, invitation):
    guest = host.invite_guest(host.create_table() if invitation == "other table" else "/api")
    assert guest.get("/api/word", word="qi").json["valid"] is True
    for method, path in list_endpoints(app, table_path):
        if path not in PATHS_FOR_ANY_TOKEN and not path.startswith("/api/checks/"):
            assert guest.send_request(method, path).status_code == 403, path


def test_guest_can_post_events_to_own_table_but_not_delete_it(host, table_path):
    guest = host.invite_guest(table_path)
    assert guest.post_events(table_path, "split,peel")["bunch"] == 78
    assert guest.delete(table_path).status_code == 403
    assert host.delete(table_path).status_code == 200
    assert guest.get(table_path).status_code == 401


def test_photo_is_not_served_under_another_table_path(host, table_path, blank_jpeg):
    host.post_events(table_path, "split,bananas A")
    url = get_inspection(host.post(f"{table_path}/photo", blank_jpeg))["photo"]["url"]
    other_path = host.create_table()
    assert host.invite_guest(table_path).get(url).status_code == 200
    assert host.invite_guest(other_path).get(url.replace(table_path, other_path)).status_code == 404


@pytest.mark.parametrize(
    ("headers", "expected_status"),
    [
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.example:8144"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "127.0.0.1:8144", "Origin": "http://127.0.0.1:8144"}, 200),
        ({"Host": "[::1]:8144"}, 200),
    ],
)
def test_foreign_host_and_origin_headers_are_rejected(host, table_path, headers, expected_status):
    assert host.get(table_path, headers=headers).status_code == expected_status


def test_page_headers_keep_token_same_origin(host):
    with host.get("/") as response:
        assert response.headers["Referrer-Policy"] == "same-origin"
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("latest_events", "expected_undo_count"),
    [
        ("split,bananas A,win", 3),
        ("split,bananas A,win,rematch,split,peel", 4),
        ("split,bananas B,rotten,peel", 4),
    ],
    ids=["finished hand", "last ruling", "ruling in current hand"],
)
def test_guest_undo_stops_at_current_hand_and_last_ruling(host, latest_events, expected_undo_count):
    table_path = host.create_table(wins_needed=1)
    host.post_events(table_path, "split,award A,rematch," * 2 + latest_events)
    guest = host.invite_guest(table_path)
    state = guest.post_events(table_path, ",".join(["undo"] * expected_undo_count))
    assert state["undo_host_only"] is True
    assert_error(guest.post_event(table_path, "undo"), 409, "Only the host can undo further back")
    assert host.get_standings("matches")["A"] == (2,)
    assert host.post_event(table_path, "undo").status_code == 200


def test_guest_cannot_move_undo_limit_back_by_adding_events(host, table_path):
    host.post_events(table_path, "split,award A,split,award A")
    guest = host.invite_guest(table_path)
    guest.post_events(table_path, "undo,undo,split,undo")
    assert guest.post_event(table_path, "undo").status_code == 409
    assert host.get(table_path).json["wins"]["A"] == 1


def test_renewed_link_revokes_old_token_and_ends_its_stream(app, host, table_path):
    old_guest = host.invite_guest(table_path)
    assert old_guest.post(f"{table_path}/token", {}).status_code == 403
    with old_guest.get(f"{table_path}/stream") as stream:
        messages = (message for message in stream.response if message.startswith(b"data:"))
        next(messages)
        new_guest = ApiClient(app, host.post(f"{table_path}/token", {}).json["token"])
        assert next(messages, None) is None
    assert old_guest.get(table_path).status_code == 401
    assert new_guest.post_events(table_path, "split")["hand"] == 1
    assert host.invite_guest(table_path).token == new_guest.token
