"""Frame sources: a video file, a camera that OpenCV opens, or uploads from a browser."""

import math
import os
import platform
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue

import cv2

from companion.errors import InvalidInputError
from companion.live import MAX_CAMERA_INDEX
from companion.vision.arrays import ImageArray
from companion.vision.photo import Photo

MAX_FRAME_PIXELS = 17_000_000
FRAME_TIMEOUT_SECONDS = 3.0
"""A source that delivers no frame for this long yields a CameraFault."""
STARTUP_TIMEOUT_SECONDS = 20.0
"""Replaces FRAME_TIMEOUT_SECONDS for a camera's first frame, which can take 12 s with MSMF."""
_REOPEN_INTERVAL_SECONDS = 1.0
_MIN_GRAB_INTERVAL_SECONDS = 0.01
"""DirectShow's `grab` does not block, so an unpaced loop would occupy a core."""
_MIN_GRAB_TIMEOUT_SECONDS = 0.5
"""A `grab` that fails after this long timed out, as AVFoundation's does at 1 s, and is retried."""
_MAX_GRAB_TIMEOUT_COUNT = 5
_STDERR_DESCRIPTOR = 2
_CAPTURE_PROPERTIES = frozendict(
    {
        cv2.CAP_PROP_FRAME_WIDTH: 1920,
        cv2.CAP_PROP_FRAME_HEIGHT: 1080,
        # Most USB cameras deliver this resolution at full frame rate only when compressed.
        # It must be set last, because DirectShow resets it when the size is set.
        cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    }
)

type FrameIntervalCallback = Callable[[], float]
"""Returns the seconds until the consumer needs another frame. Earlier frames are skipped."""

# The FFmpeg and OpenCV logs would duplicate the errors that this module reports.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@dataclass(frozen=True)
class Frame:
    timestamp: float
    """In seconds, on the source's own clock."""
    image: ImageArray
    """RGB."""


@dataclass(frozen=True)
class CameraFault:
    """Yielded instead of a frame while a camera is unavailable."""

    message: str
    """Shown to players."""


def decode_jpeg_frame(jpeg: bytes) -> Frame:
    """Return `jpeg` as a frame with the current time. Raise InvalidInputError if it is invalid."""
    photo = Photo.open(jpeg)
    _validate_frame_size(*photo.size)
    return Frame(time.monotonic(), photo.decode())


def read_video_frames(path: Path, get_interval: FrameIntervalCallback) -> Iterator[Frame]:
    """Yield frames of the video at `path`, at least `get_interval()` seconds of video apart."""
    if not path.is_file():
        raise InvalidInputError("There is no such file. Give a camera's number or a video file.")
    # An absolute path prevents FFmpeg from parsing the file name as a URL.
    with _release_on_exit(cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)) as capture:
        _validate_frame_size(
            capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        )
        frame_count, next_frame_time = 0, 0.0
        while capture.grab():
            frame_count += 1
            timestamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if timestamp >= next_frame_time and (frame := _retrieve_frame(capture, timestamp)):
                yield frame
                next_frame_time = timestamp + get_interval()
    if frame_count == 0:
        raise InvalidInputError("This is not a video, or it is damaged.")
    if frame_count == 1:
        raise InvalidInputError("This is a single picture: give it to `companion check`.")


def request_camera_permission() -> None:
    """Make macOS ask for camera access if the user has not decided. No camera is turned on.

    It has no effect on other systems, or off the main thread, where AVFoundation cannot ask.
    """
    if platform.system() != "Darwin" or threading.current_thread() is not threading.main_thread():
        return
    # OpenCV asks before it looks the index up, and then prints that there is no such camera.
    with _discard_native_stderr():
        cv2.VideoCapture(MAX_CAMERA_INDEX).release()


