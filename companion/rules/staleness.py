"""Decides whether an event still means what it meant in the state that its sender saw."""

from collections.abc import Sequence

from companion.rules.events import BUNCH_DRAW_TYPES, RULING_TYPES, Event, EventType
from companion.rules.hand import DUPLICATE_PEEL_WINDOW_SECONDS
from companion.rules.timeline import LoggedEvent, Timeline

_BUNCH_CHANGE_TYPES = BUNCH_DRAW_TYPES | {EventType.SET_BUNCH, EventType.DRAW, EventType.ROTTEN}


def is_stale(
    event: Event, seen: Timeline, current: Timeline, unseen_entries: Sequence[LoggedEvent]
) -> bool:
    """Return whether `event`, sent in the state `seen`, must not be applied to `current`.

    `unseen_entries` is the log between the two states, including the events that were undone.
    """
    return _select_context(event, seen) != _select_context(event, current) or any(
        _is_superseded(event, entry) for entry in unseen_entries
    )


def _select_context(event: Event, timeline: Timeline) -> object:
    """Return the part of `timeline` that the meaning of `event` depends on."""
    match, hand = timeline.match, timeline.match.hand
    hand_state = timeline.hand_id, match.has_active_hand
    rulings = hand.rulings if hand else None
    calls = {
        call.player: (timeline.get_call_id(call.player), call.submission_id)
        for call in (hand.calls if hand else ())
    }
    match event.type:
        case EventType.UNDO:
            entry = timeline.undoable_entry
            return entry and entry.sequence_number
        case EventType.WIN | EventType.ROTTEN | EventType.RESUME | EventType.SHOW:
            return calls.get(event.player) if event.player else calls
        case EventType.AWARD | EventType.ABANDON | EventType.SPLIT | EventType.REMATCH:
            return hand_state, calls, rulings
        case EventType.PLAY | EventType.DRAW:
            turn_types = EventType.PLAY, EventType.DRAW, EventType.ROTTEN
            return hand_state, [item for item in timeline.entries if item.event.type in turn_types]
        case EventType.ALLOW | EventType.BAN:
            word = match.settings.edition.normalize_spelling(event.word or "")
            return word in match.settings.allowed, word in match.settings.banned
        case EventType.RENAME:
            return None
        case _:
            return hand_state


def _is_superseded(event: Event, unseen: LoggedEvent) -> bool:
    """Return whether the `unseen` entry has already settled what `event` reports."""
    other = unseen.event
    if other.type is EventType.RESTORE:
        return True
    match event.type:
        case EventType.BANANAS if unseen.is_undone:
            return other.type is EventType.BANANAS and other.player == event.player
        case EventType.BANANAS:
            return other.type in RULING_TYPES
        case EventType.SET_BUNCH if not (unseen.is_undone or unseen.is_duplicate):
            return other.type in _BUNCH_CHANGE_TYPES and other.timestamp > event.timestamp
        case EventType.PEEL if unseen.is_undone:
            return (
                other.type is EventType.PEEL
                and None not in (event.device, other.device)
                and event.device != other.device
                and abs(event.timestamp - other.timestamp) <= DUPLICATE_PEEL_WINDOW_SECONDS
            )
    return False
