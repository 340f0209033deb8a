import os
import platform
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import cv2
import numpy as np
import pytest

from companion.live import sources
from companion.live.sources import (
    CameraFault,
    Frame,
    WebcamSource,
    read_video_frames,
    request_camera_permission,
)
from tests.usb_camera import (
    FakeAvFoundationCamera,
    FakeDirectShowCamera,
    FakeMsmfCamera,
    usb_camera,
)
from tests.videos import make_video, render_surface

__all__ = ["usb_camera"]


def read_next(response_type, responses):
    """Return the next of `responses` that is a `response_type`."""
    return next(response for response in responses if isinstance(response, response_type))


def test_video_frames_use_video_timestamps_and_requested_interval(tmp_path):
    path = make_video().add_still(render_surface(), 1).save(tmp_path / "100% très.avi")
    timestamps = [frame.timestamp for frame in read_video_frames(path, lambda: 0.29)]
    assert [round(timestamp, 2) for timestamp in timestamps] == [0, 0.3, 0.6, 0.9]


def test_webcam_reports_faults_and_reconnects(usb_camera):
    with closing(WebcamSource(3)) as webcam:
        responses = webcam.read_frames(lambda: 0)
        assert next(responses).message.startswith("Camera 3 cannot be opened.")
        usb_camera.image = render_surface()
        assert np.array_equal(read_next(Frame, responses).image, usb_camera.image)
        usb_camera.image = None
        fault = read_next(CameraFault, responses)
        assert fault.message == "Camera 3 has stopped sending pictures. Check its cable."
        usb_camera.image = render_surface(face_down_count=1)
        assert np.array_equal(read_next(Frame, responses).image, usb_camera.image)


def test_webcam_returns_latest_frame(usb_camera):
    usb_camera.image = render_surface()
    with closing(WebcamSource(0)) as webcam:
        responses = webcam.read_frames(lambda: 0)
        read_next(Frame, responses)
        usb_camera.image = render_surface(face_down_count=1)
        usb_camera.wait_for_grabs(2)
        assert np.array_equal(read_next(Frame, responses).image, usb_camera.image)


@pytest.fixture
def install_camera(monkeypatch):
    """Return a function that installs a fake camera on a system. Timeouts are a tenth as long."""
    for name in ("FRAME_TIMEOUT_SECONDS", "STARTUP_TIMEOUT_SECONDS", "_MIN_GRAB_TIMEOUT_SECONDS"):
        monkeypatch.setattr(sources, name, getattr(sources, name) / 10)

    def install(camera, system_name):
        camera.image, camera.grab_timeout_seconds = np.zeros((4, 4, 3), np.uint8), 0.1
        monkeypatch.setattr(cv2, "VideoCapture", camera)
        monkeypatch.setattr(platform, "system", lambda: system_name)
        return camera

    return install


def test_directshow_keeps_mjpg_and_is_not_polled_in_busy_loop(install_camera):
    camera, start_time = install_camera(FakeDirectShowCamera(), "Windows"), time.monotonic()
    with closing(WebcamSource(0)) as webcam:
        assert isinstance(next(webcam.read_frames(lambda: 0)), Frame)
        time.sleep(0.2)
    assert camera.fourcc == cv2.VideoWriter.fourcc(*"MJPG")
    assert camera.grab_count / (time.monotonic() - start_time) < 120


def test_msmf_startup_of_12_seconds_is_not_a_fault(install_camera):
    camera = install_camera(FakeMsmfCamera(), "Windows")
    threading.Timer(1.2, camera.startup_finished.set).start()
    with closing(WebcamSource(0)) as webcam:
        assert isinstance(next(webcam.read_frames(lambda: 0)), Frame)


def test_camera_that_never_starts_is_a_fault(install_camera, monkeypatch):
    camera = install_camera(FakeMsmfCamera(), "Windows")
    monkeypatch.setattr(sources, "STARTUP_TIMEOUT_SECONDS", 0.4)
    with closing(WebcamSource(0)) as webcam:
        assert next(webcam.read_frames(lambda: 0)) == CameraFault("Camera 0 sends no picture.")
        camera.startup_finished.set()


@pytest.mark.parametrize("command", ["serve", "watch"])
def test_msmf_hardware_transforms_are_disabled_before_opencv_is_imported(command):
    name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
    script = f"""
import os, sys
def print_variable(event, arguments):
    if event == "import" and arguments[0] == "cv2":
        print(os.environ.get({name!r}))
sys.addaudithook(print_variable)
import companion.cli.{command}, cv2
"""
    environment = {key: value for key, value in os.environ.items() if key != name}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert set(output.split()) == {"0"}


def test_avfoundation_permission_is_requested_on_main_thread(install_camera):
    install_camera(FakeAvFoundationCamera(), "Darwin")
    with closing(WebcamSource(0)) as webcam:
        assert isinstance(next(webcam.read_frames(lambda: 0)), Frame)


def test_permission_request_is_silent_and_lets_another_thread_open_camera(install_camera, capfd):
    camera = install_camera(FakeAvFoundationCamera(), "Darwin")
    request_camera_permission()
    os.write(2, b"restored")
    assert (camera.open_count, capfd.readouterr().err) == (0, "restored")
    with ThreadPoolExecutor() as pool, closing(pool.submit(WebcamSource, 0).result()) as webcam:
        assert isinstance(next(webcam.read_frames(lambda: 0)), Frame)


def test_avfoundation_timeouts_do_not_reopen_camera_until_they_persist(install_camera):
    camera = install_camera(FakeAvFoundationCamera(), "Darwin")
    camera.pending_timeout_count = 6
    with closing(WebcamSource(0)) as webcam:
        responses = webcam.read_frames(lambda: 0)
        assert isinstance(next(responses), Frame)
        camera.pending_timeout_count = 1
        assert [type(next(responses)) for _ in range(3)] == [Frame] * 3
        assert (camera.pending_timeout_count, camera.open_count) == (0, 1)
        camera.pending_timeout_count = 99
        faults = (response for response in responses if isinstance(response, CameraFault))
        assert CameraFault("Camera 0 has stopped sending pictures. Check its cable.") in islice(
            faults, 3
        )
