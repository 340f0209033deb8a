"""A tabu search for a seating in which few pairs of players meet again.

Players are indices. A pair that meets m times costs m * (m - 1) / 2, so that a third meeting
costs more than another pair's second one.
"""

from collections.abc import Sequence
from itertools import combinations
from random import Random

type Seating = list[list[int]]

# The search stops after this many evaluated swaps, so that its result depends only on the seed.
_MAX_EVALUATED_SWAPS = 60_000
_TABU_TENURE_RANGE = (2, 8)


class SeatingSearch:
    def __init__(self, meeting_counts: Sequence[Sequence[int]], random: Random) -> None:
        """`meeting_counts` is the symmetric matrix of earlier meetings, with a zero diagonal."""
        self._counts = [list(row) for row in meeting_counts]
        self._random = random
        self._rounds: list[Seating] = []
        self._cost = 0

    def add_greedy_round(self, table_sizes: Sequence[int]) -> None:
        """Add a round in which each seat goes to the player who has met its table least."""
        unseated = self._random.sample(range(len(self._counts)), len(self._counts))
        seating: Seating = [[] for _ in table_sizes]
        for table, size in zip(seating, table_sizes, strict=True):
            for _ in range(size):
                costs = [self._count_meetings(player, table) for player in unseated]
                table.append(unseated.pop(costs.index(min(costs))))
        self.add_round(seating)

    def add_round(self, seating: Seating) -> None:
        self._rounds.append(seating)
        for table in seating:
            self._update_counts(table, 1)

    def optimize_rounds(self) -> Seating:
        """Minimize the cost of all added rounds, and return the first round of the best result."""
        best_cost, best_seating = self._cost, [table.copy() for table in self._rounds[0]]
        tabu_expiries: dict[tuple[int, int], int] = {}
        for iteration in range(_MAX_EVALUATED_SWAPS // len(self._counts)):
            if best_cost == 0 or len(best_seating) == 1:
                break
            round_index, table, player = self._choose_conflict()
            swaps = [
                (delta, self._random.random(), other, other_table)
                for other_table in self._rounds[round_index]
                if other_table is not table
                for other, delta in self._evaluate_swaps(player, table, other_table)
                if tabu_expiries.get((round_index, other), 0) <= iteration
                or self._cost + delta < best_cost
            ]
            if not swaps:
                continue
            *_, other, other_table = min(swaps)
            self._swap_players(player, table, other, other_table)
            for moved in (player, other):
                tenure = self._random.randint(*_TABU_TENURE_RANGE)
                tabu_expiries[round_index, moved] = iteration + tenure
            if self._cost < best_cost:
                best_cost, best_seating = self._cost, [table.copy() for table in self._rounds[0]]
        return best_seating

    def _choose_conflict(self) -> tuple[int, list[int], int]:
        """Return the round index, table and index of a random player in a repeated pair."""
        round_index, table, pair = self._random.choice(
            [
                (round_index, table, pair)
                for round_index, seating in enumerate(self._rounds)
                for table in seating
                for pair in combinations(table, 2)
                if self._counts[pair[0]][pair[1]] > 1
            ]
        )
        return round_index, table, self._random.choice(pair)

    def _evaluate_swaps(
        self, player: int, table: list[int], other_table: list[int]
    ) -> list[tuple[int, int]]:
        """Return each player of `other_table` with the cost change of a swap with `player`."""
        count = self._count_meetings
        # The counts include the current seating, which adds one for each neighbor.
        neighbor_count = len(table) + len(other_table) - 2
        base = count(player, other_table) - count(player, table) + neighbor_count
        row = self._counts[player]
        return [
            (other, base + count(other, table) - count(other, other_table) - 2 * row[other])
            for other in other_table
        ]

    def _swap_players(
        self, player: int, table: list[int], other: int, other_table: list[int]
    ) -> None:
        for changed_table, leaving, arriving in (
            (table, player, other),
            (other_table, other, player),
        ):
            self._update_counts(changed_table, -1)
            changed_table[changed_table.index(leaving)] = arriving
            self._update_counts(changed_table, 1)

    def _count_meetings(self, player: int, table: list[int]) -> int:
        return sum(map(self._counts[player].__getitem__, table))

    def _update_counts(self, table: list[int], step: int) -> None:
        """Add `step`, 1 or -1, to the meeting count of each pair at `table`."""
        for first, second in combinations(table, 2):
            old_count = self._counts[first][second]
            self._counts[first][second] = self._counts[second][first] = old_count + step
            self._cost += step * min(old_count, old_count + step)
