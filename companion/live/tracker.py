"""Frame-to-frame tile tracking for the live preview. Verdicts never use the tracked letters."""

import numpy as np

from companion.live.motion import MotionDetector
from companion.live.sources import Frame
from companion.rules.edition import Edition
from companion.rules.grid import Grid
from companion.rules.reading import GridReading, LooseTile, Reading
from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.classification import (
    ClassProbabilities,
    classify_tiles,
    restrict_to_alphabet,
)
from companion.vision.detection import detect_tiles
from companion.vision.geometry import make_rotation, make_scaling
from companion.vision.linking import link_tiles
from companion.vision.models import Models
from companion.vision.orientation import estimate_orientation
from companion.vision.pyramid import resize_to_long_side
from companion.vision.scene import SceneAnalysis
from companion.vision.tiles import TileBoxes, compute_nearest_distance

UNREAD_LETTER = "?"
"""Stands for a letter whose probability is too low to display."""

_TARGET_TILE_PX = 15
"""Frames are downscaled for the detector so that the smaller tiles have this size."""
_DEFAULT_LONG_SIDE_PX = 640
_MAX_LONG_SIDE_PX = 800
_MIN_MATCH_SCORE = 0.3
"""The detector score that a detection needs to continue a track."""
_MIN_NEW_TRACK_SCORE = 0.6
"""The detector score that a detection needs to start a track."""
_MIN_CLASS_PROBABILITY = 0.9
_MAX_BACKGROUND_PROBABILITY = 0.1
"""Replaces _MIN_CLASS_PROBABILITY for new tracks when the letters are not classified."""
_FACE_DOWN_PROBABILITY = 0.5
_LOST_TRACK_TIMEOUT_SECONDS = 0.25
_RECENT_MOTION_SECONDS = 1
"""A track can start only where there was motion this recently."""
_MAX_CLASSIFICATIONS_PER_FRAME = 12
_MAX_JITTER = 0.12
"""In tiles, or in quarter turns. A smaller displacement does not move a track."""
_MAX_MATCH_DISTANCE_TILES = 0.6


