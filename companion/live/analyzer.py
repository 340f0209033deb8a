"""The engine behind every frame source: it runs the pipeline when the tiles stop moving."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

import cv2
import numpy as np

from companion.live.bare_surface import is_surface_bare
from companion.live.bunch_count import BunchCount, CountObstacle, count_bunch_tiles
from companion.live.camera_config import Area, CameraConfig
from companion.live.motion import MOTION_MARGIN_TILES, MotionDetector
from companion.live.snapshot import Snapshot, build_snapshot
from companion.live.sources import Frame
from companion.live.stabilization import align_thumbnail
from companion.live.tracker import TileTracker
from companion.rules.edition import Edition
from companion.rules.reading import Doubt, DoubtKind, GridReading, Reading
from companion.vision.arrays import ImageArray
from companion.vision.classification import LetterClassifier
from companion.vision.models import Models, load_models
from companion.vision.occlusion.frame_comparison import (
    OcclusionMask,
    Thumbnail,
    decide_occlusion,
    extract_network_evidence,
)
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo
from companion.vision.tiles import TileBoxes

GRID_SETTLE_SECONDS = 0.3
BUNCH_SETTLE_SECONDS = 0.6
OCCLUSION_TIMEOUT_SECONDS = 6.0
"""An occluder that is motionless for this long is an object: it raises a doubt instead."""
_MIN_STATIONARY_FRAMES = 3
_ACTIVE_FRAME_INTERVAL_SECONDS = 0.06
_IDLE_FRAME_INTERVAL_SECONDS = 0.19
_IDLE_AFTER_SECONDS = 1
_OCCLUSION_DOUBT = Doubt(
    DoubtKind.COVERED, "Something lies against the grid. Is every tile in view?"
)


class WaitReason(StrEnum):
    """Why no result is available yet."""

    MOVING = auto()
    OCCLUDED = auto()


@dataclass(frozen=True)
class StableReading:
    reading: Reading
    image: ImageArray
    """The image from which `reading` was made."""


@dataclass
class _RegionState:
    """The state of the grids or of the bunch. Either can be stationary while the other moves."""

    settle_seconds: float
    select_tiles: Callable[[Snapshot], TileBoxes]
    known_tiles: TileBoxes = field(default_factory=TileBoxes.empty)
    """The tiles of the last unoccluded snapshot. They locate an occluder that hides them all."""
    background: Thumbnail | None = None
    """The thumbnail of the last unoccluded snapshot."""
    snapshot: Snapshot | None = None
    occlusion: OcclusionMask | None = None
    """Set while an occluder touches the region's tiles in `snapshot`."""
    min_start_time: float = -np.inf
    """Frames with an earlier timestamp must not contribute to a result."""


@dataclass(frozen=True)
class _CachedCount:
    snapshot: Snapshot
    area: Area | None
    future: Future[BunchCount]


