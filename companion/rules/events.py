"""Events: the actions at a table. The state of a match is computed by replaying them in order."""

import time
from enum import StrEnum

import msgspec

from companion.errors import InvalidInputError


class EventType(StrEnum):
    SPLIT = "split"
    PEEL = "peel"
    DUMP = "dump"
    SET_BUNCH = "set_bunch"
    PLAY = "play"
    DRAW = "draw"
    BANANAS = "bananas"
    SHOW = "show"
    WIN = "win"
    ROTTEN = "rotten"
    RESUME = "resume"
    AWARD = "award"
    ABANDON = "abandon"
    ALLOW = "allow"
    BAN = "ban"
    JOIN = "join"
    LEAVE = "leave"
    REMATCH = "rematch"
    RENAME = "rename"
    UNDO = "undo"
    RESTORE = "restore"
    """Marks the point at which the log was replaced by a backup."""


CALL_RULING_TYPES = frozenset({EventType.WIN, EventType.ROTTEN, EventType.RESUME})
RULING_TYPES = CALL_RULING_TYPES | {EventType.AWARD, EventType.ABANDON}
BUNCH_DRAW_TYPES = frozenset({EventType.PEEL, EventType.DUMP})
_PLAYER_EVENT_TYPES = frozenset(
    {EventType.BANANAS, EventType.AWARD, EventType.JOIN, EventType.LEAVE, EventType.RENAME}
)


class Event(msgspec.Struct, frozen=True, omit_defaults=True):
    """One action. The encoded field names are part of the database format."""

    type: EventType
    timestamp: float = msgspec.field(default_factory=time.time, name="at")
    id: str | None = None
    """An idempotency key that the client chooses, so that a retry is applied once."""
    device: str | None = None
    """The ID of the client, used to merge reports of one peel from several clients."""
    hand_number: int | None = msgspec.field(default=None, name="hand")
    """The hand count known to the client, so that a delayed event cannot affect a later hand."""
    player: str | None = None
    tile_count: int | None = msgspec.field(default=None, name="tiles")
    word: str | None = None
    submission_id: int | None = msgspec.field(default=None, name="exhibit")
    """For SHOW, the ID of the stored SubmittedReading."""
    seen_version: int | None = msgspec.field(default=None, name="version")
    """The table's version known to the client. With None, the event is never stale."""
    name: str | None = None
    """For RENAME, the new name of `player`."""
    previous_name: str | None = None
    previous_player_id: int | None = None
    """For RENAME, the seat's name and player before the event, which an undo restores."""
    infers_peels: bool = False
    """Whether unreported peels are inferred: from the caller's grid, or from the camera's count.

    A format 1 log lacks it, and its later peels are legal only without that inference.
    """


def validate_event(event: Event) -> None:
    """Raise InvalidInputError if `event` lacks the field that its type requires."""
    match event:
        case Event(type=EventType.SET_BUNCH, tile_count=None):
            missing_field = "tiles"
        case Event(type=EventType.RENAME, name=None):
            missing_field = "name"
        case Event(player=None) if event.type in _PLAYER_EVENT_TYPES:
            missing_field = "player"
        case Event(type=EventType.ALLOW | EventType.BAN, word=None):
            missing_field = "word"
        case _:
            return
    raise InvalidInputError(f"{event.type} needs the field {missing_field!r}.")
