"""The camera controls, with Chromium's fake capture device looping a rendered video."""

import cv2
import pytest
from playwright.sync_api import expect

from calibration.browsing import build_fake_camera_flags
from tests.videos import LEFT_ORIGIN, VALID_GRID, make_occluder, make_video, render_surface

pytestmark = pytest.mark.slow

# Records speech and the latest stream. getUserMedia throws `window.cameraError` while it is set.
INSTALL_MEDIA_STUBS = """() => {
  window.utterances = [];
  speechSynthesis.speak = ({ text }) => utterances.push(text);
  const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    if (window.cameraError) throw new DOMException("", window.cameraError);
    return (window.stream = await getUserMedia(constraints));
  };
}"""
DISCONNECT_CAMERA = "window.cameraError = 'NotFoundError'; stream.getTracks()[0].stop()"


@pytest.fixture(scope="module")
def chromium_flags(tmp_path_factory):
    image, occluder = render_surface(VALID_GRID, face_down_count=10), make_occluder(LEFT_ORIGIN)
    video = make_video().add_still(image, 8)
    video.add_occluder_entry(image, occluder).add_occluder_exit(image, occluder)
    jpegs = (cv2.imencode(".jpg", frame.image[..., ::-1])[1] for frame in video.render_frames())
    video_path = tmp_path_factory.mktemp("camera") / "surface.mjpeg"
    video_path.write_bytes(b"".join(jpegs))
    return build_fake_camera_flags(video_path)


@pytest.fixture
def laptop(laptop):
    """Return the host's page at a new table, with the media stubs installed."""
    laptop.page.evaluate(INSTALL_MEDIA_STUBS)
    laptop.create_table("Ana", "Ben", match="First to 2 wins")
    laptop.expect_text("Take 21 tiles each.")
    return laptop


def test_camera_counts_bunch_and_reads_winning_grid(laptop, open_page):
    phone = open_page(laptop.get_invitation_url(), is_phone=True)
    assert laptop.page.evaluate("window.stream") is None
    laptop.click_buttons("Turn the camera on")
    phone.expect_text("Camera on")

    phone.click_buttons("Split")
    phone.expect_bunch_count(10)
    phone.expect_text("Counted by the camera.")
    assert phone.fits_screen_width()
    phone.click_buttons("Set the bunch")
    phone.set_bunch_count(1)
    laptop.expect_text("The camera sees 10.")
    laptop.expect_text("The taps made it 1, but the camera counts 10.")
    laptop.expect_bunch_count(10)

    laptop.page.keyboard.press("2")
    for driver in (laptop, phone):
        driver.expect_text("Ben called Bananas")
        driver.expect_text("Is this grid Ben's?")
        driver.expect_verdict("unsure")
    assert phone.fits_screen_width()
    expect(phone.get_button("No, it is not")).to_be_in_viewport()
    phone.click_buttons("Yes, it is")
    for driver in (laptop, phone):
        driver.expect_verdict("valid")
    assert laptop.page.evaluate("utterances") == [
        "Bananas is live.",
        "Ben. Not sure yet. is this grid ben's?",
        "Ben. That is good. all 3 words are in the dictionary.",
    ]
    phone.click_buttons("Win")
    laptop.expect_text("Ben wins the hand")

    phone.click_buttons("Split")
    phone.expect_bunch_count(10)
    phone.click_buttons("Ben")
    phone.expect_verdict("valid")
    phone.click_buttons("Play on", "Ana")
    phone.expect_text("This grid is in Ben's place. Is it Ana's?")
    phone.click_buttons("No, it is not")
    phone.expect_verdict("no_grid")
    phone.click_buttons("Play on")

    laptop.click_buttons("Turn off")
    expect(phone.page.get_by_text("Camera on")).to_be_hidden()
    assert laptop.page.evaluate("stream.active") is False
    phone.click_link("History")
    expect(phone.page.locator(".history li")).to_contain_text(["Ben won"])


def test_busy_or_disconnected_camera_is_reported_and_recovers(laptop):
    laptop.page.evaluate("window.cameraError = 'NotReadableError'")
    laptop.click_buttons("Turn the camera on")
    laptop.expect_text("The camera is busy.")
    laptop.click_buttons("Split")
    laptop.page.evaluate("window.cameraError = null")
    laptop.expect_bunch_count(10)

    laptop.page.evaluate(DISCONNECT_CAMERA)
    laptop.expect_text("No camera was found.")
    laptop.click_buttons("Peel", "Bananas!", "Ana")
    expect(laptop.get_button("Choose a photo")).to_be_visible()
    laptop.page.evaluate("window.cameraError = null")
    laptop.click_buttons("Yes, it is")
    laptop.expect_verdict("valid")


def test_denied_permission_is_reported(laptop):
    laptop.page.evaluate("window.cameraError = 'NotAllowedError'")
    laptop.click_buttons("Turn the camera on")
    laptop.expect_text("The camera is blocked.")
    laptop.click_buttons("Turn off")
    expect(laptop.get_button("Turn the camera on")).to_be_visible()


def test_bunch_partly_outside_marked_area_does_not_set_counter(laptop):
    mouse = laptop.page.mouse
    laptop.click_buttons("Turn the camera on")
    laptop.click_link("Aim")
    laptop.expect_text("10 letters in clear view.")
    box = laptop.page.locator("canvas.live").bounding_box()
    mouse.move(box["x"] + 0.55 * box["width"], box["y"] + 0.1 * box["height"])
    mouse.down()
    mouse.move(box["x"] + 0.76 * box["width"], box["y"] + 0.9 * box["height"])
    mouse.up()
    expect(laptop.get_button("Clear the areas")).to_be_visible()
    laptop.click_link("Done")
    laptop.click_buttons("Split")
    laptop.expect_text("At least 6 tiles. Move the whole bunch into its marked area.")
    laptop.expect_bunch_count(102)


def test_phone_counts_bunch_from_photo(laptop, open_page, tmp_path):
    phone = open_page(laptop.get_invitation_url(), is_phone=True)
    cv2.imwrite(photo_path := tmp_path / "bunch.jpg", render_surface(face_down_count=7)[..., ::-1])
    phone.click_buttons("Split", "Set the bunch")
    phone.page.get_by_label("Count from a photo").set_input_files(photo_path)
    phone.expect_text("7 tiles face down. The counter is set.")
    laptop.expect_bunch_count(7)
