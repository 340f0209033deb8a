"""The checks and derived values of a new tournament, so that no later round fails to seat."""

from collections.abc import Mapping, Sequence
from copy import replace

from companion.errors import InvalidInputError
from companion.rules.match import Match
from companion.rules.player_names import find_name
from companion.rules.settings import MatchSettings
from companion.rules.tournament.plan import MIN_TABLE_SIZE, Format, Plan
from companion.rules.tournament.seating import compute_table_sizes

SPARE_STATION_COUNT = 2
"""Cards are printed once, so late arrivals need tables that round 1 does not use."""


def resolve_handicaps(names: Sequence[str], handicaps: Mapping[str, int]) -> dict[str, int]:
    """Return the handicap of each of `names`, in order. The default is 0."""
    resolved = dict.fromkeys(names, 0)
    for name, handicap in handicaps.items():
        if (exact_name := find_name(name, names)) is None:
            raise InvalidInputError(f"{name} has a handicap but is not on the roster.")
        resolved[exact_name] = handicap
    return resolved


def validate_deals(plan: Plan, settings: MatchSettings, handicaps: Sequence[int]) -> None:
    """Raise InvalidInputError unless every possible table can be dealt.

    `handicaps` has one value for each entrant.
    """
    if len(handicaps) < MIN_TABLE_SIZE:
        raise InvalidInputError(f"A tournament needs at least {MIN_TABLE_SIZE} players.")
    ascending = sorted(handicaps)
    max_size = max(plan.table_size, plan.knockout_table_size or 0, MIN_TABLE_SIZE + 1)
    for size in range(MIN_TABLE_SIZE, max_size + 1):
        names = [str(index) for index in range(size)]
        for extremes in (ascending, ascending[::-1]):
            table_handicaps = dict(zip(names, extremes, strict=False))
            Match.create(replace(settings, handicaps=table_handicaps), names)


def count_stations(plan: Plan, entrant_count: int) -> int:
    """Return the number of table cards to print."""
    table_count = len(compute_table_sizes(entrant_count, plan.table_size))
    if plan.format is Format.ROUNDS_THEN_KNOCKOUT:
        finalist_count = min(plan.finalist_count, entrant_count)
        sizes = compute_table_sizes(finalist_count, plan.get_table_size(plan.round_count + 1))
        table_count = max(table_count, len(sizes))
    return table_count + SPARE_STATION_COUNT
