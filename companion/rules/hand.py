"""The immutable state of one hand, from the split to the ruling that ends it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from companion.errors import ConflictError
from companion.rules.events import Event, EventType
from companion.rules.game import Game, Shape
from companion.rules.text import format_count, format_list

DUMP_DRAW_COUNT = 3
"""The number of tiles that a player draws in exchange for one dumped tile."""
DUPLICATE_PEEL_WINDOW_SECONDS = 1.5
"""Peel reports from different devices that are at most this far apart describe one peel."""
MAX_UNEXPLAINED_TILES = 6
"""The tolerance for an estimated tile count, equal to the effect of three unattributed dumps."""


class RulingKind(StrEnum):
    WIN = "win"
    ROTTEN = "rotten"
    LAST_STANDING = "last_standing"
    AWARD = "award"
    # The remaining kinds occur only in the history, and never in `Hand.rulings`.
    RESUME = "resume"
    UNRULED = "unruled"
    """The call was still open when the hand ended."""
    ABANDON = "abandon"

    @property
    def is_win(self) -> bool:
        return self in (RulingKind.WIN, RulingKind.LAST_STANDING, RulingKind.AWARD)


@dataclass(frozen=True)
class Call:
    """A call of "bananas" that has no ruling yet."""

    player: str
    seconds: float
    """The time elapsed since the split."""
    submission_id: int | None = None
    tile_count: int | None = None
    """The number of the caller's tiles in the submitted reading."""


@dataclass(frozen=True)
class Ruling:
    kind: RulingKind
    player: str
    seconds: float
    """The time elapsed between the split and the call or award."""
    submission_id: int | None = None


@dataclass(frozen=True)
class Peel:
    timestamp: float
    devices: frozenset[str]
    """The IDs of the devices that reported this peel."""


