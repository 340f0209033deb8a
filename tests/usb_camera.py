"""Fakes for `cv2.VideoCapture`: a generic camera, and the documented quirks of each backend."""

import os
import threading
import time

import cv2
import pytest


class FakeUsbCamera:
    image = None
    """The RGB image to deliver, or None to simulate an unplugged camera."""
    grab_count = 0
    is_open = False

    def __call__(self, camera_index):
        self.is_open = True
        return self

    def set(self, property_id, value):
        return False

    def grab(self):
        time.sleep(1 / 30)
        self._grabbed_image = self.image
        self.grab_count += 1
        return self._grabbed_image is not None

    def retrieve(self):
        return True, cv2.cvtColor(self._grabbed_image, cv2.COLOR_RGB2BGR)

    def release(self):
        self.is_open = False

    def wait_for_grabs(self, count):
        """Block until `count` more frames have been grabbed."""
        target_count = self.grab_count + count
        while self.grab_count < target_count:
            time.sleep(0.01)


class FakeDirectShowCamera(FakeUsbCamera):
    """`grab` does not block, and setting the size resets the pixel format."""

    fourcc = None

    def set(self, property_id, value):
        self.fourcc = value if property_id == cv2.CAP_PROP_FOURCC else None
        return True

    def grab(self):
        self._grabbed_image = self.image
        self.grab_count += 1
        return True


class FakeMsmfCamera(FakeUsbCamera):
    """Opening blocks until `startup_finished` is set."""

    def __init__(self):
        self.startup_finished = threading.Event()

    def __call__(self, camera_index):
        self.startup_finished.wait()
        return super().__call__(camera_index)


class FakeAvFoundationCamera(FakeUsbCamera):
    """Only the main thread can ask for permission, and `grab` times out."""

    grab_timeout_seconds = 1
    pending_timeout_count = 0
    """How many of the next calls of `grab` time out."""
    is_authorized = False
    open_count = 0

    def __call__(self, camera_index):
        self.is_open = self.is_authorized and camera_index == 0
        self.is_authorized |= threading.current_thread() is threading.main_thread()
        self.open_count += self.is_open
        if not self.is_open:
            os.write(2, b"OpenCV: camera failed to properly initialize!\n")
        return self

    def grab(self):
        if self.is_open and self.pending_timeout_count:
            self.pending_timeout_count -= 1
            time.sleep(self.grab_timeout_seconds)
            return False
        return self.is_open and super().grab()


@pytest.fixture
def usb_camera(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", camera := FakeUsbCamera())
    return camera
