"""Standings: each player's statistics in each game, aggregated from the results of hands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.rules.hand import RulingKind


class Player(NamedTuple):
    id: int
    name: str


class ResultGroup(NamedTuple):
    """The aggregate of results that agree in the first five fields."""

    game: str
    ruling: RulingKind
    player: Player | None
    participants: frozenset[Player]
    """The players who were dealt in, if the ruling ended the hand. Otherwise it is empty."""
    champion: Player | None
    """The winner of the match, if the ruling ended it."""
    timestamps: Sequence[float]
    """The Unix time of each result."""
    min_seconds: float
    min_word_count: int | None


@dataclass
class Standing:
    """The statistics of one player in one game."""

    game: str
    player: Player
    played_count: int = 0
    win_timestamps: list[float] = field(default_factory=list)
    """The Unix time of each hand won, in no particular order."""
    match_count: int = 0
    """The number of matches won."""
    rotten_count: int = 0
    fastest_seconds: float | None = None
    """The shortest time to a winning call."""
    fewest_words: int | None = None
    longest_word: str = ""
    shared_hand_counts: Counter[Player] = field(default_factory=Counter)
    """For each opponent, the number of hands that both played."""
    wins_against: Counter[Player] = field(default_factory=Counter)
    """For each opponent, how many of those hands `player` won."""

    @property
    def win_count(self) -> int:
        return len(self.win_timestamps)

    @property
    def win_rate(self) -> float | None:
        return self.win_count / self.played_count if self.played_count else None

    def add_group(self, group: ResultGroup) -> None:
        result_count = len(group.timestamps)
        opponents = dict.fromkeys(group.participants - {self.player}, result_count)
        if self.player in group.participants:
            self.played_count += result_count
            self.shared_hand_counts.update(opponents)
        if self.player == group.champion:
            self.match_count += result_count
        if self.player != group.player:
            return
        if group.ruling is RulingKind.ROTTEN:
            self.rotten_count += result_count
        if group.ruling.is_win:
            self.win_timestamps += group.timestamps
            self.wins_against.update(opponents)
        # LAST_STANDING and AWARD have no completed grid, so they set no personal best.
        if group.ruling is RulingKind.WIN:
            self.fastest_seconds = _find_minimum(self.fastest_seconds, group.min_seconds)
            self.fewest_words = _find_minimum(self.fewest_words, group.min_word_count)


def _find_minimum[T: float](*values: T | None) -> T | None:
    return min((value for value in values if value is not None), default=None)


def compute_standings(
    groups: Iterable[ResultGroup], winning_words: Iterable[tuple[str, Player, str]] = ()
) -> list[Standing]:
    """Return the standings by most matches, then most hands, fewest rotten bananas and name.

    `winning_words` holds (game, player, word), oldest first: the first of the longest is kept.
    """
    groups_by_player = defaultdict(list)
    for group in groups:
        for player in filter(None, group.participants | {group.player}):
            groups_by_player[group.game, player].append(group)
    standings = {key: Standing(*key) for key in groups_by_player}
    for key, standing in standings.items():
        for group in groups_by_player[key]:
            standing.add_group(group)
    for game, player, word in winning_words:
        standing = standings[game, player]
        standing.longest_word = max(standing.longest_word, word, key=len)
    return sorted(
        standings.values(),
        key=lambda item: (-item.match_count, -item.win_count, item.rotten_count, item.player.name),
    )
