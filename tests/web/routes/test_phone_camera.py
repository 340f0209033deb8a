"""A phone as a table's camera: its token, and its sessions."""

from urllib.parse import parse_qs, urlsplit

import pytest

from companion.services.camera import MAX_PHONE_CAMERAS
from tests.web.api_client import ApiClient, assert_error
from tests.web.route_table import list_requests

FRAMES_PATH = "/api/camera/frames"


@pytest.fixture
def invite_phone(app, host, blank_jpeg):
    """Return a function that returns a client with the camera token of a table's path."""

    class PhoneClient(ApiClient):
        def send_frame(self, run="page", **query):
            return self.post(FRAMES_PATH, blank_jpeg, run=run, **query)

    def create_client(table_path):
        link = urlsplit(host.post(f"{table_path}/camera/phone", {}).json["link"])
        assert (link.scheme, link.path) == ("https", "/static/camera.html")
        return PhoneClient(app, parse_qs(link.query)["token"][0])

    return create_client


def test_token_can_only_send_frames(app, host, table_path, invite_phone):
    phone = invite_phone(table_path)
    assert host.get(table_path).json["camera"] is None
    assert set(phone.send_frame().json) == {"outlines", "advice", "pause", "table"}
    for method, _, path in list_requests(app, table_id=table_path.rpartition("/")[2]):
        if path != FRAMES_PATH:
            assert_error(phone.send_request(method, path), 403, "can only send frames")
    assert host.invite_guest(table_path).get(table_path).json["camera"]["phone"] is True


def test_other_tokens_cannot_send_phone_frames_or_get_its_link(host, table_path, blank_jpeg):
    guest = host.invite_guest(table_path)
    assert host.get(f"{table_path}/camera/phone.svg").status_code == 404
    host.post(f"{table_path}/camera/phone", {})
    assert host.get(f"{table_path}/camera/phone.svg").mimetype == "image/svg+xml"
    assert guest.get(f"{table_path}/camera/phone.svg").status_code == 403
    assert guest.post(f"{table_path}/camera/phone", {}).status_code == 403
    for client in (host, guest):
        assert client.post(FRAMES_PATH, blank_jpeg).status_code == 403


@pytest.mark.parametrize(
    ("method", "suffix"),
    [("DELETE", "/camera/phone"), ("DELETE", "/camera"), ("POST", "/camera"), ("DELETE", "")],
    ids=["revoked", "turned off", "replaced by local camera", "table deleted"],
)
def test_token_is_revoked(host, table_path, invite_phone, method, suffix):
    phone = invite_phone(table_path)
    phone.send_frame()
    assert host.send_request(method, table_path + suffix, {}).status_code == 200
    assert phone.send_frame().status_code == 401
    assert not (host.get(table_path).json.get("camera") or {}).get("phone")


def test_restored_backup_keeps_current_tokens(host, table_path, invite_phone):
    old_phone = invite_phone(table_path)
    with host.get("/api/backup") as response:
        backup = response.data
    host.delete(f"{table_path}/camera/phone")
    new_phone = invite_phone(table_path)
    assert host.post("/api/backup", backup).status_code == 200
    assert (old_phone.send_frame().status_code, new_phone.send_frame().status_code) == (401, 200)


def test_reloaded_page_takes_over(table_path, invite_phone):
    phone = invite_phone(table_path)
    assert phone.send_frame("first").status_code == 200
    assert phone.send_frame("second", takeover=1).status_code == 200
    assert_error(phone.send_frame("first"), 409, "taken over")
    assert phone.post(FRAMES_PATH, b"not a JPEG", run="second").status_code == 400
    assert phone.send_frame("second").status_code == 200


def test_each_table_has_its_own_camera_up_to_limit(host, invite_phone, monkeypatch):
    local_path, *paths, last_path = (host.create_table() for _ in range(MAX_PHONE_CAMERAS + 2))
    for path in paths:
        assert invite_phone(path).send_frame().json["table"] == host.get(path).json["name"]
    host.post(f"{local_path}/camera", {})
    assert all(host.get(path).json["camera"] for path in [local_path, *paths])
    assert_error(invite_phone(last_path).send_frame(), 429, "8 phone cameras are on already")
    monkeypatch.setattr("companion.services.camera_session.LOST_CAMERA_SECONDS", 0)
    assert invite_phone(last_path).send_frame().status_code == 200
    assert host.get(paths[0]).json["camera"] is None


def test_camera_follows_its_station_to_next_round(host, invite_phone):
    body = {"players": list("ABCD"), "format": "rounds", "rounds": 2, "table_size": 4}
    tournament = host.post("/api/tournaments", body).json
    first_path = f"/api/games/{tournament['tables'][0]['game']}"
    phone = invite_phone(first_path)
    phone.send_frame()
    host.post_events(first_path, "split,award A")
    tournament = host.post(f"/api/tournaments/{tournament['id']}/rounds", {}).json
    second_path = f"/api/games/{tournament['tables'][0]['game']}"
    assert phone.send_frame().json["table"] == "Table 1, round 2"
    assert host.get(first_path).json["camera"] is None
    assert host.get(second_path).json["camera"]["phone"] is True
    host.delete(f"{second_path}/camera")
    assert phone.send_frame().status_code == 401
