"""Reads a grid from a hand-held camera: it analyzes each frame, and waits until frames agree."""

from dataclasses import dataclass

import numpy as np

from companion.live.analyzer import StableReading
from companion.live.deduplication import list_largest_grids
from companion.live.fusion import fuse_frames, score_frame
from companion.live.observation import Observation
from companion.live.snapshot import CUT_OFF_ADVICE, build_advice
from companion.live.sources import Frame
from companion.live.tile_registration import (
    have_tiles_moved,
    is_largest_grid_shared,
    register_frames,
    select_registered_grids,
)
from companion.rules.doubts import UncertaintyKind
from companion.rules.edition import Edition
from companion.rules.grid import Grid
from companion.rules.reading import Reading
from companion.vision.arrays import FloatArray
from companion.vision.classification import LetterClassifier
from companion.vision.models import Models, load_models
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo
from companion.vision.readings import build_reading
from companion.vision.scene import SceneAnalysis

MAX_FRAME_AGE_SECONDS = 10.0
"""Long enough for three frames to agree on a busy machine."""
_MAX_FRAME_COUNT = 5
_MIN_DOUBT_FRAME_COUNT, _MIN_DOUBT_SECONDS = 3, 0.55
"""A doubt is reported only if agreeing frames of this count and time span did not resolve it."""
_OCCLUDED_ADVICE = "Keep hands and glare clear of the grid."
_UNCLEAR_ADVICE = "Point it from above, close up and in even light."
_NO_GRID_ADVICE = "Point the camera at the grid."


@dataclass(frozen=True)
class ScanTiming:
    """In seconds. A timeout is the time that players get to remove an obstacle."""

    settle_seconds: float = 0
    """How long the combined grid must stay the same. At 0, two frames suffice."""
    occlusion_timeout: float = 3
    cut_off_timeout: float = 2
    poor_image_timeout: float = 4


@dataclass(frozen=True)
class ScanResult:
    preview: Reading
    """The reading of the latest frame alone, for display only."""
    advice: str
    """Tells the player how to improve the image. It may be empty."""
    stable: StableReading | None = None
    """The combined reading, once frames agree. It has at least one grid, and may have doubts."""


@dataclass(frozen=True)
class _AnalyzedFrame:
    frame: Frame
    observation: Observation


type _RegisteredFrame = tuple[_AnalyzedFrame, FloatArray]
"""A frame, and the homography from its view to that of the latest frame."""


