import time
from collections import Counter
from itertools import chain, combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.rules.tournament.seating import (
    adjust_seating,
    compute_table_sizes,
    seat_players,
    seed_players,
)

player_counts, table_sizes, seeds = st.integers(2, 256), st.integers(2, 8), st.integers(0, 999)


def seat_rounds(player_count, table_size, round_count, seed=0):
    players, random, rounds = range(100, 100 + player_count), Random(seed), []
    for index in range(round_count):
        rounds.append(
            seat_players(players, table_size, chain(*rounds), random, round_count - index)
        )
    return rounds


def count_repeats(rounds):
    pairs = Counter(pair for table in chain(*rounds) for pair in combinations(sorted(table), 2))
    return pairs.total() - len(pairs)


def assert_valid_seating(seating, players, table_size):
    sizes = [len(table) for table in seating]
    assert sorted(chain(*seating)) == sorted(players)
    assert min(sizes) >= 2
    assert max(sizes) - min(sizes) <= 1
    if table_size == 2:
        assert sizes.count(3) == len(players) % 2
        assert max(sizes) <= 3
    else:
        assert max(sizes) <= table_size
        assert (len(sizes) - 1) * table_size < len(players)


@pytest.mark.parametrize("table_size", range(2, 9))
def test_seeding_is_valid_for_every_player_count(table_size):
    for player_count in range(2, 257):
        seating = seed_players(range(player_count), table_size)
        assert_valid_seating(seating, range(player_count), table_size)
        assert [min(table) for table in seating] == list(range(len(seating)))
        assert [len(table) for table in seating] == sorted(map(len, seating))


def test_seeding_is_serpentine():
    assert seed_players(range(1, 9), 2) == [[1, 8], [2, 7], [3, 6], [4, 5]]
    assert seed_players(range(1, 9), 4) == [[1, 4, 5, 8], [2, 3, 6, 7]]


@settings(max_examples=8, deadline=None)
@given(player_counts, table_sizes, seeds)
@example(2, 2, 0)
@example(3, 2, 0)
@example(256, 4, 0)
def test_each_round_seats_every_player_once_at_balanced_tables(player_count, table_size, seed):
    for seating in seat_rounds(player_count, table_size, 2, seed):
        assert_valid_seating(seating, range(100, 100 + player_count), table_size)


@pytest.mark.slow
@pytest.mark.parametrize("table_size", range(2, 9))
def test_second_round_has_the_minimum_of_repeats_for_every_player_count(table_size):
    for player_count in range(2, 257):
        rounds = seat_rounds(player_count, table_size, 2, seed=player_count)
        for seating in rounds:
            assert_valid_seating(seating, range(100, 100 + player_count), table_size)
        # The minimum spreads each table of round 1 evenly over the tables of round 2.
        table_count = len(rounds[0])
        group_sizes = [
            len(table[index::table_count]) for table in rounds[0] for index in range(table_count)
        ]
        expected = sum(size * (size - 1) // 2 for size in group_sizes)
        assert count_repeats(rounds) == expected, player_count


@pytest.mark.parametrize(
    ("player_count", "table_size", "round_count"),
    [(22, 4, 3), (16, 4, 3), (9, 3, 4), (8, 2, 7), (22, 4, 5), (24, 4, 5), (64, 8, 3)],
)
def test_no_pair_meets_twice_if_avoidable(player_count, table_size, round_count):
    for seed in range(10):
        assert count_repeats(seat_rounds(player_count, table_size, round_count, seed)) == 0


def test_unavoidable_repeats_are_minimal():
    # Each table of round 2 takes two players from each table of round 1.
    assert count_repeats(seat_rounds(8, 4, 2)) == 4


def test_seating_256_players_takes_under_a_second_when_the_search_exhausts_its_limit():
    players, random = list(range(256)), Random(0)
    earlier_tables = [random.sample(players, 8) for _ in range(32 * 60)]
    start = time.process_time()
    seating = seat_players(players, 8, earlier_tables, random, 20)
    assert time.process_time() - start < 1
    assert count_repeats([earlier_tables, seating]) > count_repeats([earlier_tables])


@settings(max_examples=40, deadline=None)
@given(player_counts, table_sizes, st.data())
def test_adjusted_seating_is_valid_after_any_roster_change(player_count, table_size, data):
    seating = seed_players(range(player_count), table_size)
    changed = data.draw(st.sets(st.integers(0, player_count + 5), max_size=8))
    players = sorted(set(range(player_count)) ^ changed)
    if len(players) >= 2:
        assert_valid_seating(adjust_seating(seating, players, table_size, []), players, table_size)


def test_adjusted_seating_moves_only_the_necessary_players():
    seating = [[1, 2, 3, 4], [5, 6, 7], [8, 9, 10]]
    assert adjust_seating(seating, range(1, 12), 4, []) == [[1, 2, 3, 4], [5, 6, 7, 11], [8, 9, 10]]
    assert adjust_seating(seating, range(1, 10), 4, []) == [[1, 2, 3], [5, 6, 7], [8, 9, 4]]
    assert adjust_seating(seating, range(1, 13), 4, [[5, 11]])[1] == [5, 6, 7, 12]


def test_table_sizes_are_largest_first():
    assert compute_table_sizes(22, 4) == [4, 4, 4, 4, 3, 3]
