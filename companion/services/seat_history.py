"""Derives a camera's seat map from the table's event log, so that an undo or a rename applies."""

from dataclasses import dataclass, replace

import cv2

from companion.live.analyzer import LiveAnalyzer
from companion.live.seats import SeatMap
from companion.live.stabilization import is_same_view
from companion.rules.events import EventType
from companion.rules.submission import SubmittedReading
from companion.services.game import GameService
from companion.store.tables import Table
from companion.vision.arrays import ImageArray
from companion.vision.occlusion.frame_comparison import THUMBNAIL_LONG_SIDE_PX
from companion.vision.pyramid import resize_to_long_side

MAX_IMAGES = 32
"""The answers about older images are forgotten."""


@dataclass(frozen=True)
class _SubmittedImage:
    table_version: int
    """The version before the submission."""
    timestamp: float
    thumbnail: ImageArray


@dataclass(frozen=True)
class _Answer:
    player: str
    original: SubmittedReading
    """As the camera submitted it."""
    corrected: SubmittedReading
    """After the table's last correction."""


class SeatHistory:
    """Remembers the images that one camera submitted. The answers about them are in the log."""

    def __init__(self, games: GameService, analyzer: LiveAnalyzer) -> None:
        self._games = games
        self._analyzer = analyzer
        self._images: dict[int, _SubmittedImage] = {}
        self._config = analyzer.config

    def add_image(self, image_id: int, image: ImageArray, table_version: int) -> None:
        timestamp = self._analyzer.frame.timestamp
        self._images[image_id] = _SubmittedImage(table_version, timestamp, _make_thumbnail(image))
        if len(self._images) > MAX_IMAGES:
            del self._images[min(self._images)]

    def build_seat_map(self, table: Table, image: ImageArray) -> SeatMap:
        """Return the marked areas, updated by each answer that applies to the view in `image`."""
        self._discard_obsolete_images(_make_thumbnail(image))
        seat_map = SeatMap(table.match.players, self._config.players)
        for answer in self._list_answers(table):
            if answer.corrected.reading.grids:
                seat_map.record_seat(answer.player, answer.corrected)
            elif answer.original.caller is not None:
                seat_map.remove_seat(answer.player)
        return seat_map

    def _discard_obsolete_images(self, thumbnail: ImageArray) -> None:
        """Discard those from before the camera was moved or flipped, or areas were marked."""
        config, previous = self._analyzer.config, self._config
        if (config.mirrored, config.players) != (previous.mirrored, previous.players):
            self._images.clear()
        self._config = config
        # A large occluder can pass for camera motion, so the images are compared too.
        self._images = {
            image_id: image
            for image_id, image in self._images.items()
            if image.thumbnail.shape == thumbnail.shape
            and (
                image.timestamp >= self._analyzer.camera_motion_time
                or is_same_view(image.thumbnail, thumbnail)
            )
        }

    def _list_answers(self, table: Table) -> list[_Answer]:
        """Return an answer for each image that the table corrected or ruled on."""
        if not self._images:
            return []
        first_version = min(image.table_version for image in self._images.values())
        latest: dict[int, _Answer] = {}
        confirmed_ids: set[int | None] = set()
        image_ids_by_caller: dict[str | None, int | None] = {}
        for entry in self._games.tables.list_events_after(table, first_version):
            event = entry.event
            if entry.is_undone or entry.is_duplicate:
                continue
            if event.type is EventType.SHOW and event.submission_id:
                stored = self._games.submissions.get(event.submission_id)
                image_ids_by_caller[event.player] = image_id = stored.image_id
                if image_id in latest:
                    # A correction need not name its player.
                    latest[image_id] = replace(latest[image_id], corrected=stored.submission)
                    confirmed_ids.add(image_id)
                elif event.player and image_id in self._images:
                    latest[image_id] = _Answer(event.player, stored.submission, stored.submission)
                elif event.player is None:
                    # A photo or a typed grid has replaced the reading of the only open call.
                    image_ids_by_caller.clear()
            elif event.type in (EventType.WIN, EventType.ROTTEN):
                confirmed_ids.add(image_ids_by_caller.get(event.player))
            elif event.type is EventType.BANANAS:
                image_ids_by_caller[event.player] = None
        return [answer for image_id, answer in latest.items() if image_id in confirmed_ids]


def _make_thumbnail(image: ImageArray) -> ImageArray:
    return cv2.cvtColor(resize_to_long_side(image, THUMBNAIL_LONG_SIDE_PX), cv2.COLOR_RGB2GRAY)