class GridScanner:
    """Pass each frame to `process_frame`, which costs as much as reading a photo.

    Agreement is judged on the largest grid. It is not thread-safe. All times are frame timestamps.
    """

    def __init__(
        self,
        edition: Edition,
        letter_classifier: LetterClassifier | None = None,
        models: Models | None = None,
        timing: ScanTiming | None = None,
    ) -> None:
        self._edition = edition
        self._letter_classifier = letter_classifier
        self._models = models or load_models()
        self._timing = timing or ScanTiming()
        self._history: list[_AnalyzedFrame] = []
        """Latest first."""
        self._grid: Grid | None = None
        self._grid_start_time = 0.0
        """When the combined reading's largest grid became `_grid`."""
        self._obstacle_start_time = 0.0
        """When the grid was last free of obstacles, or was first seen."""

    def discard_frames(self) -> None:
        """Make the next reading use only frames that arrive after this call."""
        self._history.clear()

    def process_frame(self, frame: Frame) -> ScanResult:
        """Analyze `frame`, and combine it with the recent frames that agree with it."""
        photo, now = Photo.from_array(frame.image), frame.timestamp
        analysis = analyze_photo(photo, self._edition, self._letter_classifier, self._models)
        preview = build_reading(photo, analysis, self._edition)
        advice = next(filter(None, build_advice(preview, analysis)), "")
        if analysis is None or not analysis.grids:
            return ScanResult(preview, advice or _NO_GRID_ADVICE)
        if analysis.grids[0].scores.quality.is_unreadable:
            return ScanResult(preview, advice or _UNCLEAR_ADVICE)

        frames = self._add_frame(_AnalyzedFrame(frame, Observation.from_analysis(analysis)))
        fused, combined = self._combine_frames(frames)
        if not fused.grids:
            return ScanResult(preview, advice or _UNCLEAR_ADVICE)
        largest_grids = [largest.grid for largest in list_largest_grids(combined.reading)]
        is_repeated = len(frames) > 1 and self._grid in largest_grids
        if not is_repeated:
            self._grid, self._grid_start_time = largest_grids[0], now
        timeout, obstacle_advice = self._find_obstacle(fused)
        if not timeout or len(frames) == 1:
            self._obstacle_start_time = now
        is_stable = (
            is_repeated
            and now - self._grid_start_time >= self._timing.settle_seconds
            and now - self._obstacle_start_time >= timeout
            and (not combined.reading.grids[0].doubts or _has_enough_frames_for_doubt(frames))
        )
        return ScanResult(preview, advice or obstacle_advice, combined if is_stable else None)

    def _add_frame(self, latest: _AnalyzedFrame) -> list[_RegisteredFrame]:
        """Return `latest` and the frames that agree with it. Drop those from before a change."""
        frames, retained = [(latest, np.eye(3))], [latest]
        for earlier in self._history[: _MAX_FRAME_COUNT - 1]:
            if latest.frame.timestamp - earlier.frame.timestamp > MAX_FRAME_AGE_SECONDS:
                break
            homography = register_frames(earlier.observation, latest.observation)
            if homography is not None:
                if have_tiles_moved(earlier.observation, latest.observation, homography):
                    break
                frames.append((earlier, homography))
            retained.append(earlier)
        self._history = retained
        return frames

    def _combine_frames(
        self, frames: list[_RegisteredFrame]
    ) -> tuple[SceneAnalysis, StableReading]:
        """Return the fused analysis and its reading, both in the clearest of `frames`."""
        # An earlier frame may show a larger grid, from which the camera has moved on.
        candidates = (
            (candidate, homography)
            for candidate, homography in frames
            if is_largest_grid_shared(candidate.observation, frames[0][0].observation, homography)
        )
        reference, to_latest = max(candidates, key=lambda item: score_frame(item[0].observation))
        mapped = (
            other.observation.transform(np.linalg.inv(to_latest) @ homography)
            for other, homography in frames
            if other is not reference
        )
        others = (select_registered_grids(other, reference.observation) for other in mapped)
        fused = fuse_frames(
            reference.observation, list(filter(None, others)), self._edition, self._models
        )
        image = reference.frame.image
        reading = build_reading(Photo.from_array(image), fused, self._edition)
        return fused, StableReading(reading, image)

    def _find_obstacle(self, analysis: SceneAnalysis) -> tuple[float, str]:
        """Return the timeout and the advice for what obscures the largest grid, or else (0, "")."""
        grid = analysis.grids[0]
        is_in_frame = analysis.view.image.is_in_photo(grid.neighbors.boxes.centers)
        obstacles = [(0.0, "")]
        if grid.scores.is_occluded.any():
            obstacles.append((self._timing.occlusion_timeout, _OCCLUDED_ADVICE))
        if (grid.scores.is_hidden & ~is_in_frame).any():
            obstacles.append((self._timing.cut_off_timeout, CUT_OFF_ADVICE))
        if any(item.kind is UncertaintyKind.POOR_PHOTO for item in grid.uncertainties):
            obstacles.append((self._timing.poor_image_timeout, _UNCLEAR_ADVICE))
        # The first obstacle is the most specific, and the longest timeout applies.
        advice = next((advice for _, advice in obstacles if advice), "")
        return max(timeout for timeout, _ in obstacles), advice


def _has_enough_frames_for_doubt(frames: list[_RegisteredFrame]) -> bool:
    seconds = frames[0][0].frame.timestamp - frames[-1][0].frame.timestamp
    return len(frames) == _MAX_FRAME_COUNT or (
        len(frames) >= _MIN_DOUBT_FRAME_COUNT and seconds >= _MIN_DOUBT_SECONDS
    )
