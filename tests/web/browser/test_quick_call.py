"""The taps from a call to its ruling on a phone, by photo and with the live scanner."""

import re

import cv2
import pytest
from playwright.sync_api import expect

from calibration.browsing import PHONE_HOST, build_fake_camera_flags

pytestmark = pytest.mark.slow

# Counts taps on the page, and records the camera's stream and the most tiles outlined at once.
RECORDER_SCRIPT = """
Object.assign(window, { tapCount: 0, maxOutlineCount: 0 });
addEventListener("pointerdown", () => tapCount++, true);
new MutationObserver(() => {
    const count = document.querySelectorAll(".viewfinder polygon").length;
    maxOutlineCount = Math.max(maxOutlineCount, count);
    window.stream = document.querySelector("video")?.srcObject ?? window.stream;
}).observe(document, { childList: true, subtree: true });
"""
REMOVE_APIS_AFTER_IOS_16 = """
for (const name of ["OffscreenCanvas", "CompressionStream", "Iterator"]) delete window[name];
for (const name of ["togglePopover", "showPopover", "hidePopover", "popover"])
    delete HTMLElement.prototype[name];
delete Navigator.prototype.userActivation;
delete Navigator.prototype.wakeLock;
delete Promise.withResolvers;
delete Object.groupBy;
delete AbortSignal.any;
"""


@pytest.fixture(scope="module")
def chromium_flags(tmp_path_factory, sample_directory):
    video_path = tmp_path_factory.mktemp("camera") / "win.mjpeg"
    # Chromium's fake camera needs an even width and height.
    _, jpeg = cv2.imencode(
        ".jpg", cv2.resize(cv2.imread(sample_directory / "win.jpg"), (1320, 960))
    )
    video_path.write_bytes(jpeg.tobytes() * 2)
    return build_fake_camera_flags(video_path)


@pytest.fixture
def open_phone(open_page):
    """Return a function that opens a URL on a phone with only the APIs of iOS 16.0."""

    def open_url(url, *, accepts_certificate=True):
        script = RECORDER_SCRIPT + REMOVE_APIS_AFTER_IOS_16
        return open_page(
            url, is_phone=True, init_script=script, ignore_https_errors=accepts_certificate
        )

    return open_url


def enable_scanner(phone):
    phone.click_buttons("Use the live scanner")
    phone.expect_text("warn that the connection is not private")
    phone.click_buttons("Continue to the warning")
    expect(phone.get_button("Stop using the scanner")).to_be_visible()


def test_scanner_takes_two_taps_from_call_to_win(server, table_path, table_url, open_phone):
    phone = open_phone(table_url)
    phone.select_option("Whose phone is this?", "Bob")
    enable_scanner(phone)
    phone.page.goto(table_url)
    phone.page.wait_for_url(re.compile(f"^https://{PHONE_HOST}:{server.tls_port}/"))
    phone.click_buttons("Bananas! for Bob")
    phone.expect_verdict("valid")
    phone.click_buttons("Win")
    phone.expect_text("Bob wins the hand")
    assert phone.page.evaluate("[tapCount, maxOutlineCount, stream.active]") == [2, 21, False]
    assert server.get_json(table_path)["win"]["exhibit"]

    phone.click_buttons("Stop using the scanner")
    expect(phone.get_button("Use the live scanner")).to_be_visible()
    phone.page.goto(table_url)
    expect(phone.get_button("Use the live scanner")).to_be_visible()


def test_photo_takes_two_taps_from_call_to_win(
    server, table_path, table_url, open_phone, sample_directory
):
    phone = open_phone(table_url)
    phone.select_option("Whose phone is this?", "Bob")
    phone.page.reload()
    phone.upload_photo(sample_directory / "win.jpg", "Bananas! for Bob")
    phone.expect_verdict("valid")
    phone.click_buttons("Win")
    phone.expect_text("Bob wins the hand")
    assert phone.page.evaluate("[tapCount, isSecureContext]") == [2, False]
    assert server.get_json(table_path)["win"]["exhibit"]


