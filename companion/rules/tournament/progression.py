"""Decides who plays in each round, at which table, and when the tournament is over."""

from collections.abc import Sequence
from copy import replace
from random import Random

from companion.errors import ConflictError
from companion.rules.text import format_list
from companion.rules.tournament.plan import MIN_TABLE_SIZE, Format
from companion.rules.tournament.seating import (
    adjust_seating,
    compute_table_sizes,
    seat_players,
    seed_players,
)
from companion.rules.tournament.standings import EntrantStanding, rank_entrants
from companion.rules.tournament.state import Round, RoundTable, Tournament

type NumberedSeating = dict[int, list[int]]
"""The entrant IDs by table number."""


def list_eligible_ids(tournament: Tournament, round_number: int) -> list[int]:
    """Return the entrants who are due to play in `round_number`. Qualifiers are in rank order."""
    plan = tournament.plan
    if not plan.needs_qualification(round_number):
        entrants = tournament.entrants.values()
        return [entrant.id for entrant in entrants if entrant.is_available(round_number)]
    earlier = replace(tournament, rounds=tournament.rounds[: round_number - 1])
    ranked_ids = [
        item.entrant.id
        for item in rank_entrants(earlier)
        if item.entrant.is_available(round_number)
    ]
    if not plan.is_knockout(round_number - 1):
        return ranked_ids[: plan.finalist_count]
    winner_ids = {table.winner_id for table in earlier.current_round.tables}
    return [entrant_id for entrant_id in ranked_ids if entrant_id in winner_ids]


def list_tied_tables(tournament: Tournament, round_: Round) -> list[RoundTable]:
    """Return the finished tables of `round_` that need a winner for the knockout and have none."""
    if not tournament.plan.is_knockout(round_.number):
        return []
    return [
        table
        for table in round_.tables
        if table.is_finished and table.winner_id is None and table.available_ids
    ]


def is_tournament_over(tournament: Tournament) -> bool:
    round_, plan = tournament.current_round, tournament.plan
    if not round_.is_finished or list_tied_tables(tournament, round_):
        return False
    if plan.format is Format.ROUNDS:
        return round_.number >= plan.round_count
    next_number = round_.number + 1
    return (
        plan.needs_qualification(next_number)
        and len(list_eligible_ids(tournament, next_number)) < MIN_TABLE_SIZE
    )


def list_champions(
    tournament: Tournament, standings: list[EntrantStanding]
) -> list[EntrantStanding]:
    """Return the entrants of rank 1 once the tournament is over, unless nobody won anything."""
    if not is_tournament_over(tournament):
        return []
    round_number = tournament.current_round.number
    if tournament.plan.is_knockout(round_number):
        return [item for item in standings if item.knockout_progress > round_number]
    return [item for item in standings if item.rank == 1 and item.win_count]


def format_round_title(tournament: Tournament, round_: Round) -> str:
    plan = tournament.plan
    if not plan.is_knockout(round_.number):
        return f"Round {round_.number} of {plan.round_count}"
    if len(round_.tables) == 1:
        return "Final"
    if not plan.needs_qualification(round_.number):
        return "Heats"
    next_sizes = compute_table_sizes(len(round_.tables), plan.get_table_size(round_.number + 1))
    is_semifinal = len(next_sizes) == 1
    return "Semi-finals" if is_semifinal else f"Last {len(round_.tables_by_entrant)}"


def format_table_numbers(tables: Sequence[RoundTable]) -> str:
    """Return "table 3", or "tables 1, 3 and 4"."""
    numbers = format_list([str(table.number) for table in tables])
    return f"{'table' if len(tables) == 1 else 'tables'} {numbers}"


def validate_next_round(tournament: Tournament) -> None:
    """Raise ConflictError unless the current round is finished and another one follows it."""
    if unfinished := [table for table in tournament.current_round.tables if not table.is_finished]:
        raise ConflictError(
            f"Still waiting for {format_table_numbers(unfinished)}. "
            "Enter the missing results, or end the round."
        )
    if is_tournament_over(tournament):
        raise ConflictError("The tournament is over.")


