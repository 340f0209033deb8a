"""Validates a table's result that the organizer enters by hand."""

from collections.abc import Mapping

from companion.errors import InvalidInputError
from companion.rules.tournament.state import RoundTable, Tournament


def resolve_entered_wins(
    tournament: Tournament, table: RoundTable, wins: Mapping[str, int]
) -> dict[int, int]:
    """Return `wins` by entrant ID. Raise InvalidInputError if the match cannot have that result."""
    settings = tournament.settings
    max_wins = settings.best_of or settings.wins_needed or 1
    resolved = {}
    for name, win_count in wins.items():
        entrant = tournament.get_entrant(name)
        if entrant.id not in table.entrant_ids:
            raise InvalidInputError(
                f"{entrant.name} was not at table {table.number} in that round."
            )
        if entrant.id in resolved:
            raise InvalidInputError(f"The result names {entrant.name} twice.")
        if not 0 <= win_count <= max_wins:
            raise InvalidInputError(
                f"The hands won by {entrant.name} must be from 0 to {max_wins}; got {win_count}."
            )
        resolved[entrant.id] = win_count
    if not settings.best_of and list(resolved.values()).count(max_wins) > 1:
        raise InvalidInputError(
            f"The match is first to {max_wins}, so only one player can reach it."
        )
    return resolved
