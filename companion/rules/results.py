"""The history records that an event produces. The field names of Result are database keys."""

from copy import replace
from dataclasses import dataclass

from companion.rules.events import Event, EventType
from companion.rules.hand import Hand, Ruling, RulingKind
from companion.rules.match import Match
from companion.rules.verdict import Verdict


@dataclass(frozen=True)
class Result:
    """The history record of one ruling."""

    at: float
    """The Unix timestamp of the ruling."""
    game: str
    hand: int
    """The one-based number of the hand at its table."""
    player: str | None
    """None for an abandoned hand."""
    ruling: RulingKind
    seconds: float
    """The time elapsed between the split and the call or award."""
    champion: bool
    """Whether this ruling won the match for `player`."""
    grid: tuple[str, ...] = ()
    """The rows of the judged grids, in text form."""
    good_words: tuple[str, ...] = ()
    bad_words: tuple[str, ...] = ()
    doubted_words: tuple[str, ...] = ()
    """The rejected words that may have been misread. They are not in `bad_words`."""
    held_count: int | None = None
    """The number of tiles that the caller held, if it was known. The verdict depends on it."""

    def with_verdict(self, verdict: Verdict) -> Result:
        """Return a copy with the grids and words of `verdict`."""
        judged_grids = [verdict.reading.grids[index].grid for index in verdict.judged_indices]
        rejected_words = [word for word in verdict.words if word.is_valid is False]
        return replace(
            self,
            grid=tuple(row for grid in judged_grids for row in grid.to_rows()),
            good_words=tuple(word.text for word in verdict.words if word.is_valid),
            bad_words=tuple(word.text for word in rejected_words if not word.doubts),
            doubted_words=tuple(word.text for word in rejected_words if word.doubts),
        )


def list_results(event: Event, before: Hand, match: Match) -> list[tuple[Result, int | None]]:
    """Return each result of `event` with its submission ID, given `match` after the event.

    If `event` ends the hand `before`, the last result is the one that says how.
    """
    assert match.hand is not None
    rulings = match.hand.rulings[len(before.rulings) :]
    kept_ids = {item.submission_id for item in match.hand.calls} | {
        ruling.submission_id for ruling in rulings
    }
    # A call that closes with neither a win nor a rotten banana is recorded for its grid.
    closed_kind = RulingKind.RESUME if event.type is EventType.RESUME else RulingKind.UNRULED
    closed_calls = [
        Ruling(closed_kind, call.player, call.seconds, call.submission_id)
        for call in before.calls
        if call.submission_id and call.submission_id not in kept_ids
    ]

    def create_result(kind: RulingKind, player: str | None, seconds: float) -> Result:
        is_champion = kind.is_win and player == match.champion
        game_name = match.settings.game.name
        return Result(
            event.timestamp, game_name, match.hand_count, player, kind, seconds, is_champion
        )

    results = [
        (create_result(ruling.kind, ruling.player, ruling.seconds), ruling.submission_id)
        for ruling in (*closed_calls, *rulings)
    ]
    if event.type is EventType.ABANDON:
        seconds = before.compute_elapsed_seconds(event)
        results.append((create_result(RulingKind.ABANDON, None, seconds), None))
    return results
