"""A short hand, the scanner and the table camera in Firefox and WebKit."""

import pytest

from calibration.browsing import PHONE_HOST, launch_firefox, launch_webkit
from calibration.serving import LOOPBACK_HOST
from tests.faults.fault_injection import wait_until
from tests.web.browser.page_driver import require_programs
from tests.web.browser.webdriver_page import WebDriverPage

pytestmark = pytest.mark.slow

# Lists two cameras, with no IDs until one has been opened, and records the last one requested.
TWO_CAMERAS_SCRIPT = """
const { mediaDevices } = navigator;
const getUserMedia = mediaDevices.getUserMedia.bind(mediaDevices);
window.retainedMediaDevices = mediaDevices;
mediaDevices.getUserMedia = ({ video }) => {
    window.lastRequest = video;
    return getUserMedia({ video: true });
};
mediaDevices.enumerateDevices = async () => ["Room", "Table"].map((label) => ({
    kind: "videoinput",
    deviceId: window.lastRequest ? `${label} ID` : "",
    label: window.lastRequest ? label : "",
}));
"""


@pytest.fixture(params=[pytest.param("firefox", marks=pytest.mark.firefox), "webkit"])
def page(request, server):
    if request.param == "firefox":
        require_programs("firefox-esr", "geckodriver")
        browser = launch_firefox()
    else:
        require_programs("WebKitWebDriver", "Xvfb")
        browser = launch_webkit(server.port)
    with browser as driver:
        yield WebDriverPage(driver)


def test_short_hand_by_photo(server, table_path, table_url, page, sample_directory):
    page.driver.get(table_url)
    context = page.driver.execute_script("return [location.hostname, isSecureContext]")
    assert context == [PHONE_HOST, False]
    page.click_buttons("Peel", "Bananas!", "Ann", "Type the grid")
    page.driver.find_element("name", "grid").send_keys("C4T")
    page.click_buttons("Check the grid")
    page.wait_for_script("return document.querySelector('#sheet #toast')?.offsetHeight")
    page.click_buttons("Close")
    page.set_next_photo(sample_directory / "rotten-banana.jpg")
    page.click_buttons("Take a photo" if page.driver.name == "firefox" else "Choose a photo")
    page.expect_text("PEFL is not in the dictionary.")
    page.click_buttons("Zoom in: the grid", "F, row 4, column 8", "E")
    page.expect_text("All good")
    page.click_buttons("Win")
    page.expect_text("Ann wins the hand")
    assert server.get_json(table_path)["wins"]["Ann"] == 1


def test_scanner_uploads_frames_over_tls(server, table_path, page):
    page.driver.get(f"https://{LOOPBACK_HOST}:{server.tls_port}/?token={server.token}#/check")
    page.click_buttons("Scan the grid")
    page.wait_for_script(
        """return performance.getEntriesByType("resource")
            .filter(({ name }) => name.includes("/frames")).length >= 3"""
    )


def test_saved_camera_is_used_and_leaving_the_page_turns_it_off(server, table_path, page):
    table_url = f"{server.url}#/table/{table_path.rpartition('/')[2]}"
    for saved_id, saved_label in [("Table ID", "Renamed"), ("Expired ID", "Table")]:
        page.driver.get(table_url)
        page.driver.execute_script(
            f"{TWO_CAMERAS_SCRIPT} Object.assign(localStorage, arguments[0])",
            {"camera": saved_id, "camera-label": saved_label},
        )
        page.click_buttons("Turn the camera on")
        wait_until(lambda: server.get_json(table_path)["camera"])
        assert page.driver.execute_script("return lastRequest.deviceId") == {"exact": "Table ID"}
        page.driver.get(f"http://{LOOPBACK_HOST}:{server.port}/static/icon.svg")
        wait_until(lambda: server.get_json(table_path)["camera"] is None)
