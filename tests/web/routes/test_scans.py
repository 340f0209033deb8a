import io

import pytest
from PIL import Image

from companion.live.scanner import ScanResult, StableReading
from companion.services import scans
from companion.web.context import get_context
from tests.faults.fault_injection import wait_until
from tests.readings import make_photo_reading
from tests.web.api_client import assert_error, get_inspection


class StubScanner:
    """Replaces GridScanner, and has a stable reading from its second frame."""

    def __init__(self, edition, letter_classifier):
        self.has_frame = False
        self.frame_shape = None

    def process_frame(self, frame):
        reading = make_photo_reading("CAT", loose="E")
        stable = StableReading(reading, frame.image) if self.has_frame else None
        self.has_frame, self.frame_shape = True, frame.image.shape
        return ScanResult(reading, "Move closer.", stable)


@pytest.fixture(autouse=True)
def _use_stub_scanner(monkeypatch):
    monkeypatch.setattr(scans, "GridScanner", StubScanner)


def test_only_the_frame_attached_to_a_call_is_stored(app, host, table_path, blank_jpeg):
    def count_stored_images():
        return get_context(app).database.execute("SELECT count(*) FROM photos")[0][0]

    guest, path = host.invite_guest(table_path), f"{table_path}/scans/a/frames"
    view = guest.post(path, blank_jpeg).json
    assert (len(view["outlines"]), view["advice"], view["check"]) == (4, "Move closer.", None)
    check_id = guest.post(path, blank_jpeg).json["check"]
    assert count_stored_images() == 0
    guest.post_events(table_path, "split,bananas A")
    inspection = get_inspection(guest.post(f"{table_path}/check", {"check": check_id}))
    assert (inspection["words"], count_stored_images()) == ([{"word": "CAT", "mark": "good"}], 1)


def test_scans_do_not_share_frames(host, table_path, blank_jpeg):
    for path in ("/api/scans/a", "/api/scans/b", f"{table_path}/scans/a"):
        assert host.post(f"{path}/frames", blank_jpeg).json["check"] is None


def test_oldest_idle_scan_is_discarded_at_the_limit(host, blank_jpeg):
    for index in range(scans.MAX_IDLE_SCANS + 1):
        host.post(f"/api/scans/{index}/frames", blank_jpeg)
    assert host.post("/api/scans/1/frames", blank_jpeg).json["check"]
    assert host.post("/api/scans/0/frames", blank_jpeg).json["check"] is None


def test_abandoned_scan_is_discarded_after_the_timeout(app, host, blank_jpeg, monkeypatch):
    monkeypatch.setattr(scans, "IDLE_TIMEOUT_SECONDS", 0.01)
    host.post("/api/scans/a/frames", blank_jpeg)
    wait_until(lambda: not get_context(app).scans._idle_scans)
    assert host.post("/api/scans/a/frames", blank_jpeg).json["check"] is None


@pytest.mark.parametrize(
    ("size", "expected_shape"), [((1920, 1440), (1440, 1920, 3)), ((1000, 4000), (2000, 500, 3))]
)
def test_retained_frame_is_at_most_2000_pixels_long(app, host, size, expected_shape):
    Image.new("RGB", size).save(buffer := io.BytesIO(), "JPEG")
    host.post("/api/scans/a/frames", buffer.getvalue())
    [(scanner, _)] = get_context(app).scans._idle_scans.values()
    assert scanner.frame_shape == expected_shape


def test_invalid_frame_is_rejected(host):
    for body, cause in [(b"", "empty"), (b"text", "JPEG")]:
        assert_error(host.post("/api/scans/a/frames", body), 400, cause)
    assert_error(host.post("/api/scans/a/frames", bytes(10_000_001)), 413, "10 MB")