def seat_round(tournament: Tournament, round_number: int, random: Random) -> NumberedSeating:
    """Return a new seating for `round_number`, which is the next round or has not started."""
    plan = tournament.plan
    if round_number > 1 and (
        tied := list_tied_tables(tournament, tournament.get_round(round_number - 1))
    ):
        raise ConflictError(f"There is a tie at {format_table_numbers(tied)}. Enter a winner.")
    if len(entrant_ids := list_eligible_ids(tournament, round_number)) < MIN_TABLE_SIZE:
        raise ConflictError(f"Round {round_number} needs at least {MIN_TABLE_SIZE} players.")
    table_size = plan.get_table_size(round_number)
    if plan.needs_qualification(round_number):
        return dict(enumerate(seed_players(entrant_ids, table_size), 1))
    remaining_count = 1 if plan.is_knockout(round_number) else plan.round_count - round_number + 1
    earlier_tables = _list_started_groups(tournament)
    seating = seat_players(entrant_ids, table_size, earlier_tables, random, remaining_count)
    return dict(enumerate(seating, 1))


def adjust_waiting_tables(tournament: Tournament) -> NumberedSeating | None:
    """Return the tables of the current round that have not started, updated for the roster.

    Once any table has started, late arrivals only fill vacant seats. Return None if nothing
    changes, the round is closed, or too few players remain to seat.
    """
    round_, plan = tournament.current_round, tournament.plan
    table_size = plan.get_table_size(round_.number)
    waiting_tables = [table for table in round_.tables if not table.has_started]
    entrant_ids = [entrant_id for table in waiting_tables for entrant_id in table.available_ids]
    eligible_ids = list_eligible_ids(tournament, round_.number)
    seat_count = len(eligible_ids)
    if round_.has_started and plan.needs_qualification(round_.number):
        seat_count = 0
    elif round_.has_started:
        min_size = min(len(table.entrant_ids) for table in round_.tables if table.has_started)
        seat_count = len(waiting_tables) * min(table_size, min_size + 1)
    arrival_ids = [item for item in eligible_ids if item not in round_.tables_by_entrant]
    entrant_ids += arrival_ids[: max(0, seat_count - len(entrant_ids))]
    if round_.closed_at is not None or len(entrant_ids) < MIN_TABLE_SIZE:
        return None
    old_seating = [list(table.entrant_ids) for table in waiting_tables]
    if set(entrant_ids) == {entrant_id for table in old_seating for entrant_id in table}:
        return None
    seating = adjust_seating(old_seating, entrant_ids, table_size, _list_started_groups(tournament))
    started_numbers = {table.number for table in round_.tables if table.has_started}
    numbers = [table.number for table in waiting_tables]
    numbers += sorted(set(range(1, len(tournament.entrants))) - started_numbers - set(numbers))
    return dict(zip(numbers, seating, strict=False))


def swap_entrants(tournament: Tournament, first_id: int, second_id: int) -> NumberedSeating:
    """Return the tables of the current round that have not started, with two entrants exchanged.

    In a round that needs qualification, an entrant without a seat can replace one who has a seat.
    """
    round_ = tournament.current_round
    entrants = tournament.entrants[first_id], tournament.entrants[second_id]
    tables = [round_.tables_by_entrant.get(entrant.id) for entrant in entrants]
    allows_substitute = any(tables) and tournament.plan.needs_qualification(round_.number)
    for entrant, table in zip(entrants, tables, strict=True):
        if not (table or (allows_substitute and entrant.is_available(round_.number))):
            raise ConflictError(f"{entrant.name} is not playing in this round.")
        if table and (table.has_started or table.is_closed):
            raise ConflictError(f"{entrant.name} cannot move: table {table.number} has started.")
    replacements = {first_id: second_id, second_id: first_id}
    return {
        table.number: [replacements.get(entrant_id, entrant_id) for entrant_id in table.entrant_ids]
        for table in round_.tables
        if not table.has_started
    }


def _list_started_groups(tournament: Tournament) -> list[tuple[int, ...]]:
    return [table.entrant_ids for table in tournament.iterate_started_tables()]