class LiveAnalyzer:
    """Pass each frame to `process_frame`, then poll `read_grids`, `count_bunch` or `get_preview`.

    It is not thread-safe. All times are frame timestamps, so results do not depend on CPU speed,
    unless `should_wait` is false: the pipeline then runs in the background while frames continue.
    """

    def __init__(
        self,
        edition: Edition,
        letter_classifier: LetterClassifier | None = None,
        config: CameraConfig | None = None,
        models: Models | None = None,
    ) -> None:
        self.config = config or CameraConfig()
        """Callers may replace it. The analyzer flips it when it detects mirrored letters."""
        self._edition = edition
        self._letter_classifier = letter_classifier
        self._models = models or load_models()
        # One thread for a snapshot and one for a count, so that a count never delays a verdict.
        self._executor = ThreadPoolExecutor(2, thread_name_prefix="analyzer")
        self._reset_state(Frame(0, np.zeros((1, 1, 3), np.uint8)))

    def _reset_state(self, frame: Frame) -> None:
        self.frame = frame
        """The latest frame, with any mirroring undone."""
        self._is_frame_flipped = self.config.mirrored
        self._motion = MotionDetector(frame)
        self._tracker = TileTracker(
            self._edition, self._models, classify_letters=self._letter_classifier is None
        )
        self._grids = _RegionState(GRID_SETTLE_SECONDS, lambda snapshot: snapshot.face_up)
        self._bunch = _RegionState(BUNCH_SETTLE_SECONDS, lambda snapshot: snapshot.face_down)
        self._latest_snapshot: Snapshot | None = None
        self._pending_snapshot: Future[Snapshot] | None = None
        self._cached_count: _CachedCount | None = None
        self._processed_count: _CachedCount | None = None
        self._last_bunch: tuple[Snapshot, TileBoxes] | None = None
        """The latest unoccluded snapshot that showed the bunch, with the counted tiles."""
        self.is_bunch_area_bare = False
        """Whether the video confirms the latest count of zero. Otherwise tiles may be hidden."""

    @property
    def camera_motion_time(self) -> float:
        """The timestamp of the latest frame in which the camera itself moved, or -infinity."""
        return self._motion.camera_motion_time

    @property
    def is_idle(self) -> bool:
        """Whether nothing has moved recently, and no result is being computed."""
        last_activity_time = max(self._motion.get_last_motion_time(), self._grids.min_start_time)
        is_reading = self._pending_snapshot is not None and not self._pending_snapshot.done()
        is_counting = self._cached_count is not None and not self._cached_count.future.done()
        is_still = self.frame.timestamp - last_activity_time > _IDLE_AFTER_SECONDS
        return bool(is_still) and not (is_reading or is_counting)

    def process_frame(self, frame: Frame, *, should_track: bool = True) -> None:
        """Update the motion detector from `frame`, and the tracker too if `should_track`."""
        if self.config.mirrored:
            frame = Frame(frame.timestamp, cv2.flip(frame.image, 1))
        if frame.image.shape != self.frame.image.shape or self._has_mirroring_changed():
            self._reset_state(frame)
        else:
            self.frame = frame
            self._motion.process_frame(frame)
        if should_track:
            self._tracker.process_frame(frame, self._motion)

    def get_frame_interval(self) -> float:
        """Return the seconds until the next frame is needed."""
        return _IDLE_FRAME_INTERVAL_SECONDS if self.is_idle else _ACTIVE_FRAME_INTERVAL_SECONDS

    def invalidate_reading(self) -> None:
        """Make `read_grids` use only frames later than the current one."""
        self._grids.min_start_time = np.nextafter(self.frame.timestamp, np.inf)

    def get_preview(self) -> Reading:
        """Return the tracked tiles, for display only."""
        return self._tracker.get_preview(self._motion.frame_size)

    def get_advice(self) -> list[str]:
        """Return messages on how to improve the image, from the latest snapshot."""
        return self._latest_snapshot.advice if self._latest_snapshot else []

    def read_grids(self, *, should_wait: bool = True) -> StableReading | WaitReason:
        """Return the current reading. The pipeline runs once each time the grids settle."""
        region = self._grids
        snapshot = self._update_region(region, self._tracker.face_up, None, should_wait)
        if isinstance(snapshot, WaitReason):
            return snapshot
        if region.occlusion and not region.occlusion.touches_tiles(snapshot.face_up):
            # After the timeout, an object that touches no visible tile becomes background.
            self._set_background(region, snapshot, None)
        grids = tuple(
            self._add_occlusion_doubt(grid, region.occlusion) for grid in snapshot.reading.grids
        )
        return StableReading(replace(snapshot.reading, grids=grids), snapshot.image)

    def count_bunch(self, *, should_wait: bool = True) -> BunchCount | WaitReason:
        """Return the current bunch count. It is computed once each time the bunch settles."""
        region, area = self._bunch, self.config.bunch
        snapshot = self._update_region(region, self._tracker.face_down, area, should_wait)
        if isinstance(snapshot, WaitReason):
            return snapshot
        cached = self._cached_count
        if cached is None or cached.snapshot is not snapshot or cached.area != area:
            if cached and not (should_wait or cached.future.done()):
                # Obsolete counts must not queue up.
                return WaitReason.MOVING
            photo = Photo.from_array(snapshot.image)
            future = self._executor.submit(
                count_bunch_tiles, photo, snapshot.analysis, area, self._models
            )
            cached = self._cached_count = _CachedCount(snapshot, area, future)
        if not (should_wait or cached.future.done()):
            return WaitReason.MOVING
        count = cached.future.result()
        if region.occlusion:
            return replace(count, obstacle=CountObstacle.OCCLUDED)
        if self._processed_count is not cached:
            self._processed_count = cached
            self._update_bunch_history(snapshot, count)
        return count

    def _update_bunch_history(self, snapshot: Snapshot, count: BunchCount) -> None:
        self.is_bunch_area_bare = False
        if count.tile_count:
            tiles = TileBoxes.from_outlines(count.outlines, self._motion.frame_size)
            self._last_bunch = snapshot, tiles
        elif self._last_bunch:
            self.is_bunch_area_bare = is_surface_bare(snapshot, *self._last_bunch)

    def _has_mirroring_changed(self) -> bool:
        return self._is_frame_flipped != self.config.mirrored

    def _update_region(
        self, region: _RegionState, tracked_tiles: TileBoxes, area: Area | None, should_wait: bool
    ) -> Snapshot | WaitReason:
        """Return the snapshot of `region`, taking a new one if it has moved and then settled."""
        motion_time = self._get_region_motion_time(region, tracked_tiles, area)
        stationary_seconds = self.frame.timestamp - motion_time
        start_time = max(motion_time, region.min_start_time)
        if region.snapshot is None or region.snapshot.start_time < start_time:
            if (
                stationary_seconds < region.settle_seconds
                or self._motion.count_frames_since(start_time) < _MIN_STATIONARY_FRAMES
            ):
                return WaitReason.MOVING
            if (snapshot := self._take_snapshot(start_time, should_wait)) is None:
                return WaitReason.MOVING
            region.snapshot, region.occlusion = snapshot, None
            # The snapshot may contain untracked tiles, in a part of the frame that has moved.
            if (
                self._has_mirroring_changed()
                or self._get_region_motion_time(region, tracked_tiles, area) > snapshot.start_time
            ):
                return WaitReason.MOVING
            self._update_occlusion(region, snapshot, area)
        if region.occlusion and stationary_seconds < OCCLUSION_TIMEOUT_SECONDS:
            return WaitReason.OCCLUDED
        return region.snapshot

    def _get_region_motion_time(
        self, region: _RegionState, tracked_tiles: TileBoxes, area: Area | None
    ) -> float:
        """Return the time of the last motion in `area`, else near the tiles, else anywhere."""
        if area:
            return self._motion.get_area_motion_time(area)
        tiles = region.known_tiles + tracked_tiles
        if region.snapshot:
            tiles += region.select_tiles(region.snapshot)
        if not len(tiles):
            return self._motion.get_last_motion_time()
        return float(self._motion.get_tile_motion_times(tiles, MOTION_MARGIN_TILES).max())

    def _take_snapshot(self, start_time: float, should_wait: bool) -> Snapshot | None:
        """Return a snapshot of frames from `start_time` on, or None while one is being computed."""
        while self._latest_snapshot is None or self._latest_snapshot.start_time < start_time:
            if self._pending_snapshot is None:
                image = self._motion.average_frames_since(start_time)
                self._pending_snapshot = self._executor.submit(
                    self._analyze_image, image, start_time
                )
            if not (should_wait or self._pending_snapshot.done()):
                return None
            future, self._pending_snapshot = self._pending_snapshot, None
            self._accept_snapshot(future.result())
        return self._latest_snapshot

    def _analyze_image(self, image: ImageArray, start_time: float) -> Snapshot:
        """Run the pipeline on `image`. This runs on the executor, and changes no state."""
        analysis = analyze_photo(
            Photo.from_array(image), self._edition, self._letter_classifier, self._models
        )
        return build_snapshot(image, start_time, analysis, self._edition)

    def _accept_snapshot(self, snapshot: Snapshot) -> None:
        self._latest_snapshot = snapshot
        if analysis := snapshot.analysis:
            timestamp = self.frame.timestamp
            self._tracker.merge_analysis(analysis, timestamp, self._motion, snapshot.start_time)
            if analysis.mirror_logit > 0 and not self._has_mirroring_changed():
                self.config = self.config.flip()

    def _update_occlusion(
        self, region: _RegionState, snapshot: Snapshot, area: Area | None
    ) -> None:
        current = snapshot.thumbnail
        decision = decide_occlusion(
            current,
            extract_network_evidence(snapshot.analysis, current),
            background=align_thumbnail(region.background, current) if region.background else None,
            known_tiles=region.known_tiles,
            visible_tiles=self._select_tiles_in_area(region, snapshot, area),
        )
        if decision.has_scene_changed:
            region.background, region.known_tiles = None, TileBoxes.empty()
        region.occlusion = decision.occlusion
        if decision.occlusion is None:
            self._set_background(region, snapshot, area)

    def _set_background(self, region: _RegionState, snapshot: Snapshot, area: Area | None) -> None:
        """Record `snapshot` as the unoccluded state of `region`."""
        region.occlusion, region.background = None, snapshot.thumbnail
        region.known_tiles = self._select_tiles_in_area(region, snapshot, area)

    def _select_tiles_in_area(
        self, region: _RegionState, snapshot: Snapshot, area: Area | None
    ) -> TileBoxes:
        tiles = region.select_tiles(snapshot)
        return tiles[area.contains(tiles.centers / self._motion.frame_size)] if area else tiles

    def _add_occlusion_doubt(
        self, grid: GridReading, occlusion: OcclusionMask | None
    ) -> GridReading:
        """Return `grid`, with a doubt prepended if `occlusion` touches it."""
        if occlusion is None:
            return grid
        tiles = TileBoxes.from_outlines(grid.outlines.values(), self._motion.frame_size)
        if not occlusion.touches_tiles(tiles):
            return grid
        return replace(grid, doubts=(_OCCLUSION_DOUBT, *grid.doubts))