class TileTracker:
    """Moves, starts and drops tile tracks, but only where there was motion."""

    def __init__(self, edition: Edition, models: Models, *, classify_letters: bool) -> None:
        """Pass `classify_letters=False` if `models.classifier` cannot read the tile set."""
        self._alphabet = edition.alphabet
        self._models = models
        self._classify_letters = classify_letters
        # These three have one row for each track.
        self._tiles = TileBoxes.empty()
        self._probabilities = self._make_face_down_probabilities(0)
        self._last_seen_times: FloatArray = np.zeros(0)
        self._last_update_time = -np.inf
        self._has_pending_work = False
        self._long_side_px = _DEFAULT_LONG_SIDE_PX
        self._cached_preview: Reading | None = None

    @property
    def face_up(self) -> TileBoxes:
        return self._tiles[self._probabilities.face_down < _FACE_DOWN_PROBABILITY]

    @property
    def face_down(self) -> TileBoxes:
        return self._tiles[self._probabilities.face_down >= _FACE_DOWN_PROBABILITY]

    def merge_analysis(
        self, analysis: SceneAnalysis, timestamp: float, motion: MotionDetector, start_time: float
    ) -> None:
        """Replace tracks with the tiles of `analysis` wherever nothing moved after `start_time`.

        `timestamp` is that of the current frame.
        """
        tiles = (analysis.tiles + analysis.face_down).transform(analysis.view.image.to_photo)
        face_down_probabilities = self._make_face_down_probabilities(len(analysis.face_down))
        probabilities = analysis.probabilities + face_down_probabilities
        self._retain_tracks(motion.get_tile_motion_times(self._tiles) > start_time)
        is_stationary = motion.get_tile_motion_times(tiles) <= start_time
        is_accepted = is_stationary & self._is_untracked(tiles)
        self._add_tracks(tiles[is_accepted], probabilities[is_accepted], timestamp)
        if len(tiles):
            small_tile_px = float(np.quantile(tiles.sizes, 0.1))
            long_side_px = max(motion.frame_size) * _TARGET_TILE_PX / small_tile_px
            self._long_side_px = min(round(long_side_px), _MAX_LONG_SIDE_PX)

    def process_frame(self, frame: Frame, motion: MotionDetector) -> None:
        """Update the tracks from `frame`, which `motion` has already processed."""
        if motion.get_last_motion_time() <= self._last_update_time and not self._has_pending_work:
            return
        now = frame.timestamp
        detections = self._detect_tiles(frame)
        has_motion = motion.get_tile_motion_times(self._tiles) > self._last_seen_times
        is_matched = self._match_detections(detections, has_motion, now)
        is_lost = has_motion & (self._last_seen_times < now)
        is_recently_lost = is_lost & (now - self._last_seen_times < _LOST_TRACK_TIMEOUT_SECONDS)
        self._retain_tracks(~is_lost | is_recently_lost)
        is_stationary = motion.get_tile_motion_times(self._tiles) <= self._last_seen_times
        self._last_seen_times[is_stationary] = now

        candidates = detections[
            ~is_matched
            & (detections.scores > _MIN_NEW_TRACK_SCORE)
            & (motion.get_tile_motion_times(detections) > now - _RECENT_MOTION_SECONDS)
        ]
        candidates = candidates[self._is_untracked(candidates)]
        batch = candidates[np.arange(min(len(candidates), _MAX_CLASSIFICATIONS_PER_FRAME))]
        started_count = self._start_tracks(batch, frame)
        self._last_update_time = now
        self._has_pending_work = bool(is_recently_lost.any()) or 0 < started_count < len(candidates)

    def get_preview(self, frame_size: tuple[int, int]) -> Reading:
        """Return the tracks as a reading without doubts. Uncertain letters are UNREAD_LETTER."""
        if self._cached_preview is None:
            self._cached_preview = self._build_preview(frame_size)
        return self._cached_preview

    def _build_preview(self, frame_size: tuple[int, int]) -> Reading:
        is_face_up = self._probabilities.face_down < _FACE_DOWN_PROBABILITY
        tiles, probabilities = self._tiles[is_face_up], self._probabilities[is_face_up]
        grids, loose_tiles = [], []
        for group in link_tiles(tiles, probabilities.rotations):
            orientation = estimate_orientation(group, probabilities)
            upright_group = group.rotate(orientation.turns)
            letters = [self._decode_letter(row) for row in orientation.letters]
            cells = list(upright_group.cells.values())
            outlines = upright_group.align_tiles(tiles).to_outlines(frame_size)
            if len(cells) == 1:
                loose_tiles.append(LooseTile(letters[0], outlines[0]))
            else:
                grid = Grid(dict(zip(cells, letters, strict=True)))
                grids.append(GridReading(grid, dict(zip(cells, outlines, strict=True))))
        face_down_outlines = self.face_down.to_outlines(frame_size)
        return Reading(tuple(grids), tuple(loose_tiles), tuple(face_down_outlines))

    def _decode_letter(self, letter_probabilities: FloatArray) -> str:
        if letter_probabilities.max() > _MIN_CLASS_PROBABILITY:
            return self._alphabet[letter_probabilities.argmax()]
        return UNREAD_LETTER

    def _detect_tiles(self, frame: Frame) -> TileBoxes:
        """Run the detector on a downscaled `frame`. Return boxes in full-size pixels."""
        image = resize_to_long_side(frame.image, self._long_side_px)
        detections = detect_tiles(image, self._models.detector).tiles
        to_frame = make_scaling(max(frame.image.shape[:2]) / self._long_side_px)
        return detections[detections.scores > _MIN_MATCH_SCORE].transform(to_frame)

    def _is_untracked(self, tiles: TileBoxes) -> BoolArray:
        return compute_nearest_distance(self._tiles, tiles) > _MAX_MATCH_DISTANCE_TILES

    def _match_detections(
        self, detections: TileBoxes, has_motion: BoolArray, timestamp: float
    ) -> BoolArray:
        """Match tracks to `detections` as mutual nearest neighbors. Return the matched detections.

        Only the tracks selected by `has_motion` are moved. The result is a mask.
        """
        is_detection_matched = np.zeros(len(detections), bool)
        if not len(detections) or not len(self._tiles):
            return is_detection_matched
        distances = np.abs(self._tiles.to_tile_coordinates(detections.centers)).max(2)
        nearest_indices, nearest_distances = distances.argmin(1), distances.min(1)
        is_mutual = distances.argmin(0)[nearest_indices] == np.arange(len(self._tiles))
        is_track_matched = is_mutual & (nearest_distances < _MAX_MATCH_DISTANCE_TILES)
        is_detection_matched[nearest_indices[is_track_matched]] = True
        self._last_seen_times[is_track_matched] = timestamp

        # Detected axes are ambiguous by quarter turns. Choose the turn closest to the track's
        # axes, because its letter probabilities are relative to them.
        nearest = detections[nearest_indices]
        relative_axes = np.linalg.inv(self._tiles.axes) @ nearest.axes
        quarter_turns = np.arctan2(relative_axes[:, 1, 0], relative_axes[:, 0, 0]) / (np.pi / 2)
        axes = nearest.axes @ make_rotation(-np.rint(quarter_turns) * np.pi / 2)
        displacements = np.maximum(nearest_distances, abs(quarter_turns - quarter_turns.round()))
        should_move = is_track_matched & has_motion & (displacements > _MAX_JITTER)
        self._tiles.centers[should_move] = nearest.centers[should_move]
        self._tiles.axes[should_move] = axes[should_move]
        return is_detection_matched

    def _start_tracks(self, candidates: TileBoxes, frame: Frame) -> int:
        """Start a track for each of `candidates` that the classifier accepts. Return the count."""
        if not len(candidates):
            return 0
        probabilities = restrict_to_alphabet(
            classify_tiles(frame.image, candidates, self._models.classifier), self._alphabet
        )
        if self._classify_letters:
            confidence = np.maximum(probabilities.best_letter, probabilities.face_down)
            is_tile = confidence > _MIN_CLASS_PROBABILITY
        else:
            is_tile = probabilities.background < _MAX_BACKGROUND_PROBABILITY
            probabilities.letters[:] = 0
        self._add_tracks(candidates[is_tile], probabilities[is_tile], frame.timestamp)
        return int(is_tile.sum())

    def _retain_tracks(self, mask: BoolArray) -> None:
        self._tiles, self._probabilities = self._tiles[mask], self._probabilities[mask]
        self._last_seen_times = self._last_seen_times[mask]
        self._cached_preview = None

    def _add_tracks(
        self, tiles: TileBoxes, probabilities: ClassProbabilities, timestamp: float
    ) -> None:
        self._tiles += tiles
        self._probabilities += probabilities
        self._last_seen_times = np.append(self._last_seen_times, np.full(len(tiles), timestamp))

    def _make_face_down_probabilities(self, tile_count: int) -> ClassProbabilities:
        return ClassProbabilities(
            letters=np.zeros((tile_count, len(self._alphabet), 4)),
            unclear=np.zeros(tile_count),
            face_down=np.ones(tile_count),
            background=np.zeros(tile_count),
        )
