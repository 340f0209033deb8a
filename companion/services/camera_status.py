"""The camera status that a table's clients receive. It is never stored."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from companion.services.event_bus import EventBus


@dataclass(frozen=True)
class BunchStatus:
    tile_count: int
    is_exact: bool
    message: str
    is_following: bool
    reason: str | None = None
    """Why the camera changed the count, until a tap changes it."""


@dataclass(frozen=True)
class CameraStatus:
    camera_name: str
    is_phone: bool
    fault_message: str | None
    is_practice: bool
    pending_players: tuple[str, ...]
    """The players whose calls await a reading."""
    call_times: Mapping[str, float]
    """For each open call that the worker has seen, its seconds since the split, by player."""
    wait_message: str
    bunch: BunchStatus | None


@dataclass(frozen=True)
class CameraStatusUpdate:
    status: CameraStatus | None = None
    """None while the camera is off."""
    timestamp: float = 0


class CameraStatusPublisher:
    def __init__(self, event_bus: EventBus) -> None:
        self._event_bus = event_bus
        self._updates: dict[str, CameraStatusUpdate] = {}

    def get_latest_update(self, table_id: str) -> CameraStatusUpdate:
        return self._updates.get(table_id, CameraStatusUpdate())

    def publish_status(self, table_id: str, status: CameraStatus | None) -> None:
        """Store `status` and notify the subscribers of `table_id`, if it has changed."""
        if status != self.get_latest_update(table_id).status:
            self._updates[table_id] = CameraStatusUpdate(status, time.time())
            self._event_bus.publish(table_id)
