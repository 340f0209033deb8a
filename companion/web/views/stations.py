"""Serializes the parts of a tournament that a station's token may read."""

from companion.store.stations import Station
from companion.store.tournaments import TournamentRepository
from companion.web.views import JsonObject


def serialize_station(station: Station) -> JsonObject:
    return {
        "number": station.number,
        "game": station.table_id,
        "calling": station.called_at is not None,
    }


def serialize_table_position(repository: TournamentRepository, table_id: str) -> JsonObject | None:
    """Return the `tournament` field of a table's state, without loading the tournament."""
    if (position := repository.rounds.find_position(table_id)) is None:
        return None
    station = repository.stations.get(position.tournament_id, position.number)
    return {
        "id": position.tournament_id,
        "round": position.round_number,
        "station": serialize_station(station),
        "closed": position.is_closed,
        "entered_wins": (
            repository.rounds.get_entered_wins(table_id) if position.has_entered_wins else None
        ),
    }