def test_shared_phone_reads_photo_before_caller_is_named(
    server, table_path, table_url, open_phone, sample_directory
):
    phone = open_phone(table_url)
    phone.upload_photo(sample_directory / "rotten-banana.jpg", "Bananas!")
    phone.expect_text("The grid is read.")
    assert server.get_json(table_path)["calls"] == []
    phone.page.get_by_label("This is my phone").check()
    phone.click_buttons("Cy")
    phone.expect_verdict("invalid")
    phone.click_buttons("Play on")
    expect(phone.get_button("Bananas! for Cy")).to_be_visible()
    phone.click_buttons("Someone else called", "Cancel")
    assert server.get_json(table_path)["phase"] == "playing"


def test_remembered_scanner_never_leads_to_a_certificate_warning(table_url, open_phone):
    phone = open_phone(f"{table_url}&set-scanner=on", accepts_certificate=False)
    expect(phone.get_button("Use the live scanner")).to_be_visible()
    assert phone.page.url.startswith("http://")


def test_blocked_scanner_offers_a_photo_and_closes_on_a_ruling(
    server, table_path, table_url, open_phone, sample_directory
):
    phone = open_phone(table_url)
    enable_scanner(phone)
    phone.page.evaluate(
        """() => {
            navigator.mediaDevices.getUserMedia = () =>
                Promise.reject(new DOMException("", "NotAllowedError"));
        }"""
    )
    scanner = phone.page.get_by_role("dialog", name="Scanner")
    phone.click_buttons("Bananas!")
    expect(scanner).to_contain_text("The camera is blocked.")
    phone.upload_photo(sample_directory / "win.jpg")
    phone.click_buttons("Ann")
    phone.expect_verdict("valid")
    phone.click_buttons("Scan again")
    expect(scanner).to_be_visible()
    server.post_event(table_path, "win")
    expect(scanner).to_have_count(0)


def test_first_screen_checks_a_grid_in_one_tap(server, open_phone, sample_directory):
    phone = open_phone(server.url)
    phone.upload_photo(sample_directory / "rotten-banana.jpg", "Check a grid")
    phone.expect_verdict("invalid")
    assert phone.page.evaluate("tapCount") == 1
    phone.page.goto(f"https://{PHONE_HOST}:{server.tls_port}/?token={server.token}")
    phone.click_buttons("Check a grid")
    phone.expect_verdict("valid")
    assert phone.page.evaluate("tapCount") == 1


def test_large_photo_and_refusal_work_on_ios_16(
    server, table_path, table_url, open_phone, large_photo_path
):
    phone = open_phone(table_url)
    phone.click_buttons("Bananas!", "Ann")
    phone.type_grid("C4T")
    toast = phone.dialog.get_by_role("alert")
    expect(toast).to_contain_text("4")
    expect(toast).to_be_in_viewport(ratio=1)
    phone.click_buttons("Close")
    with phone.page.expect_request(re.compile("/photo.*shrunk")):
        phone.upload_photo(large_photo_path)
    phone.expect_verdict("unsure")


def test_match_with_no_peel_has_no_warning_and_a_correct_bunch(server, laptop, table_url):
    def call_with_grid(player, tile_count):
        laptop.click_buttons("Bananas!", player)
        expect(laptop.page.locator(".note.doubted")).to_have_count(0)
        laptop.type_grid(" ".join(["AAAA"] * (tile_count // 4)))
        laptop.expect_verdict("invalid")
        expect(laptop.page.locator(".note.doubted")).to_have_count(0)

    laptop.page.goto(table_url)
    call_with_grid("Ann", 52)
    laptop.click_buttons("Rotten banana 52 tiles go back")
    laptop.expect_bunch_count(52)
    call_with_grid("Bob", 72)
    laptop.click_buttons("Win", "Split", "Bananas!", "Cy", "Rotten banana about 48 tiles go back")
    laptop.expect_bunch_count(48)
    call_with_grid("Bob", 72)
    laptop.click_buttons("Win")
    laptop.expect_text("Bob wins the match.")
