"""Launches the system's browsers without background traffic, for the tests and the benchmark."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright
lazy from selenium import webdriver
lazy from selenium.webdriver.remote.client_config import ClientConfig
lazy from selenium.webdriver.remote.webdriver import WebDriver
lazy from urllib3.exceptions import ReadTimeoutError

PHONE_HOST = "table.test"
WEBDRIVER_TIMEOUT_SECONDS = 60
WEBKIT_START_ATTEMPTS = 3
"""WebKitWebDriver sometimes never answers the request for a new session."""

# Keyword arguments for Browser.new_context.
LAPTOP_CONTEXT: frozendict[str, Any] = frozendict(viewport={"width": 1280, "height": 760})
PHONE_CONTEXT: frozendict[str, Any] = frozendict(
    viewport={"width": 360, "height": 700}, is_mobile=True, has_touch=True
)

_DEFAULT_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    # localhost is a secure context, which has browser APIs that a phone on plain HTTP lacks.
    f"--host-resolver-rules=MAP {PHONE_HOST} 127.0.0.1",
)


@contextmanager
def launch_chromium(*extra_flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*_DEFAULT_FLAGS, *extra_flags]
        )


def build_fake_camera_flags(video_path: Path | None = None) -> list[str]:
    """Return Chromium flags for a camera that loops the MJPEG `video_path`, or a test pattern."""
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    return [*flags, f"--use-file-for-fake-video-capture={video_path}"] if video_path else flags


@contextmanager
def launch_firefox() -> Iterator[WebDriver]:
    """Launch Firefox with a fake camera and a coarse pointer. It accepts any certificate."""
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or ""
    options.accept_insecure_certs = options.enable_bidi = True
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.localDomains", PHONE_HOST)
    options.set_preference("media.navigator.streams.fake", True)
    options.set_preference("media.navigator.permission.disabled", True)
    options.set_preference("ui.primaryPointerCapabilities", 1)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield _set_timeouts(driver)


@contextmanager
def launch_webkit(http_port: int) -> Iterator[WebDriver]:
    """Launch WebKitGTK with mock cameras. It accepts any certificate.

    It has no host mapping, so it reaches PHONE_HOST by using `http_port` as its HTTP proxy.
    """
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.accept_insecure_certs = True
    for argument in (
        "--automation",
        "--enable-mock-capture-devices=true",
        "--enable-media-stream=true",
    ):
        options.add_argument(argument)
    options.proxy = webdriver.Proxy(
        {"httpProxy": f"127.0.0.1:{http_port}", "noProxy": ["127.0.0.1"]}
    )
    with _start_virtual_display() as display, ExitStack() as stack:
        for attempt_number in range(1, WEBKIT_START_ATTEMPTS + 1):
            try:
                driver = stack.enter_context(_start_webkit_session(options, display))
                break
            except ReadTimeoutError:
                if attempt_number == WEBKIT_START_ATTEMPTS:
                    raise
        yield _set_timeouts(driver)


@contextmanager
def _start_webkit_session(options: webdriver.WebKitGTKOptions, display: str) -> Iterator[WebDriver]:
    # Software OpenGL distorts a large rotated image, such as a tile's crop.
    environment = os.environ | {"DISPLAY": display, "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    service.start()
    try:
        # `webdriver.WebKitGTK` takes no request timeout.
        config = ClientConfig(service.service_url, timeout=WEBDRIVER_TIMEOUT_SECONDS)
        with webdriver.Remote(service.service_url, options=options, client_config=config) as driver:
            yield driver
    finally:
        service.stop()


@contextmanager
def _start_virtual_display() -> Iterator[str]:
    """Run Xvfb on a free display, and yield the value for DISPLAY."""
    # Without -noreset, Xvfb restarts whenever its last client leaves, and drops the next one.
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1700x1200x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield f":{process.stdout.readline().strip()}"
        finally:
            process.terminate()


def _set_timeouts(driver: WebDriver) -> WebDriver:
    driver.set_page_load_timeout(WEBDRIVER_TIMEOUT_SECONDS)
    driver.set_script_timeout(WEBDRIVER_TIMEOUT_SECONDS)
    return driver