class WebcamSource:
    """A local camera. A thread drains the driver's queue, so no frame predates its request."""

    def __init__(self, camera_index: int) -> None:
        """Off the main thread, `request_camera_permission` must have been called on it before."""
        request_camera_permission()
        self.name = f"Camera {camera_index}"
        self._camera_index = camera_index
        self._startup_deadline = math.inf
        """Until this time, or its first frame, the camera is starting and not faulty."""
        self._frame_requested, self._closed = threading.Event(), threading.Event()
        self._responses: SimpleQueue[Frame | CameraFault] = SimpleQueue()
        self._thread = threading.Thread(target=self._run_capture_loop, name="webcam", daemon=True)
        self._thread.start()

    def read_frames(self, get_interval: FrameIntervalCallback) -> Iterator[Frame | CameraFault]:
        """Yield a frame or a fault every `get_interval()` seconds, until the source is closed."""
        next_frame_time = 0.0
        while not self._closed.wait(max(next_frame_time - time.monotonic(), 0)):
            # Discard any response that arrived after the previous request timed out.
            while not self._responses.empty():
                self._responses.get()
            self._frame_requested.set()
            try:
                response = self._responses.get(timeout=FRAME_TIMEOUT_SECONDS)
            except Empty:
                if self._is_starting():
                    continue
                response = CameraFault(f"{self.name} sends no picture.")
            response_time = time.monotonic()
            if not self._closed.is_set():
                yield response
            next_frame_time = response_time + get_interval()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(FRAME_TIMEOUT_SECONDS)

    def _is_starting(self) -> bool:
        return time.monotonic() < self._startup_deadline

    def _run_capture_loop(self) -> None:
        """Capture frames until the source is closed, reopening the camera after each failure."""
        message = (
            f"{self.name} cannot be opened. Is it plugged in, allowed by the system's "
            "privacy settings, and not in use by another program?"
        )
        while True:
            self._startup_deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
            with _release_on_exit(cv2.VideoCapture(self._camera_index)) as capture:
                if self._forward_frames(capture):
                    message = f"{self.name} has stopped sending pictures. Check its cable."
            self._send_response(CameraFault(message))
            if self._closed.wait(_REOPEN_INTERVAL_SECONDS):
                return

    def _forward_frames(self, capture: cv2.VideoCapture) -> bool:
        """Serve frame requests until `capture` fails. Return whether it delivered any frame."""
        for property_id, value in _CAPTURE_PROPERTIES.items():
            capture.set(property_id, value)
        has_delivered = False
        for _ in self._grab_frames(capture):
            if self._frame_requested.is_set() and (
                frame := _retrieve_frame(capture, time.monotonic())
            ):
                has_delivered, self._startup_deadline = True, -math.inf
                self._send_response(frame)
        return has_delivered

    def _grab_frames(self, capture: cv2.VideoCapture) -> Iterator[None]:
        """Yield after each successful `grab`, until `capture` fails or the source is closed."""
        timeout_count, next_grab_time = 0, 0.0
        while not self._closed.wait(max(next_grab_time - time.monotonic(), 0)):
            start_time = time.monotonic()
            next_grab_time = start_time + _MIN_GRAB_INTERVAL_SECONDS
            if capture.grab():
                timeout_count = 0
                yield
            elif time.monotonic() - start_time < _MIN_GRAB_TIMEOUT_SECONDS:
                return
            else:
                timeout_count += 1
                if timeout_count >= _MAX_GRAB_TIMEOUT_COUNT and not self._is_starting():
                    return

    def _send_response(self, response: Frame | CameraFault) -> None:
        if self._frame_requested.is_set():
            self._frame_requested.clear()
            self._responses.put(response)


class UploadSource:
    """Frames from a browser, which uploads each one after the previous one has been processed."""

    def __init__(
        self, timeout_message: str = "The camera sends no picture. Look at the laptop's page."
    ) -> None:
        self._timeout_message = timeout_message
        self._queue: SimpleQueue[Frame | None] = SimpleQueue()
        """None marks the end of the stream."""

    def submit_jpeg(self, jpeg: bytes) -> None:
        """Decode and enqueue `jpeg`. It is dropped if another frame is still queued."""
        frame = decode_jpeg_frame(jpeg)
        if self._queue.empty():
            self._queue.put(frame)

    def read_frames(self, get_interval: FrameIntervalCallback) -> Iterator[Frame | CameraFault]:
        """Yield each upload until the source is closed.

        `get_interval` is unused, because the browser applies the interval.
        """
        while True:
            try:
                if (frame := self._queue.get(timeout=FRAME_TIMEOUT_SECONDS)) is None:
                    return
                yield frame
            except Empty:
                yield CameraFault(self._timeout_message)

    def close(self) -> None:
        self._queue.put(None)


def _validate_frame_size(width: float, height: float) -> None:
    if width * height > MAX_FRAME_PIXELS:
        raise InvalidInputError(
            f"The picture is over the limit of {MAX_FRAME_PIXELS // 10**6} megapixels."
        )


@contextmanager
def _discard_native_stderr() -> Iterator[None]:
    """Discard what C code writes to stderr, which `contextlib.redirect_stderr` cannot do."""
    with (
        os.fdopen(os.dup(_STDERR_DESCRIPTOR), "wb") as original,
        Path(os.devnull).open("wb") as null,
    ):
        os.dup2(null.fileno(), _STDERR_DESCRIPTOR)
        try:
            yield
        finally:
            os.dup2(original.fileno(), _STDERR_DESCRIPTOR)


@contextmanager
def _release_on_exit(capture: cv2.VideoCapture) -> Iterator[cv2.VideoCapture]:
    try:
        yield capture
    finally:
        capture.release()


def _retrieve_frame(capture: cv2.VideoCapture, timestamp: float) -> Frame | None:
    """Decode the frame that `capture` grabbed last. Return None if decoding fails."""
    is_decoded, bgr = capture.retrieve()
    return Frame(timestamp, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)) if is_decoded else None
