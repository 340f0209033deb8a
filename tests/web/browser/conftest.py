"""A server subprocess on loopback, and Chromium pages connected to it."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from calibration.browsing import LAPTOP_CONTEXT, PHONE_CONTEXT, PHONE_HOST, launch_chromium
from calibration.serving import ServerProcess
from tests.web.browser.page_driver import TIMEOUT_MS, PageDriver, require_programs


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path / "data", "--allow-host", PHONE_HOST) as server:
        yield server


@pytest.fixture(scope="module")
def chromium_flags():
    """Return extra command-line flags for Chromium. A test module can override this."""
    return []


@pytest.fixture(scope="module")
def chromium(chromium_flags):
    require_programs("chromium")
    expect.set_options(timeout=TIMEOUT_MS)
    with launch_chromium(*chromium_flags) as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    """Return a function that opens a URL in a new context. A page error fails the test."""
    contexts, page_errors = [], []

    def open_url(url, *, is_phone=False, init_script="", **context_options):
        device_options = PHONE_CONTEXT if is_phone else LAPTOP_CONTEXT
        context = chromium.new_context(**device_options | context_options)
        context.add_init_script(init_script)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: page_errors.append(error))
        page.goto(url)
        return PageDriver(page)

    yield open_url
    for context in contexts:
        context.close()
    assert page_errors == []


@pytest.fixture
def laptop(open_page, server):
    """Return the host's page."""
    return open_page(server.url)


@pytest.fixture
def large_photo_path(sample_directory, tmp_path):
    """Return a photo of two grids that is large enough for a phone to downscale."""
    with Image.open(sample_directory / "two-players.jpg") as image:
        large_image = image.resize((4000, 4000 * image.height // image.width))
    large_image.save(path := tmp_path / "large.jpg", quality=98)
    return path


@pytest.fixture
def table_path(server):
    """Return the path of a table of three players, with a hand in play."""
    path = server.create_table(["Ann", "Bob", "Cy"], wins_needed=2)
    server.post_event(path, "split")
    return path


@pytest.fixture
def table_url(server, table_path):
    """Return the plain-HTTP link that the table's QR code holds."""
    return server.get_json(f"{table_path}/invitation")["link"]
