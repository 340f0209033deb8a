"""The events since a table's latest split, in the order of play, and the match that they give."""

from copy import replace
from dataclasses import dataclass
from functools import reduce

from companion.rules.events import BUNCH_DRAW_TYPES, CALL_RULING_TYPES, Event, EventType
from companion.rules.match import Match


@dataclass(frozen=True)
class LoggedEvent:
    sequence_number: int
    event: Event
    is_duplicate: bool = False
    """Whether it repeats a call or peel that was already recorded."""
    is_undone: bool = False


@dataclass(frozen=True)
class Timeline:
    checkpoint: Match
    """The match before `entries`."""
    match: Match
    """The match after `entries`."""
    entries: tuple[LoggedEvent, ...] = ()
    """The events that are not undone. Only a delayed peel or dump is out of sequence."""

    @property
    def undoable_entry(self) -> LoggedEvent | None:
        """The entry that an undo would revert."""
        originals = (entry for entry in self.entries if not entry.is_duplicate)
        return max(originals, key=lambda entry: entry.sequence_number, default=None)

    @property
    def hand_id(self) -> int | None:
        """The sequence number of the split. Unlike the hand's number, an undo does not free it."""
        splits = (entry for entry in self.entries if entry.event.type is EventType.SPLIT)
        return next((entry.sequence_number for entry in splits), None)

    def get_call_id(self, player: str) -> int:
        """Return the sequence number of the event that opened the latest call of `player`."""
        return max(
            entry.sequence_number
            for entry in self.entries
            if entry.event.type is EventType.BANANAS
            and entry.event.player == player
            and not entry.is_duplicate
        )

    def resolve_caller(self, event: Event) -> Event:
        """Return `event`. If it is a ruling on the only open call, its `player` is the caller."""
        calls = self.match.hand.calls if self.match.hand else ()
        if event.type in CALL_RULING_TYPES and event.player is None and len(calls) == 1:
            return replace(event, player=calls[0].player)
        return event

    def add_event(self, sequence_number: int, event: Event) -> Timeline:
        """Return the timeline with `event`. Raise InvalidInputError if the rules forbid it."""
        event = self.resolve_caller(event)
        entry = LoggedEvent(sequence_number, event, self.match.is_duplicate(event))
        if event.type is EventType.SPLIT:
            return Timeline(self.match, self.match.apply_event(event), (entry,))
        index = self._find_insertion_index(entry)
        entries = (*self.entries[:index], entry, *self.entries[index:])
        if index == len(self.entries):
            match = self.match.apply_event(event)
        else:
            match = reduce(Match.apply_event, (item.event for item in entries), self.checkpoint)
        return Timeline(self.checkpoint, match, entries)

    def _find_insertion_index(self, entry: LoggedEvent) -> int:
        """Order a peel or dump before the later events that its sender had not seen."""
        event = entry.event
        if event.type in BUNCH_DRAW_TYPES and event.seen_version and not entry.is_duplicate:
            for index, other in enumerate(self.entries):
                is_unseen = other.sequence_number > event.seen_version
                if is_unseen and other.event.timestamp > event.timestamp:
                    return index
        return len(self.entries)
