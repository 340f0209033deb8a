"""The immutable state of a tournament. An entrant is a player on its roster."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from companion.errors import NotFoundError
from companion.rules.hand import RulingKind
from companion.rules.player_names import find_name
from companion.rules.settings import MatchSettings
from companion.rules.standings import Player
from companion.rules.text import truncate_text
from companion.rules.tournament.plan import MIN_TABLE_SIZE, Plan


@dataclass(frozen=True)
class Entrant:
    id: int
    """Increases in the order of entry."""
    player: Player
    handicap: int = 0
    withdrawal_round: int | None = None
    """The number of the round during which the entrant withdrew."""
    skipped_rounds: frozenset[int] = frozenset()
    """The numbers of the rounds that the entrant sits out, or missed before a reinstatement."""

    @property
    def name(self) -> str:
        return self.player.name

    def is_available(self, round_number: int) -> bool:
        has_withdrawn = self.withdrawal_round is not None and self.withdrawal_round <= round_number
        return not has_withdrawn and round_number not in self.skipped_rounds


class EntrantRuling(NamedTuple):
    entrant_id: int
    kind: RulingKind
    seconds: float
    longest_word: str | None
    """The longest valid word of a winning grid that was photographed or typed."""


@dataclass(frozen=True)
class RoundTable:
    """The match at one numbered table in one round."""

    table_id: str
    number: int
    entrant_ids: tuple[int, ...]
    available_ids: tuple[int, ...]
    """Those of `entrant_ids` who have neither withdrawn nor sat out."""
    rulings: Sequence[EntrantRuling] = ()
    champion_id: int | None = None
    """The winner of the match according to its events."""
    entered_wins: Mapping[int, int] | None = None
    """The hands won by entrant ID, as entered by the organizer. It overrides the events."""
    started_at: float | None = None
    """The Unix time of the first split."""
    is_closed: bool = False
    """Whether the organizer has ended the round or seated the next one."""

    @property
    def has_started(self) -> bool:
        return self.started_at is not None or self.entered_wins is not None

    @property
    def is_walkover(self) -> bool:
        return len(self.available_ids) < MIN_TABLE_SIZE

    @property
    def is_finished(self) -> bool:
        has_result = self.champion_id is not None or self.entered_wins is not None
        return has_result or self.is_closed or self.is_walkover

    @cached_property
    def recorded_wins(self) -> Counter[int]:
        return Counter(ruling.entrant_id for ruling in self.rulings if ruling.kind.is_win)

    @cached_property
    def wins(self) -> Counter[int]:
        return self.recorded_wins if self.entered_wins is None else Counter(self.entered_wins)

    @cached_property
    def winner_id(self) -> int | None:
        """The champion, or else the sole leader of a finished table. None for a tie."""
        if self.entered_wins is None and self.champion_id is not None:
            return self.champion_id
        candidate_ids = self.available_ids if self.entered_wins is None else self.entrant_ids
        max_wins = max((self.wins[entrant_id] for entrant_id in candidate_ids), default=0)
        leaders = [entrant_id for entrant_id in candidate_ids if self.wins[entrant_id] == max_wins]
        return leaders[0] if self.is_finished and len(leaders) == 1 else None

    def list_upheld_calls(self) -> list[EntrantRuling]:
        """Return the winning calls, except those of entrants whose wins `entered_wins` reduces."""
        return [
            ruling
            for ruling in self.rulings
            if ruling.kind is RulingKind.WIN
            and self.wins[ruling.entrant_id] >= self.recorded_wins[ruling.entrant_id]
        ]


@dataclass(frozen=True)
class Round:
    number: int
    tables: tuple[RoundTable, ...]
    closed_at: float | None = None

    @property
    def has_started(self) -> bool:
        return any(table.has_started for table in self.tables)

    @property
    def is_finished(self) -> bool:
        return all(table.is_finished for table in self.tables)

    @property
    def started_at(self) -> float | None:
        """The Unix time of the first split at any table, which starts the round clock."""
        timestamps = (table.started_at for table in self.tables if table.started_at is not None)
        return min(timestamps, default=None)

    @cached_property
    def tables_by_entrant(self) -> dict[int, RoundTable]:
        return {entrant_id: table for table in self.tables for entrant_id in table.entrant_ids}

    def get_table(self, number: int) -> RoundTable:
        for table in self.tables:
            if table.number == number:
                return table
        raise NotFoundError(f"Round {self.number} has no table {number}.")


@dataclass(frozen=True)
class Tournament:
    id: str
    name: str
    plan: Plan
    settings: MatchSettings
    """The settings of every table. Handicaps are on the entrants."""
    entrants: Mapping[int, Entrant]
    """By ID, in the order of entry."""
    rounds: tuple[Round, ...]

    @property
    def current_round(self) -> Round:
        return self.rounds[-1]

    def get_round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            raise NotFoundError(f"Round {number} has not been seated.")
        return self.rounds[number - 1]

    def get_entrant(self, name: str) -> Entrant:
        entrants = {entrant.name: entrant for entrant in self.entrants.values()}
        if (exact_name := find_name(name, entrants)) is None:
            raise NotFoundError(f"{truncate_text(name)} is not on the roster.")
        return entrants[exact_name]

    def iterate_started_tables(self) -> Iterator[RoundTable]:
        return (table for round_ in self.rounds for table in round_.tables if table.has_started)
