"""Scans: sequences of frames from a hand-held camera, each of which ends in one check."""

import threading
from dataclasses import dataclass, replace

from companion.live.scanner import GridScanner, ScanResult
from companion.live.sources import Frame, decode_jpeg_frame
from companion.rules.settings import MatchSettings
from companion.services.checks import Check, CheckService
from companion.services.classifiers import ClassifierService
from companion.services.image_encoding import encode_stored_image, limit_to_stored_size
from companion.services.photo_executor import FetchBytes, PhotoExecutor
from companion.vision.photo import Photo

MAX_IDLE_SCANS = 8
"""Each holds several decoded frames in memory. A scan that is discarded starts again."""
IDLE_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class ScanKey:
    scan_id: str
    """Chosen by the client, so that a scan needs no start request and survives a restart."""
    table_id: str | None


class ScanService:
    """Holds each scan's frames in memory between requests. No frame is written to disk."""

    def __init__(
        self, executor: PhotoExecutor, checks: CheckService, classifiers: ClassifierService
    ) -> None:
        self._executor = executor
        self._checks = checks
        self._classifiers = classifiers
        self._idle_scans: dict[ScanKey, tuple[GridScanner, threading.Timer]] = {}
        """Oldest first. A scanner is absent while it processes a frame, so it is never shared."""
        self._lock = threading.RLock()

    def process_frame(
        self, key: ScanKey, fetch_jpeg: FetchBytes, settings: MatchSettings
    ) -> tuple[ScanResult, Check | None]:
        """Add a frame to the scan `key`. Once its frames agree, end it and also return a check."""
        scanner = self._remove_scanner(key) or GridScanner(
            settings.edition, self._classifiers.load_classifier(settings.reader, settings.edition)
        )

        def process_on_worker() -> tuple[ScanResult, Check | None]:
            result = scanner.process_frame(_decode_scan_frame(fetch_jpeg()))
            if result.stable is None:
                self._retain_scanner(key, scanner)
                return result, None
            image = encode_stored_image(Photo.from_array(result.stable.image))
            return result, self._checks.create(result.stable.reading, image, key.table_id)

        return self._executor.run_on_worker(process_on_worker)

    def _remove_scanner(self, key: ScanKey) -> GridScanner | None:
        with self._lock:
            if key not in self._idle_scans:
                return None
            scanner, timer = self._idle_scans.pop(key)
            timer.cancel()
            return scanner

    def _retain_scanner(self, key: ScanKey, scanner: GridScanner) -> None:
        timer = threading.Timer(IDLE_TIMEOUT_SECONDS, self._remove_scanner, [key])
        timer.daemon = True
        with self._lock:
            self._remove_scanner(key)
            self._idle_scans[key] = scanner, timer
            timer.start()
            if len(self._idle_scans) > MAX_IDLE_SCANS:
                self._remove_scanner(next(iter(self._idle_scans)))


def _decode_scan_frame(jpeg: bytes) -> Frame:
    """Decode `jpeg` to at most STORED_LONG_SIDE_PX, which bounds the memory of retained frames."""
    frame = decode_jpeg_frame(jpeg)
    return replace(frame, image=limit_to_stored_size(frame.image))
