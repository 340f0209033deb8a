"""Factories that build matches and events from a short text notation."""

from companion.rules.events import Event, EventType
from companion.rules.game import GAMES
from companion.rules.match import Match
from companion.rules.settings import MatchSettings


def create_match(players="ABC", game="bananagrams", **settings):
    """Return a new match of `game`, in which each character of `players` is a player's name."""
    return Match.create(MatchSettings(GAMES[game], **settings), players)


def parse_event(text, **event_fields):
    """Return the event for `text`, such as "peel", "bananas A" or "set_bunch 9"."""
    event_type, *arguments = text.split()
    for argument in arguments:
        if argument.isdigit():
            event_fields["tile_count"] = int(argument)
        else:
            event_fields["player"] = argument
    return Event(EventType(event_type), **{"timestamp": 0.0} | event_fields)


def apply_events(match, events):
    """Return `match` after the comma-separated `events`, each in the notation of parse_event."""
    for text in events.split(","):
        match = match.apply_event(parse_event(text))
    return match
