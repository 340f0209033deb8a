"""The camera routes, with the real models on rendered frames."""

import time
from contextlib import closing

import cv2
import pytest

from companion.web.app import create_app
from companion.web.context import get_context
from tests.usb_camera import usb_camera
from tests.videos import LEFT_ORIGIN, MISSPELLED_GRID, VALID_GRID, make_occluder, render_surface
from tests.web.api_client import ApiClient, assert_error, get_inspection

__all__ = ["usb_camera"]

TIMEOUT_SECONDS = 120
DEFAULT_CAMERA_CONFIG = {"mirrored": False, "bunch": None, "players": {}}


def encode_jpeg(image):
    return cv2.imencode(".jpg", image[..., ::-1])[1].tobytes()


class CameraClient:
    """Turns a table's camera on and uploads frames, as the host's page does."""

    def __init__(self, host, table_path, name="Desk"):
        self.host = host
        self.table_path = table_path
        self.run_id = host.post(f"{table_path}/camera", {"name": name}).json["run"]

    def send_frame(self, image):
        path = f"{self.table_path}/camera/frames"
        return self.host.post(path, encode_jpeg(image), run=self.run_id)

    def wait_until(self, predicate, image=None):
        """Upload `image` until `predicate(state)` is truthy, and return that value.

        If `image` is None, poll while the server captures from its own camera.
        """
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (result := predicate(state := self.host.get(self.table_path).json)):
            assert time.monotonic() < deadline, f"timed out in state {state}"
            if image is None:
                self.host.get(f"{self.table_path}/camera")
            else:
                time.sleep(self.send_frame(image).json["pause"])
        return result

    def wait_for_inspection(self, image=None):
        return self.wait_until(
            lambda state: not state["camera"]["awaited"] and state["calls"][0]["inspection"], image
        )

    def confirm_single_grid(self, image=None):
        """Wait for the question about A's grid, answer yes, and return the new inspection."""
        inspection = self.wait_for_inspection(image)
        assert inspection["verdict"] == "unsure"
        assert inspection["summary"] == inspection["owner_question"] == "Is this grid A's?"
        path, correction = f"{self.table_path}/corrections", {"type": "choose", "grid": 0}
        inspection = get_inspection(self.host.post(path, correction, exhibit=inspection["id"]))
        assert (inspection["owner_question"], inspection["chosen"]) == (None, 0)
        return inspection


@pytest.fixture
def camera(host, table_path):
    return CameraClient(host, table_path)


def count_stored_photos(app):
    return get_context(app).database.execute("SELECT count(*) FROM photos")[0][0]


def test_call_waits_for_occluder_to_leave_and_stores_one_image(app, host, table_path, camera):
    host.post_events(table_path, "split")
    camera.wait_until(
        lambda state: state["bunch"] == 9, render_surface(VALID_GRID, face_down_count=9)
    )
    host.post_events(table_path, "bananas A")
    image = render_surface(MISSPELLED_GRID, face_down_count=9)
    occluded_image = make_occluder(LEFT_ORIGIN).composite(image)
    camera.wait_until(lambda state: "covers" in state["camera"]["status"], occluded_image)
    assert count_stored_photos(app) == 0
    assert camera.confirm_single_grid(image)["summary"] == "PEFL is not in the dictionary."
    assert count_stored_photos(app) == 1


def test_undone_reading_is_repeated_only_on_request(host, table_path, camera):
    host.post_events(table_path, "split,bananas A")
    misspelled_image = render_surface("PEEL X... N... SOFT")
    assert camera.confirm_single_grid(misspelled_image)["verdict"] == "invalid"
    host.post_events(table_path, "undo,undo")
    camera.send_frame(render_surface(VALID_GRID))
    assert host.get(table_path).json["camera"]["awaited"] == []
    assert host.invite_guest(table_path).post(f"{table_path}/camera/look", {}).status_code == 200
    assert camera.confirm_single_grid(render_surface(VALID_GRID))["verdict"] == "valid"


def test_chosen_grid_position_is_reused_in_next_hand(host, table_path, camera):
    image = render_surface(MISSPELLED_GRID, "CATS ..O. ..E.")
    host.post_events(table_path, "split,bananas B")
    inspection = camera.wait_for_inspection(image)
    assert (inspection["verdict"], inspection["chosen"]) == ("unsure", None)
    host.post(f"{table_path}/corrections", {"type": "choose", "grid": 1}, exhibit=inspection["id"])
    camera.send_frame(image)
    host.post_events(table_path, "win,split,bananas B")
    assert [word["word"] for word in camera.wait_for_inspection(image)["words"]] == ["CATS", "TOE"]


