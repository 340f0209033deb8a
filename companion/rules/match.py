"""The immutable state of a match: a sequence of hands that ends when there is a champion."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from companion.errors import ConflictError, InvalidInputError
from companion.rules.events import Event, EventType
from companion.rules.hand import EVENT_HANDLERS, Hand
from companion.rules.player_names import compute_name_key, validate_player_name
from companion.rules.settings import MatchSettings

_DUPLICATE_NAME_MESSAGE = "Two players have the same name."


@dataclass(frozen=True)
class Match:
    settings: MatchSettings
    players: tuple[str, ...]
    wins: Mapping[str, int] = field(default_factory=dict)
    """The number of hands won, by player. It includes players who left, as they may rejoin."""
    champion: str | None = None
    hand_count: int = 0
    """The number of hands dealt at this table. A rematch does not reset it."""
    hand: Hand | None = None
    """The most recent hand, which may be over."""

    @classmethod
    def create(cls, settings: MatchSettings, players: Iterable[str]) -> Match:
        """Return a new match. Raise InvalidInputError if `players` does not fit `settings`."""
        match = cls(settings, ())._with_players(tuple(players))
        for player in match.players:
            validate_player_name(player)
        if len(set(map(compute_name_key, match.players))) < len(match.players):
            raise InvalidInputError(_DUPLICATE_NAME_MESSAGE)
        if unknown_players := set(settings.handicaps) - set(match.players):
            raise InvalidInputError(f"{min(unknown_players)} has a handicap but is not playing.")
        return match

    @property
    def deal_sizes(self) -> dict[str, int]:
        """The number of tiles that each player starts a hand with, including any handicap."""
        settings = self.settings
        deal_size = settings.game.get_deal_size(len(self.players), settings.edition)
        return {player: deal_size + settings.handicaps.get(player, 0) for player in self.players}

    @property
    def win_counts(self) -> dict[str, int]:
        """The number of hands won by each current player."""
        return {player: self.wins.get(player, 0) for player in self.players}

    @property
    def has_active_hand(self) -> bool:
        return self.hand is not None and not self.hand.is_over

    def get_active_hand(self) -> Hand:
        """Return the hand in progress. Raise ConflictError if there is none."""
        if self.hand is None or self.hand.is_over:
            raise ConflictError("No hand is being played.")
        return self.hand

    def map_players(self, names: Mapping[str, str]) -> Match:
        """Return a copy with no `hand`, in which each key of `names` is replaced by its value."""

        def map_keys(counts: Mapping[str, int]) -> dict[str, int]:
            return {names.get(player, player): count for player, count in counts.items()}

        return Match(
            replace(self.settings, handicaps=map_keys(self.settings.handicaps)),
            tuple(names.get(player, player) for player in self.players),
            map_keys(self.wins),
            self.champion and names.get(self.champion, self.champion),
            self.hand_count,
        )

    def is_duplicate(self, event: Event) -> bool:
        """Return whether `event` repeats a call or peel that is already recorded."""
        return self.has_active_hand and self.get_active_hand().merge_duplicate(event) is not None

    def apply_event(self, event: Event) -> Match:
        """Return the state after `event`. Raise InvalidInputError if the rules do not allow it.

        UNDO is rejected: the event log implements it by replaying without the undone event.
        RENAME changes nothing here: the log is replayed under each player's latest name.
        """
        if event.type is not EventType.JOIN and event.player not in (None, *self.players):
            raise ConflictError(f"{event.player} is not playing at this table.")
        if event.type is EventType.RENAME:
            return self
        if event.type in EVENT_HANDLERS:
            return self._with_hand(self.get_active_hand().apply_event(event))
        if event.word and event.type in (EventType.ALLOW, EventType.BAN):
            return self._with_house_word(event.word, is_allowed=event.type is EventType.ALLOW)
        if self.has_active_hand:
            raise ConflictError("A hand is being played: finish it first.")
        match event.type:
            case EventType.SPLIT:
                return self._start_hand(event.timestamp)
            case EventType.JOIN if event.player:
                return self._with_players((*self.players, event.player))
            case EventType.LEAVE:
                return self._with_players(
                    tuple(player for player in self.players if player != event.player)
                )
            case EventType.REMATCH:
                return replace(self, wins={}, champion=None, hand=None)
        raise ConflictError(f"{event.type} is not a move.")

    def _start_hand(self, timestamp: float) -> Match:
        if self.champion:
            raise ConflictError(f"{self.champion} has won the match: start a rematch.")
        game, tile_count, deal_sizes = self.settings.game, self.settings.tile_count, self.deal_sizes
        # The first turn advances by one seat with each hand.
        first_player = self.players[self.hand_count % len(self.players)]
        hand = Hand(
            game,
            tile_count,
            started_at=timestamp,
            bunch_count=tile_count - sum(deal_sizes.values()),
            held_counts=deal_sizes,
            current_player=first_player if game.takes_turns else None,
        )
        return replace(self, hand_count=self.hand_count + 1, hand=hand)

    def _with_hand(self, hand: Hand) -> Match:
        """Return a copy with `hand`. If it has a winner, also update `wins` and `champion`."""
        if hand.winning_ruling is None:
            return replace(self, hand=hand)
        winner = hand.winning_ruling.player
        match = replace(self, hand=hand, wins={**self.wins, winner: self.wins.get(winner, 0) + 1})
        return replace(match, champion=match._find_champion())

    def _find_champion(self) -> str | None:
        """Return the leader if they have `wins_needed` or cannot be tied within `best_of` hands.

        In `best_of`, a player who left is still a rival, but cannot be the champion.
        """
        win_counts = self.win_counts
        leader = max(win_counts, key=win_counts.__getitem__)
        if self.settings.best_of:
            remaining_hand_count = max(0, self.settings.best_of - sum(self.wins.values()))
            runner_up_wins = max(
                (count for player, count in self.wins.items() if player != leader), default=0
            )
            return leader if win_counts[leader] > runner_up_wins + remaining_hand_count else None
        wins_needed = self.settings.wins_needed
        return leader if wins_needed and win_counts[leader] >= wins_needed else None

    def _with_house_word(self, word: str, *, is_allowed: bool) -> Match:
        words = {self.settings.edition.normalize_spelling(word)}
        allowed, banned = self.settings.allowed - words, self.settings.banned - words
        allowed, banned = (allowed | words, banned) if is_allowed else (allowed, banned | words)
        return replace(self, settings=replace(self.settings, allowed=allowed, banned=banned))

    def _with_players(self, players: tuple[str, ...]) -> Match:
        game = self.settings.game.with_options(player_count=len(players))
        match = replace(self, players=players, settings=replace(self.settings, game=game))
        deal_sizes = match.deal_sizes
        if len(set(players)) < len(players):
            raise InvalidInputError(_DUPLICATE_NAME_MESSAGE)
        if min(deal_sizes.values()) < 1:
            raise InvalidInputError("Every player must start with at least one tile.")
        if (dealt_count := sum(deal_sizes.values())) > self.settings.tile_count:
            raise InvalidInputError(
                f"That deal takes {dealt_count} tiles, and the set has {self.settings.tile_count}."
            )
        return match
