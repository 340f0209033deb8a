"""Four phone cameras at once, each sending rendered 1080p frames of its own table over TLS."""

import json
import ssl
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPSConnection
from typing import Any

import cv2
import numpy as np
import psutil

from calibration.benchmark.inputs.data_directories import create_data_directory
from calibration.benchmark.report import ReportRow, report_timing
from calibration.benchmark.timing import Timing
from calibration.evaluate.live.clips import render_game_clip
from calibration.serving import LOOPBACK_HOST, TIMEOUT_SECONDS, ServerProcess, read_states
from companion.rules.grid import Grid
from companion.vision.arrays import ImageArray

CAMERA_COUNT = 4
FRAME_SIZE = 1920, 1080
PHASE_SECONDS = 8


class _Phone:
    """Uploads the frames of one table at the interval that the server sets, as the page does."""

    def __init__(self, server: ServerProcess, seed: int) -> None:
        clip = render_game_clip(seed)
        spec = clip.video.frame_specs[0]
        assert spec.occluder
        self.is_moving = self.is_idle = False
        self.frame_count = 0
        self._server = server
        self._expected_grid = Grid.from_rows(clip.expected_grids[0].rows)
        self._still_jpeg = _encode_frame(spec.image)
        self._moving_jpegs = [
            _encode_frame(spec.occluder.composite(spec.image, exit_fraction))
            for exit_fraction in np.linspace(0, 0.4, 5)
        ]
        self._table_path = server.create_table("AB")
        self._token = server.post_json(f"{self._table_path}/camera/phone", {})["token"]
        server.post_event(self._table_path, "split")

    def upload_frames(self, stop_event: threading.Event) -> None:
        # The certificate is self-signed, and the server is this process's child.
        ssl_context = ssl.create_default_context()
        ssl_context.check_hostname, ssl_context.verify_mode = False, ssl.CERT_NONE
        connection = HTTPSConnection(
            LOOPBACK_HOST, self._server.tls_port, timeout=TIMEOUT_SECONDS, context=ssl_context
        )
        headers = {"Authorization": f"Bearer {self._token}"}
        with closing(connection):
            while not stop_event.is_set():
                start_time = time.perf_counter()
                jpegs = self._moving_jpegs if self.is_moving else [self._still_jpeg]
                jpeg = jpegs[self.frame_count % len(jpegs)]
                connection.request("POST", "/api/camera/frames?run=1", jpeg, headers)
                pause_seconds = json.load(connection.getresponse())["pause"]
                self.frame_count += 1
                self.is_idle = pause_seconds >= 1
                stop_event.wait(start_time + pause_seconds - time.perf_counter())

    def measure_call(self) -> Timing:
        """Return the time from a call to its verdict, and then resume the hand."""
        server, path = self._server, self._table_path
        with server.open_response("GET", f"{path}/stream") as stream:
            start_time = time.perf_counter()
            server.post_event(path, "bananas", player="A")
            calls = (call for state in read_states(stream) for call in state["calls"])
            inspection = next(call["inspection"] for call in calls if call["inspection"])
            seconds = time.perf_counter() - start_time
        server.post_event(path, "resume")
        return Timing(seconds, _extract_letters(inspection) == self._expected_grid.letters)


def run_benchmarks() -> Iterator[ReportRow]:
    stop_event = threading.Event()
    with (
        create_data_directory() as data_directory,
        ServerProcess(data_directory) as server,
        ThreadPoolExecutor(2 * CAMERA_COUNT) as executor,
    ):
        phones = [_Phone(server, seed) for seed in range(CAMERA_COUNT)]
        uploads = [executor.submit(phone.upload_frames, stop_event) for phone in phones]
        try:
            while not all(phone.is_idle for phone in phones):
                if any(upload.done() for upload in uploads):
                    raise RuntimeError("a phone stopped uploading frames")
                time.sleep(0.1)
            yield _measure_load("Nothing moves", server, phones)
            slowest = _select_slowest(list(executor.map(_Phone.measure_call, phones)))
            yield report_timing("Four calls at once, to the last verdict", slowest)
            for phone in phones:
                phone.is_moving = True
            yield _measure_load("A hand moves at every table", server, phones)
            phones[0].is_moving = False
            timing = phones[0].measure_call()
            yield report_timing("A call to its verdict, while three tables play on", timing)
        finally:
            stop_event.set()
            for upload in uploads:
                upload.result()


def _measure_load(label: str, server: ServerProcess, phones: Sequence[_Phone]) -> ReportRow:
    process = psutil.Process(server.process.pid)
    start_counts = np.array([phone.frame_count for phone in phones])
    cpu_percent = process.cpu_percent(PHASE_SECONDS)
    frame_rates = ([phone.frame_count for phone in phones] - start_counts) / PHASE_SECONDS
    value = (
        f"{frame_rates.min():.1f} frames a second from the slowest camera, "
        f"{cpu_percent:.0f}% of a core, {process.memory_info().rss / 1e6:.0f} MB"
    )
    return ReportRow(label, value, is_correct=bool(frame_rates.all()))


def _select_slowest(timings: Sequence[Timing]) -> Timing:
    return Timing(max(timings).seconds, all(timing.is_correct for timing in timings))


def _encode_frame(image: ImageArray) -> bytes:
    bgr = cv2.cvtColor(cv2.resize(image, FRAME_SIZE), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def _extract_letters(inspection: Any) -> dict[tuple[int, ...], str]:
    tiles = inspection["grids"][0]["tiles"]
    return {tuple(tile["cell"]): tile["letter"] for tile in tiles if tile["letter"]}
