"""Stations: the numbered physical tables of a tournament, which keep their token in every round."""

import time
from dataclasses import dataclass

from companion.store.database import Database
from companion.store.settings import generate_token

_SELECT_STATIONS = (
    "SELECT tournament_id, number, token, called_at, (SELECT table_id FROM round_tables"
    " WHERE tournament_id = stations.tournament_id AND number = stations.number AND round_number ="
    " (SELECT max(number) FROM rounds WHERE tournament_id = stations.tournament_id)) FROM stations"
)


@dataclass(frozen=True)
class Station:
    tournament_id: str
    number: int
    token: str
    called_at: float | None
    """The Unix time of the open request for the organizer."""
    table_id: str | None
    """The table of the current round, or None if that round does not use the station."""


class StationRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, tournament_id: str, number: int) -> Station:
        query = f"{_SELECT_STATIONS} WHERE tournament_id = ? AND number = ?"
        return Station(*self._database.fetch_row("table", query, tournament_id, number))

    def find_by_token(self, token: str) -> Station | None:
        rows = self._database.execute(f"{_SELECT_STATIONS} WHERE token = ?", token)
        return Station(*rows[0]) if rows else None

    def list_all(self, tournament_id: str) -> list[Station]:
        query = f"{_SELECT_STATIONS} WHERE tournament_id = ? ORDER BY number"
        return [Station(*row) for row in self._database.execute(query, tournament_id)]

    def create_missing(self, tournament_id: str, station_count: int) -> None:
        """Create those of the stations 1 to `station_count` that do not exist."""
        for number in range(len(self.list_all(tournament_id)) + 1, station_count + 1):
            self._database.insert_row(
                "stations", tournament_id=tournament_id, number=number, token=generate_token()
            )

    def set_calling(self, station: Station, *, is_calling: bool) -> None:
        """Open or close the request for the organizer. A repeated request keeps its time."""
        self._database.execute(
            "UPDATE stations SET called_at = ? WHERE token = ?",
            (station.called_at or time.time()) if is_calling else None,
            station.token,
        )

    def renew_token(self, token: str) -> None:
        """Replace `token`, if it is a station's."""
        statement = "UPDATE stations SET token = ? WHERE token = ?"
        self._database.execute(statement, generate_token(), token)