def test_words_are_marked_only_in_practice_mode(host, table_path, camera):
    image = render_surface(MISSPELLED_GRID)

    def get_word_marks():
        return {word["word"]: word["mark"] for word in camera.send_frame(image).json["words"]}

    host.post_events(table_path, "split")
    camera.wait_until(lambda _: len(get_word_marks()) == 3, image)
    assert get_word_marks() == dict.fromkeys(["PEFL", "SOFT", "PANS"], "unchecked")
    host.post(f"{table_path}/camera/practice", {"on": True})
    assert get_word_marks() == {"PEFL": "bad", "SOFT": "good", "PANS": "good"}
    assert host.get(table_path).json["camera"]["practice"] is True


def test_config_is_stored_by_camera_name(host, table_path, camera):
    config = {"mirrored": True, "bunch": [0, 0, 0.5, 1], "players": {"A": [0.5, 0, 1, 1]}}
    host.post(f"{table_path}/camera/aim", config)
    assert CameraClient(host, table_path).send_frame(render_surface()).json["aim"] == config
    other_camera = CameraClient(host, table_path, "Another")
    assert other_camera.send_frame(render_surface()).json["aim"] == DEFAULT_CAMERA_CONFIG


@pytest.mark.parametrize(
    ("config", "field_name", "value_text"),
    [
        ({"bunch": [0, 0, 2, 1]}, "bunch", "[0, 0, 2, 1]"),
        ({"bunch": [1, 0, 0, 1]}, "bunch", "[1, 0, 0, 1]"),
        ({"players": {"A": "left"}}, "players", '{"A": "left"}'),
        ({"mirrored": 1}, "mirrored", "1"),
    ],
)
def test_invalid_config_is_rejected(host, table_path, camera, config, field_name, value_text):
    response = host.post(f"{table_path}/camera/aim", config)
    assert_error(response, 400, f"got {value_text}")
    assert response.json["error"].startswith(field_name)
    assert camera.send_frame(render_surface()).json["aim"] == DEFAULT_CAMERA_CONFIG


def test_corrupt_frame_is_rejected_and_camera_stays_on(host, table_path, camera):
    assert host.post(f"{table_path}/camera/frames", b"static", run=camera.run_id).status_code == 400
    assert camera.send_frame(render_surface()).status_code == 200


def test_guest_cannot_control_camera_or_get_its_frames(host, table_path, camera):
    guest = host.invite_guest(table_path)
    for method, suffix in [
        *(("POST", ""), ("DELETE", ""), ("GET", ""), ("GET", "/picture")),
        *(("POST", "/frames"), ("POST", "/aim"), ("POST", "/practice")),
    ]:
        assert guest.send_request(method, f"{table_path}/camera{suffix}").status_code == 403, suffix
    assert guest.get(table_path).json["camera"]["name"] == "Desk"


def test_new_camera_run_replaces_previous_run(host, table_path, camera):
    second_camera = CameraClient(host, table_path)
    assert_error(camera.send_frame(render_surface()), 409, "taken over")
    other_path = host.create_table()
    CameraClient(host, other_path)
    assert second_camera.send_frame(render_surface()).status_code == 409
    assert host.get(table_path).json["camera"] is None
    assert host.get(other_path).json["camera"]["name"] == "Desk"
    host.delete(f"{other_path}/camera")
    assert host.get(other_path).json["camera"] is None


def test_server_camera_captures_only_while_turned_on(tmp_path, reader, usb_camera):
    app = create_app(tmp_path, reader, camera_index=2)
    with closing(get_context(app)) as context:
        host = ApiClient(app, context.host_token)
        table_path = host.create_table()
        host.post_events(table_path, "split,bananas A")
        assert usb_camera.grab_count == 0
        camera = CameraClient(host, table_path)
        fault_message = camera.wait_until(lambda state: state["camera"]["trouble"])
        assert "Camera 2 cannot be opened" in fault_message
        usb_camera.image = render_surface(VALID_GRID)
        assert camera.confirm_single_grid()["verdict"] == "valid"
        assert host.get(f"{table_path}/camera/picture").mimetype == "image/jpeg"
        host.delete(f"{table_path}/camera")
        assert not usb_camera.is_open


@pytest.mark.parametrize(
    ("surface_options", "expected_bunch", "expected_message"),
    [
        ({"face_down_count": 7}, 7, "7 tiles face down."),
        (
            {"face_down_count": 12, "heaped": True},
            81,
            "At least 18 tiles. Spread the bunch out flat.",
        ),
        ({"left": VALID_GRID}, 81, "No face-down tiles are in view."),
    ],
)
def test_bunch_photo_sets_counter_only_if_count_is_exact(
    app, host, table_path, surface_options, expected_bunch, expected_message
):
    host.post_events(table_path, "split")
    jpeg = encode_jpeg(render_surface(**surface_options))
    response = host.invite_guest(table_path).post(f"{table_path}/bunch", jpeg)
    assert response.json["sentence"] == expected_message
    assert (host.get(table_path).json["bunch"], count_stored_photos(app)) == (expected_bunch, 0)
