"""Finds each new grid in a video, whether the camera is fixed or hand-held."""

from companion.live.analyzer import (
    GRID_SETTLE_SECONDS,
    OCCLUSION_TIMEOUT_SECONDS,
    LiveAnalyzer,
    StableReading,
    WaitReason,
)
from companion.live.deduplication import has_new_grid
from companion.live.scanner import GridScanner, ScanTiming
from companion.live.sources import Frame
from companion.rules.edition import Edition
from companion.rules.reading import GridReading, Reading
from companion.vision.classification import LetterClassifier

_HANDHELD_SECONDS = 3.0
"""The camera counts as hand-held for this long after it last moved."""
_SCAN_SECONDS = frozendict(
    {WaitReason.MOVING: _HANDHELD_SECONDS, WaitReason.OCCLUDED: GRID_SETTLE_SECONDS}
)
"""How long after camera motion the scanner stands in for an analyzer that waits for each reason.

An occluder that moves under a fixed camera can pass for camera motion. Once it rests, the analyzer
is the better judge.
"""
_ACTIVE_SCAN_INTERVAL_SECONDS, _STABLE_SCAN_INTERVAL_SECONDS = 0.15, 0.3
_SCAN_TIMING = ScanTiming(
    GRID_SETTLE_SECONDS, OCCLUSION_TIMEOUT_SECONDS, cut_off_timeout=0, poor_image_timeout=0
)
"""As with a fixed camera, only an occluder delays a reading."""


class GridWatcher:
    """Reads with LiveAnalyzer, and with GridScanner while camera motion keeps that waiting.

    The analyzer is preferred: it is cheaper, averages out noise and knows the background.
    """

    def __init__(self, edition: Edition, letter_classifier: LetterClassifier | None = None) -> None:
        self.advice: str | None = None
        """How to improve the image: empty if it is good, and None until one has been analyzed."""
        self._analyzer = LiveAnalyzer(edition, letter_classifier)
        self._scanner = GridScanner(edition, letter_classifier, timing=_SCAN_TIMING)
        self._next_scan_time = 0.0
        self._previous_grid: GridReading | None = None

    def get_frame_interval(self) -> float:
        """Return the seconds until the next frame is needed."""
        if self._has_camera_moved(_HANDHELD_SECONDS):
            return _ACTIVE_SCAN_INTERVAL_SECONDS
        return self._analyzer.get_frame_interval()

    def discard_frames(self) -> None:
        """Make the next reading use only frames that arrive after this call."""
        self._analyzer.invalidate_reading()
        self._scanner.discard_frames()

    def process_frame(self, frame: Frame) -> Reading | None:
        """Return the reading if, with `frame`, a grid has settled that differs from the last."""
        stable = self._read_grids(frame)
        if stable is None or not has_new_grid(stable.reading, self._previous_grid):
            return None
        self._previous_grid = stable.reading.grids[0]
        return stable.reading

    def _read_grids(self, frame: Frame) -> StableReading | None:
        analyzer = self._analyzer
        # The tracker is useless while the camera moves, and costs a detector run for each frame.
        analyzer.process_frame(frame, should_track=not self._has_camera_moved(_HANDHELD_SECONDS))
        result = analyzer.read_grids()
        if isinstance(result, WaitReason) and self._has_camera_moved(_SCAN_SECONDS[result]):
            return self._scan_frame(analyzer.frame)
        self._scanner.discard_frames()
        if isinstance(result, WaitReason):
            return None
        self.advice = " ".join(analyzer.get_advice())
        return result

    def _has_camera_moved(self, within_seconds: float) -> bool:
        analyzer = self._analyzer
        return analyzer.frame.timestamp - analyzer.camera_motion_time < within_seconds

    def _scan_frame(self, frame: Frame) -> StableReading | None:
        if frame.timestamp < self._next_scan_time:
            return None
        result = self._scanner.process_frame(frame)
        interval = _STABLE_SCAN_INTERVAL_SECONDS if result.stable else _ACTIVE_SCAN_INTERVAL_SECONDS
        self._next_scan_time, self.advice = frame.timestamp + interval, result.advice
        return result.stable
