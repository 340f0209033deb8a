"""Which events the organizer and a table's link may record at a tournament table."""

from collections.abc import Collection

from companion.errors import ConflictError
from companion.rules.events import RULING_TYPES, Event, EventType
from companion.rules.player_names import find_name
from companion.rules.tournament.state import Round

_PLAYER_CHANGE_TYPES = frozenset({EventType.JOIN, EventType.LEAVE, EventType.RENAME})
_WORD_CHANGE_TYPES = frozenset({EventType.ALLOW, EventType.BAN})
FINAL_EVENT_TYPES = RULING_TYPES | _PLAYER_CHANGE_TYPES | _WORD_CHANGE_TYPES
"""If the organizer records one of these, a table's link can undo only later events."""


def validate_event_type(event: Event, seat_names: Collection[str], *, is_organizer: bool) -> None:
    """Raise ConflictError if the sender may never record `event` at a table of `seat_names`."""
    if event.type is EventType.REMATCH:
        raise ConflictError("A tournament table has no rematch. Wait for the next round.")
    if not is_organizer and event.type in _PLAYER_CHANGE_TYPES:
        raise ConflictError("Only the organiser can change the players.")
    if not is_organizer and event.type in _WORD_CHANGE_TYPES:
        raise ConflictError("Only the organiser can change the agreed words.")
    if event.type is EventType.JOIN and not find_name(event.player or "", seat_names):
        raise ConflictError(f"Add {event.player} to the tournament's roster instead.")


def validate_table_is_open(round_: Round, table_number: int) -> None:
    """Raise ConflictError if only the organizer may now change `table_number` in `round_`."""
    if round_.is_finished:
        raise ConflictError(f"Round {round_.number} is finished. Call the organiser to change it.")
    table = round_.get_table(table_number)
    if table.entered_wins is not None:
        raise ConflictError("The organiser has entered this table's result.")
    if table.is_walkover:
        raise ConflictError("Too few players are left at this table. Call the organiser.")
