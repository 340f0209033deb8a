"""Processes one camera's frames for one table."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from companion.errors import ConflictError
from companion.live.analyzer import LiveAnalyzer, WaitReason
from companion.live.bunch_count import BunchCount
from companion.live.camera_config import CameraConfig
from companion.live.sources import CameraFault, Frame
from companion.rules.dictionary import Dictionary
from companion.rules.events import Event, EventType
from companion.rules.game import Game
from companion.rules.reading import Reading
from companion.services.bunch_synchronizer import BunchCountSynchronizer
from companion.services.call_responder import CallResponder
from companion.services.camera_status import BunchStatus, CameraStatus, CameraStatusPublisher
from companion.services.game import GameService
from companion.services.image_encoding import encode_preview_jpeg


@dataclass(frozen=True)
class FramePacing:
    """The seconds between frames while something moves, and while nothing does."""

    active_seconds: float
    idle_seconds: float

    def get_interval(self, *, is_idle: bool) -> float:
        return self.idle_seconds if is_idle else self.active_seconds


LOCAL_PACING = FramePacing(0.03, 0.19)
"""It takes every frame of a 30 Hz camera during motion."""
PHONE_PACING = FramePacing(0.15, 1.0)
"""It limits the use of Wi-Fi and battery, and lets several cameras share the CPU."""


@dataclass(frozen=True)
class CameraPreview:
    """The data for the overlay on the live image."""

    reading: Reading
    game: Game
    dictionary: Dictionary | None
    """None outside practice mode, so that the overlay does not reveal which words are valid."""
    frame_size: tuple[int, int]
    advice: Sequence[str]
    config: CameraConfig
    frame_interval_seconds: float


class CameraWorker:
    """Feeds frames to the analyzer, and applies its results to the table. Thread-safe."""

    def __init__(
        self,
        games: GameService,
        publisher: CameraStatusPublisher,
        analyzer: LiveAnalyzer,
        *,
        table_id: str,
        camera_name: str,
        save_config: Callable[[CameraConfig], None],
        is_phone: bool = False,
    ) -> None:
        """`save_config` is called whenever the configuration of `analyzer` changes."""
        self.table_id = table_id
        self._games = games
        self._publisher = publisher
        self._analyzer = analyzer
        self._camera_name = camera_name
        self._save_config = save_config
        self._is_phone = is_phone
        self._saved_config = analyzer.config
        self._lock = threading.RLock()
        self._table = games.tables.get(table_id)
        self._is_practice = False
        self._fault_message: str | None = None
        self._responder = CallResponder(games, analyzer, table_id)
        self._synchronizer = BunchCountSynchronizer(0)
        self._synchronized_hand_id: int | None = None
        self._bunch_count: BunchCount | None = None

    def process_frame(self, frame: Frame | CameraFault) -> None:
        """Analyze `frame`, answer pending calls, update the bunch count and publish the status."""
        with self._lock:
            self._fault_message = frame.message if isinstance(frame, CameraFault) else None
            self._refresh_table()
            if isinstance(frame, CameraFault):
                self._analyzer.invalidate_reading()
            else:
                self._analyzer.process_frame(frame)
                # The hand may end between reading a frame and recording the result.
                with suppress(ConflictError):
                    self._responder.submit_pending_readings()
                    self._update_bunch_count()
                self._save_changed_config()
            self.publish_status()

    def request_reading(self, player: str | None) -> None:
        """Read the grid again for the open call of `player`, or for the only open call."""
        with self._lock:
            self._refresh_table()
            self._responder.request_reading(self._table.match.get_active_hand().get_call(player))
            self.publish_status()

    def set_config(self, config: CameraConfig) -> None:
        with self._lock:
            self._analyzer.config = config
            self._save_changed_config()

    def set_practice_mode(self, is_practice: bool) -> None:
        with self._lock:
            self._is_practice = is_practice
            self.publish_status()

    def get_frame_interval(self) -> float:
        """Return the seconds until the analyzer needs another frame."""
        is_idle = self._analyzer.is_idle and not self._responder.pending_players
        pacing = PHONE_PACING if self._is_phone else LOCAL_PACING
        return pacing.get_interval(is_idle=is_idle)

    def encode_latest_frame(self) -> bytes:
        return encode_preview_jpeg(self._analyzer.frame.image)

    def get_preview(self) -> CameraPreview:
        with self._lock:
            # `_table` is as old as the last frame, and house words may have changed since.
            settings = self._games.tables.get(self.table_id).match.settings
            word_lists = self._games.word_lists
            height, width = self._analyzer.frame.image.shape[:2]
            return CameraPreview(
                reading=self._analyzer.get_preview(),
                game=settings.game,
                dictionary=word_lists.load_dictionary(settings) if self._is_practice else None,
                frame_size=(width, height),
                advice=self._analyzer.get_advice(),
                config=self._analyzer.config,
                frame_interval_seconds=self.get_frame_interval(),
            )

    def publish_status(self) -> None:
        with self._lock:
            status = CameraStatus(
                camera_name=self._camera_name,
                is_phone=self._is_phone,
                fault_message=self._fault_message,
                is_practice=self._is_practice,
                pending_players=self._responder.pending_players,
                call_times=self._responder.call_times,
                wait_message=self._responder.wait_message,
                bunch=self._get_bunch_status(),
            )
            self._publisher.publish_status(self.table_id, status)

    def _get_bunch_status(self) -> BunchStatus | None:
        count, is_following = self._bunch_count, self._synchronizer.is_following
        if count and self._table.match.has_active_hand and (count.tile_count or is_following):
            reason = self._synchronizer.reason
            return BunchStatus(
                count.tile_count, count.is_exact, count.message, is_following, reason
            )
        return None

    def _refresh_table(self) -> None:
        self._table = self._games.tables.get(self.table_id)
        self._responder.synchronize_calls(self._table)

    def _update_bunch_count(self) -> None:
        match = self._table.match
        is_in_play = match.has_active_hand and not match.get_active_hand().calls
        if not (is_in_play and match.settings.game.has_dumps):
            return
        observation = self._analyzer.count_bunch(should_wait=False)
        # The table may have changed while the frame was being analyzed.
        self._refresh_table()
        match, last_event = self._table.match, self._table.undoable_event
        hand, now = match.get_active_hand(), self._analyzer.frame.timestamp
        if self._synchronized_hand_id != self._table.timeline.hand_id:
            self._synchronizer = BunchCountSynchronizer(hand.bunch_count)
            self._synchronized_hand_id, self._bunch_count = self._table.timeline.hand_id, None
        self._synchronizer.update_recorded_count(
            hand.bunch_count, last_event.type if last_event else None, now
        )
        observed_count = None
        if not (isinstance(observation, WaitReason) or hand.calls):
            may_be_hidden = not (observation.tile_count or self._analyzer.is_bunch_area_bare)
            self._bunch_count = None if may_be_hidden and observation.is_exact else observation
            if observation.is_exact and not may_be_hidden:
                observed_count = observation.tile_count
        dealt_count = sum(match.deal_sizes[player] for player in hand.held_counts)
        tile_count = self._synchronizer.reconcile_count(
            observed_count,
            now,
            max_count=hand.tile_count - dealt_count,
            has_marked_area=self._analyzer.config.bunch is not None,
        )
        if tile_count is not None:
            event = Event(
                EventType.SET_BUNCH,
                hand_number=match.hand_count,
                tile_count=tile_count,
                infers_peels=True,
            )
            self._games.record_event(self.table_id, event)

    def _save_changed_config(self) -> None:
        if self._analyzer.config != self._saved_config:
            self._save_config(self._analyzer.config)
            self._saved_config = self._analyzer.config
