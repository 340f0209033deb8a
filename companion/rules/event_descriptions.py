"""Describes events to players, for the Undo button and for refusals."""

from collections.abc import Sequence

from companion.rules.events import Event, EventType
from companion.rules.game import Game, Shape
from companion.rules.text import format_list
from companion.rules.timeline import LoggedEvent

MAX_DESCRIBED_CHANGES = 3
_TEMPLATES = frozendict(
    {
        EventType.SET_BUNCH: "bunch count",
        EventType.PLAY: "turn",
        EventType.BANANAS: "call",
        EventType.SHOW: "reading",
        EventType.ROTTEN: "rotten banana",
        EventType.RESUME: "play-on ruling",
        EventType.AWARD: "win",
        EventType.ABANDON: "hand with no winner",
        EventType.ALLOW: "house word {event.word}",
        EventType.BAN: "ban on {event.word}",
        EventType.JOIN: "joining",
        EventType.LEAVE: "leaving",
        EventType.RENAME: "new name",
        EventType.RESTORE: "restored backup",
    }
)
_SISTER_GAME_TEMPLATES = _TEMPLATES | {EventType.SPLIT: "start", EventType.ROTTEN: "going out"}


def describe_event(event: Event, game: Game) -> str:
    """Return a noun phrase for `event` with no article, such as "peel" or "Bob's win"."""
    templates = _TEMPLATES if game.shape is Shape.CROSSWORD else _SISTER_GAME_TEMPLATES
    noun = templates.get(event.type, event.type).format(event=event)
    return f"{event.player}'s {noun}" if event.player else noun


def describe_stale_event(unseen_entries: Sequence[LoggedEvent], game: Game) -> str:
    """Return the refusal for a stale event, naming the latest of `unseen_entries`."""
    events = [entry.event for entry in unseen_entries if not entry.is_duplicate]
    phrases = []
    for event in events[-MAX_DESCRIBED_CHANGES:]:
        article = "" if event.player else "an " if event.type is EventType.UNDO else "a "
        phrases.append(article + describe_event(event, game))
    if len(events) > MAX_DESCRIBED_CHANGES:
        phrases.insert(0, "earlier taps")
    return f"That tap was not counted: this screen had not yet seen {format_list(phrases)}."
