"""The standings and prizes of a tournament, computed from the rulings at its tables."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from companion.rules.hand import RulingKind
from companion.rules.tournament.state import Entrant, Tournament


@dataclass
class EntrantStanding:
    entrant: Entrant
    rank: int = 1
    """One-based. Entrants who are equal in every tie-break share a rank."""
    knockout_progress: int = 0
    """The number of the last knockout round reached, plus one if the entrant advances."""
    win_count: int = 0
    rotten_count: int = 0
    opponent_win_count: int = 0
    """The sum of each opponent's `win_count`, once for each meeting (the Buchholz score)."""
    fastest_seconds: float | None = None
    longest_word: str = ""
    played_round_count: int = 0

    @property
    def sort_key(self) -> tuple[float, ...]:
        """The ranking criteria in order of precedence. Lower is better."""
        return (
            -self.knockout_progress,
            -self.win_count,
            self.rotten_count,
            -self.opponent_win_count,
            inf if self.fastest_seconds is None else self.fastest_seconds,
        )


class Prizes(NamedTuple):
    """The holders of each prize: several for a tie, and none before a winning call."""

    longest_word: list[EntrantStanding]
    fastest_hand: list[EntrantStanding]


def rank_entrants(tournament: Tournament) -> list[EntrantStanding]:
    """Return every entrant's standing in rank order, and within a rank in the order of entry."""
    standings = {key: EntrantStanding(entrant) for key, entrant in tournament.entrants.items()}
    _add_table_results(tournament, standings)
    _add_knockout_progress(tournament, standings)
    for table in tournament.iterate_started_tables():
        total = sum(standings[entrant_id].win_count for entrant_id in table.entrant_ids)
        for entrant_id in table.entrant_ids:
            standings[entrant_id].opponent_win_count += total - standings[entrant_id].win_count
    ranked = sorted(standings.values(), key=lambda standing: standing.sort_key)
    ranks: dict[tuple[float, ...], int] = {}
    for rank, standing in enumerate(ranked, 1):
        standing.rank = ranks.setdefault(standing.sort_key, rank)
    return ranked


def find_prizes(standings: list[EntrantStanding]) -> Prizes:
    max_length = max((len(item.longest_word) for item in standings), default=0)
    times = [item.fastest_seconds for item in standings if item.fastest_seconds is not None]
    min_seconds = min(times, default=inf)
    return Prizes(
        [item for item in standings if item.longest_word and len(item.longest_word) == max_length],
        [item for item in standings if item.fastest_seconds == min_seconds],
    )


def _add_table_results(tournament: Tournament, standings: dict[int, EntrantStanding]) -> None:
    for table in tournament.iterate_started_tables():
        for entrant_id in table.entrant_ids:
            standings[entrant_id].played_round_count += 1
            standings[entrant_id].win_count += table.wins[entrant_id]
        for ruling in table.rulings:
            standings[ruling.entrant_id].rotten_count += ruling.kind is RulingKind.ROTTEN
        for call in table.list_upheld_calls():
            standing = standings[call.entrant_id]
            standing.longest_word = max(standing.longest_word, call.longest_word or "", key=len)
            if standing.fastest_seconds is None or call.seconds < standing.fastest_seconds:
                standing.fastest_seconds = call.seconds


def _add_knockout_progress(tournament: Tournament, standings: dict[int, EntrantStanding]) -> None:
    for round_ in tournament.rounds:
        if tournament.plan.is_knockout(round_.number):
            for entrant_id, table in round_.tables_by_entrant.items():
                # Once the next round is seated, a seat in it is required to progress.
                is_advancing = (
                    round_ is tournament.current_round
                    and entrant_id == table.winner_id
                    and (entrant_id in table.available_ids or len(round_.tables) == 1)
                )
                standings[entrant_id].knockout_progress = round_.number + is_advancing