@dataclass(frozen=True)
class Hand:
    game: Game
    tile_count: int
    """The size of the whole tile set."""
    started_at: float
    bunch_count: int
    held_counts: Mapping[str, int]
    """The tile count of each player who is not eliminated, in seating order."""
    current_player: str | None = None
    """The player whose turn it is, in a game with turns."""
    peels: tuple[Peel, ...] = ()
    """Only the peels that were reported with a device ID."""
    calls: tuple[Call, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    is_over: bool = False
    is_counted: bool = False
    """Whether a peel or a bunch count has been reported. Reporting them is optional."""
    has_inferred_peels: bool = False
    """Whether the counts include peels that were inferred, and so are estimates."""

    @property
    def has_unreported_peels(self) -> bool:
        """Whether the game has peels, and the players are not counting them."""
        return self.game.has_peels and not self.is_counted

    @property
    def eliminated_players(self) -> list[str]:
        return [ruling.player for ruling in self.rulings if ruling.kind is RulingKind.ROTTEN]

    @property
    def winning_ruling(self) -> Ruling | None:
        return next((ruling for ruling in self.rulings if ruling.kind.is_win), None)

    @property
    def untracked_count(self) -> int:
        """The number of tiles that have left the bunch but are not attributed to a player."""
        return self.tile_count - self.bunch_count - sum(self.held_counts.values())

    @property
    def remaining_peel_count(self) -> int:
        if not self.game.has_peels or not self.held_counts:
            return 0
        return self.bunch_count // len(self.held_counts)

    @property
    def can_dump(self) -> bool:
        return self.game.has_dumps and self.bunch_count >= DUMP_DRAW_COUNT

    def compute_elapsed_seconds(self, event: Event) -> float:
        return max(0.0, event.timestamp - self.started_at)

    def get_call(self, player: str | None) -> Call:
        """Return the open call by `player`, or the only open call if `player` is None."""
        calls = [call for call in self.calls if player in (None, call.player)]
        if not calls:
            raise ConflictError(f"{player or 'Nobody'} has {'no' if player else 'an'} open call.")
        if len(calls) > 1:
            callers = format_list([call.player for call in calls])
            raise ConflictError(f"{callers} called at once: name the player.")
        return calls[0]

    def count_returned_tiles(self, call: Call) -> int:
        """Return the number of tiles that go back to the bunch if `call` is ruled rotten."""
        # The worm is shared, and pairs use only some of a player's tiles, so neither is counted.
        if self.game.shape is not Shape.CROSSWORD:
            return 0
        return self.held_counts[call.player] if call.tile_count is None else call.tile_count

    def get_exact_held_count(self, player: str) -> int | None:
        """Return how many tiles `player`'s grid must have, if every draw was counted."""
        is_exact = not (
            self.untracked_count or self.remaining_peel_count or self.has_inferred_peels
        )
        return self.held_counts[player] if is_exact and self.game.shape is Shape.CROSSWORD else None

    def estimate_final_count(self, player: str) -> int:
        """Return how many tiles `player` holds after the last peel, ignoring unreported dumps."""
        undrawn_count = self.bunch_count + self.untracked_count if self.game.has_peels else 0
        return self.held_counts[player] + undrawn_count // len(self.held_counts)

    def infer_peels(self, player: str, tile_count: int | None) -> Hand:
        """Return the state after the unreported peels that `player`'s `tile_count` tiles imply."""
        if tile_count is None or not self.remaining_peel_count:
            return self
        expected_count = self.estimate_final_count(player) - self.remaining_peel_count
        peel_count = tile_count - expected_count
        if 2 * peel_count >= self.remaining_peel_count:
            # A legal call follows the last peel. Unreported dumps explain the difference.
            peel_count = self.remaining_peel_count
        elif peel_count <= 0 or self.is_counted:
            return self
        return replace(_draw_peels(self, peel_count), has_inferred_peels=True)

    def describe_count_mismatch(self, call: Call) -> str | None:
        """Return a warning if `call.tile_count` is not the caller's expected count, or None."""
        if call.tile_count is None or self.game.shape is not Shape.CROSSWORD:
            return None
        if self.has_unreported_peels:
            # Any number of peels and dumps may have taken place, so only a lower bound is known.
            tolerance = MAX_UNEXPLAINED_TILES if self.has_inferred_peels else 0
            if call.tile_count >= self.held_counts[call.player] - tolerance:
                return None
        expected_count = self.estimate_final_count(call.player)
        is_exact = self.get_exact_held_count(call.player) is not None
        if abs(call.tile_count - expected_count) <= (0 if is_exact else MAX_UNEXPLAINED_TILES):
            return None
        return (
            f"The grid has {format_count(call.tile_count, 'tile')}, but by the count {call.player} "
            f"should hold {'' if is_exact else 'about '}{expected_count}."
        )

    def merge_duplicate(self, event: Event) -> Hand | None:
        """Return the state after `event` if it repeats a recorded call or peel, otherwise None."""
        if event.type is EventType.BANANAS and any(
            call.player == event.player for call in self.calls
        ):
            return self
        if event.type is EventType.PEEL and event.device:
            for index, peel in enumerate(self.peels):
                if (
                    event.device not in peel.devices
                    and abs(event.timestamp - peel.timestamp) <= DUPLICATE_PEEL_WINDOW_SECONDS
                ):
                    merged_peel = Peel(peel.timestamp, peel.devices | {event.device})
                    peels = (*self.peels[:index], merged_peel, *self.peels[index + 1 :])
                    return replace(self, peels=peels)
        return None

    def apply_event(self, event: Event) -> Hand:
        """Return the state after `event`. Raise ConflictError if the rules do not allow it."""
        if event.player in self.eliminated_players:
            raise ConflictError(f"{event.player} is out of this hand.")
        return self.merge_duplicate(event) or EVENT_HANDLERS[event.type](self, event)


def _apply_peel(hand: Hand, event: Event) -> Hand:
    _require_action_allowed(hand, hand.game.has_peels, "peels")
    if not hand.remaining_peel_count:
        raise ConflictError(
            f"The bunch has {format_count(hand.bunch_count, 'tile')}, too few for a peel."
        )
    new_peels = [Peel(event.timestamp, frozenset([event.device]))] if event.device else []
    return replace(_draw_peels(hand, 1), peels=(*hand.peels, *new_peels), is_counted=True)


def _apply_dump(hand: Hand, event: Event) -> Hand:
    _require_action_allowed(hand, hand.game.has_dumps, "dumps")
    if not hand.can_dump:
        raise ConflictError(
            f"The bunch has {format_count(hand.bunch_count, 'tile')}, too few for a dump."
        )
    return _draw_tiles(hand, event.player, DUMP_DRAW_COUNT - 1)


def _apply_set_bunch(hand: Hand, event: Event) -> Hand:
    assert event.tile_count is not None
    _validate_tile_count(hand, event.tile_count)
    hand = replace(hand, bunch_count=event.tile_count, is_counted=True)
    if not (event.infers_peels and hand.game.has_peels):
        return hand
    # It is negative if a peel was counted twice: by the camera, and then by a late tap.
    peel_count = hand.untracked_count // len(hand.held_counts)
    if not peel_count:
        return hand
    return replace(
        _draw_peels(hand, peel_count), bunch_count=event.tile_count, has_inferred_peels=True
    )


def _apply_turn(hand: Hand, event: Event) -> Hand:
    _require_action_allowed(hand, hand.game.takes_turns, "turns")
    if event.player not in (None, hand.current_player):
        raise ConflictError(f"It is {hand.current_player}'s turn.")
    draw_count = min(hand.game.draw_count, hand.bunch_count) if event.type is EventType.DRAW else 0
    return _advance_turn(_draw_tiles(hand, hand.current_player, draw_count))


def _apply_bananas(hand: Hand, event: Event) -> Hand:
    assert event.player is not None
    call = Call(event.player, hand.compute_elapsed_seconds(event))
    return replace(hand, calls=(*hand.calls, call))


def _apply_show(hand: Hand, event: Event) -> Hand:
    old_call = hand.get_call(event.player)
    new_call = replace(old_call, submission_id=event.submission_id, tile_count=event.tile_count)
    return replace(hand, calls=tuple(new_call if call is old_call else call for call in hand.calls))


def _apply_win(hand: Hand, event: Event) -> Hand:
    call = hand.get_call(event.player)
    if event.infers_peels:
        hand = hand.infer_peels(call.player, call.tile_count)
    return _end_hand(hand, Ruling(RulingKind.WIN, call.player, call.seconds, call.submission_id))


def _apply_rotten(hand: Hand, event: Event) -> Hand:
    call = hand.get_call(event.player)
    if event.tile_count is None:
        returned_count = hand.count_returned_tiles(call)
    else:
        _validate_tile_count(hand, event.tile_count)
        returned_count = event.tile_count
    if event.infers_peels and (event.tile_count or call.tile_count):
        hand = hand.infer_peels(call.player, returned_count)
    if hand.current_player == call.player:
        hand = _advance_turn(hand)
    ruling = Ruling(RulingKind.ROTTEN, call.player, call.seconds, call.submission_id)
    held_counts = {
        player: count for player, count in hand.held_counts.items() if player != call.player
    }
    hand = replace(
        _remove_call(hand, call),
        bunch_count=min(hand.bunch_count + returned_count, hand.tile_count),
        held_counts=held_counts,
        rulings=(*hand.rulings, ruling),
    )
    if len(held_counts) > 1:
        return hand
    # In a one-player game no player remains, and the hand ends without a winner.
    return _end_hand(
        hand, *(Ruling(RulingKind.LAST_STANDING, player, call.seconds) for player in held_counts)
    )


def _apply_resume(hand: Hand, event: Event) -> Hand:
    if event.player is None and len(hand.calls) > 1:
        return replace(hand, calls=())
    call = hand.get_call(event.player)
    # The grid may be the wrong one, so it does not override the players' own count.
    if event.infers_peels and not hand.is_counted:
        hand = hand.infer_peels(call.player, call.tile_count)
    return _remove_call(hand, call)


def _apply_award(hand: Hand, event: Event) -> Hand:
    assert event.player is not None
    ruling = Ruling(RulingKind.AWARD, event.player, hand.compute_elapsed_seconds(event))
    return _end_hand(hand, ruling)


def _require_action_allowed(hand: Hand, is_supported: bool, action_plural: str) -> None:
    """Raise ConflictError if `is_supported` is false or `hand` has an open call."""
    if not is_supported:
        raise ConflictError(f"{hand.game.title} has no {action_plural}.")
    if hand.calls:
        raise ConflictError(f"Rule on {hand.calls[0].player}'s call first.")


def _validate_tile_count(hand: Hand, tile_count: int) -> None:
    if tile_count > hand.tile_count:
        raise ConflictError(f"The whole set has only {hand.tile_count} tiles.")


def _draw_tiles(hand: Hand, player: str | None, tile_count: int) -> Hand:
    """Move `tile_count` tiles from the bunch to `player`. With None, they become untracked."""
    held_counts = {
        name: count + (tile_count if name == player else 0)
        for name, count in hand.held_counts.items()
    }
    return replace(hand, bunch_count=hand.bunch_count - tile_count, held_counts=held_counts)


def _draw_peels(hand: Hand, peel_count: int) -> Hand:
    return replace(
        hand,
        bunch_count=hand.bunch_count - peel_count * len(hand.held_counts),
        held_counts={player: count + peel_count for player, count in hand.held_counts.items()},
    )


def _advance_turn(hand: Hand) -> Hand:
    players = list(hand.held_counts)
    next_index = (players.index(hand.current_player or "") + 1) % len(players)
    return replace(hand, current_player=players[next_index])


def _remove_call(hand: Hand, call: Call) -> Hand:
    return replace(hand, calls=tuple(other for other in hand.calls if other is not call))


def _end_hand(hand: Hand, *rulings: Ruling) -> Hand:
    return replace(
        hand, is_over=True, calls=(), current_player=None, rulings=(*hand.rulings, *rulings)
    )


EVENT_HANDLERS: Mapping[EventType, Callable[[Hand, Event], Hand]] = {
    EventType.PEEL: _apply_peel,
    EventType.DUMP: _apply_dump,
    EventType.SET_BUNCH: _apply_set_bunch,
    EventType.PLAY: _apply_turn,
    EventType.DRAW: _apply_turn,
    EventType.BANANAS: _apply_bananas,
    EventType.SHOW: _apply_show,
    EventType.WIN: _apply_win,
    EventType.ROTTEN: _apply_rotten,
    EventType.RESUME: _apply_resume,
    EventType.AWARD: _apply_award,
    EventType.ABANDON: lambda hand, _: _end_hand(hand),
}
"""The state transition for each event type that requires an active hand."""
