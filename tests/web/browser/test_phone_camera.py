"""A phone as the table's camera, over TLS. Its video is a canvas that shows rendered frames."""

import base64
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

FRAME_DIRECTORY = Path(__file__).parents[2] / "frames"
# As on a phone, locking hides the page, ends the camera's track and releases the wake lock.
INSTALL_PHONE_FAKES = """
const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
const image = new Image();
window.showFrame = (url) => sessionStorage.setItem("frame", (image.src = url));
showFrame(sessionStorage.getItem("frame") ?? "");
const context = canvas.getContext("2d");
setInterval(() => {
    if (image.naturalWidth) context.drawImage(image, 0, 0);
    else context.fillRect(0, 0, 1, 1);
}, 100);
navigator.mediaDevices.getUserMedia = async () => {
    if (document.hidden) throw new DOMException("", "NotAllowedError");
    return (window.stream = canvas.captureStream());
};
navigator.wakeLock.request = async () => (window.wakeLock = new EventTarget());
window.setLocked = (isLocked) => {
    Object.defineProperty(document, "hidden", { value: isLocked, configurable: true });
    if (isLocked) {
        stream.getTracks()[0].stop();
        wakeLock.dispatchEvent(new Event("release"));
        window.wakeLock = null;
    }
    document.dispatchEvent(new Event("visibilitychange"));
};
"""


def show_frame(camera, name):
    jpeg = (FRAME_DIRECTORY / f"{name}.jpg").read_bytes()
    url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    camera.page.evaluate("(url) => showFrame(url)", url)


@pytest.fixture
def player(laptop, open_page):
    """Return a player's phone, at a new table of Ann and Bob."""
    laptop.create_table("Ann", "Bob", match="First to 2 wins")
    laptop.expect_text("Take 21 tiles each.")
    return open_page(laptop.get_invitation_url(), is_phone=True)


@pytest.fixture
def camera(laptop, player, open_page):
    """Return the phone that has scanned the camera's QR code."""
    laptop.click_buttons("Use a phone as the camera")
    link = laptop.dialog.locator(".link").inner_text()
    camera = open_page(
        link, is_phone=True, init_script=INSTALL_PHONE_FAKES, ignore_https_errors=True
    )
    show_frame(camera, "scattered-20")
    laptop.expect_text("The phone is now this table's camera.")
    laptop.click_buttons("Close")
    return camera


def test_whole_match_needs_no_peel_tap(laptop, player, camera):
    expect(camera.page.get_by_text("Camera on · Table 1")).to_be_visible()
    expect(camera.page.get_by_role("status")).to_have_text("The tiles are in clear view.")
    assert camera.fits_screen_width()
    for driver in (laptop, player):
        driver.expect_text("Camera on")

    def play_until_bunch_is_empty():
        show_frame(camera, "scattered-20")
        player.expect_bunch_count(20)
        for name, tile_count in (("scattered-12", 12), ("scattered-6", 6), ("two-grids", 0)):
            show_frame(camera, name)
            player.expect_bunch_count(tile_count)
        player.expect_text("Counted by the camera.")
        player.expect_text("Bananas is live")

    player.click_buttons("Split")
    play_until_bunch_is_empty()
    player.click_buttons("Ann")
    player.page.get_by_role("button", name="PEELANSOFT").click()
    player.expect_verdict("valid")
    player.expect_text("Ann's grid: the one with PEEL")
    player.click_buttons("No, WORLD")
    laptop.expect_text("Ann's grid: the one with WORLD")
    player.click_buttons("No, PEEL")
    player.expect_verdict("valid")
    player.click_buttons("Win")
    laptop.expect_text("Ann wins the hand")

    player.click_buttons("Split")
    play_until_bunch_is_empty()
    player.click_buttons("Bob")
    player.expect_text("Bob's grid: the one with WORLD")
    # The reader may ask about a cell at either end of the rejected word.
    while player.page.locator('[data-verdict="unsure"]').count():
        with player.page.expect_response("**/corrections?*"):
            player.click_buttons("No tile")
        player.page.wait_for_timeout(1000)
    player.expect_verdict("invalid")
    player.page.get_by_role("button", name="Rotten").click()
    laptop.expect_text("champion")


def test_camera_recovers_until_it_is_turned_off(server, laptop, player, camera):
    def expect_count_to_follow(tile_count):
        show_frame(camera, f"scattered-{tile_count}")
        player.expect_bunch_count(tile_count)
        player.expect_text("Camera on")

    player.click_buttons("Split")
    expect_count_to_follow(20)
    with camera.page.expect_response(lambda response: response.json().get("pause") == 1):
        pass
    requests = []
    camera.page.on("request", lambda request: requests.append(request))
    camera.page.wait_for_timeout(3000)
    assert len(requests) <= 4

    camera.page.evaluate("setLocked(true)")
    player.expect_text("Camera lost")
    camera.page.evaluate("setLocked(false)")
    expect_count_to_follow(12)
    assert camera.page.evaluate("wakeLock !== null")

    camera.page.context.set_offline(True)
    laptop.expect_text("The phone sends no picture.")
    camera.page.context.set_offline(False)
    expect_count_to_follow(6)

    camera.page.reload()
    expect_count_to_follow(12)

    server.kill()
    server.start()
    expect_count_to_follow(20)

    laptop.click_buttons("Turn off")
    expect(camera.page.get_by_role("status")).to_contain_text("This camera was turned off.")
    assert camera.page.evaluate("stream.active") is False
    expect(player.page.get_by_text("Camera on")).to_be_hidden()
