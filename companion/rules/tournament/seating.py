"""Divides players among tables. A player is any integer ID."""

from collections.abc import Collection, Iterable, Sequence
from itertools import batched, permutations
from math import ceil
from random import Random

from companion.rules.tournament.plan import MIN_TABLE_SIZE
from companion.rules.tournament.seating_search import Seating, SeatingSearch

# With few players, a seating without repeats can leave none for a later round, so several rounds
# are optimized together. With more players, that is unnecessary and slow.
_MAX_LOOKAHEAD_PLAYERS = 48
_MAX_LOOKAHEAD_ROUNDS = 6


def compute_table_sizes(player_count: int, table_size: int) -> list[int]:
    """Return the sizes of the fewest tables, largest first, which differ by at most one.

    None exceeds `table_size`, except that an odd `player_count` in pairs has one table of three.
    """
    table_count = min(ceil(player_count / table_size), player_count // MIN_TABLE_SIZE)
    return [len(range(index, player_count, table_count)) for index in range(table_count)]


def seat_players(
    players: Sequence[int],
    table_size: int,
    earlier_tables: Iterable[Collection[int]],
    random: Random,
    remaining_round_count: int = 1,
) -> Seating:
    """Return a random seating that repeats as few pairs of `earlier_tables` as the search can.

    `remaining_round_count` includes this round.
    """
    sizes = compute_table_sizes(len(players), table_size)
    meeting_counts = _count_meetings(players, earlier_tables)
    search = SeatingSearch(meeting_counts, random)
    lookahead = _MAX_LOOKAHEAD_ROUNDS if len(players) <= _MAX_LOOKAHEAD_PLAYERS else 1
    # All first rounds are equivalent, so there is nothing to look ahead for.
    round_count = min(remaining_round_count, lookahead) if any(map(any, meeting_counts)) else 1
    for _ in range(round_count):
        search.add_greedy_round(sizes)
    seating = search.optimize_rounds()
    if round_count > 1:
        # Later rounds may never be played, so any repeats in this one are minimized on their own.
        search = SeatingSearch(meeting_counts, random)
        search.add_round(seating)
        seating = search.optimize_rounds()
    return [[players[index] for index in sorted(table)] for table in seating]


def seed_players(ranked_players: Sequence[int], table_size: int) -> Seating:
    """Return a serpentine seating. The best players are apart, and at the smaller tables."""
    table_count = len(compute_table_sizes(len(ranked_players), table_size))
    seating: Seating = [[] for _ in range(table_count)]
    for index, tier in enumerate(batched(ranked_players, table_count, strict=False)):
        is_reversed = index % 2 or len(tier) < table_count
        for table, player in zip(seating[::-1] if is_reversed else seating, tier, strict=False):
            table.append(player)
    return seating


def adjust_seating(
    seating: Seating,
    players: Sequence[int],
    table_size: int,
    earlier_tables: Iterable[Collection[int]],
) -> Seating:
    """Return `seating` changed to hold exactly `players`, moving as few of them as possible.

    Tables are added or removed at the end. A vacant seat goes to the player who repeats least.
    """
    sizes = compute_table_sizes(len(players), table_size)
    meeting_counts = _count_meetings(players, earlier_tables)
    indices = {player: index for index, player in enumerate(players)}
    tables = [[indices[player] for player in table if player in indices] for table in seating]
    tables = (tables + [[] for _ in sizes])[: len(sizes)]
    sized_tables = list(zip(sorted(tables, key=len, reverse=True), sizes, strict=True))
    for table, size in sized_tables:
        del table[size:]
    unseated = sorted(set(indices.values()).difference(*tables))
    for table, size in sized_tables:
        while len(table) < size:
            costs = [sum(meeting_counts[index][other] for other in table) for index in unseated]
            table.append(unseated.pop(costs.index(min(costs))))
    return [[players[index] for index in table] for table in tables]


def _count_meetings(players: Sequence[int], tables: Iterable[Collection[int]]) -> list[list[int]]:
    """Return how many of `tables` each pair shared, as a matrix indexed like `players`."""
    indices = {player: index for index, player in enumerate(players)}
    counts = [[0] * len(players) for _ in players]
    for table in tables:
        for first, second in permutations([indices[item] for item in table if item in indices], 2):
            counts[first][second] += 1
    return counts
