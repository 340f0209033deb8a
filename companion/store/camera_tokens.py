"""The tokens of phone cameras. In a tournament, one belongs to a station and lasts all night."""

from companion.errors import NotFoundError
from companion.store.database import Database
from companion.store.settings import generate_token
from companion.store.stations import StationRepository

_STATION_OF_TABLE = (
    "(tournament_id, number) = (SELECT tournament_id, number FROM round_tables WHERE table_id = ?2)"
)


class CameraTokenRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find_token(self, table_id: str) -> str | None:
        """Return the token of `table_id`, if it has one. Raise NotFoundError for no such table."""
        token: str | None = self._database.fetch_row(
            "table",
            "SELECT ifnull(stations.camera_token, tables.camera_token)"
            " FROM tables LEFT JOIN round_tables ON table_id = tables.id"
            " LEFT JOIN stations USING (tournament_id, number) WHERE tables.id = ?",
            table_id,
        )[0]
        return token

    def get_or_create_token(self, table_id: str) -> str:
        with self._database.transaction():
            if (token := self.find_token(table_id)) is None:
                self._set_token(table_id, token := generate_token())
            return token

    def revoke_token(self, table_id: str) -> None:
        self._set_token(table_id, None)

    def is_valid_token(self, token: str) -> bool:
        query = (
            "SELECT 1 FROM tables WHERE camera_token = ?1"
            " UNION ALL SELECT 1 FROM stations WHERE camera_token = ?1"
        )
        return bool(self._database.execute(query, token))

    def get_table_id(self, token: str) -> str:
        """Return the table that `token` now watches. Raise NotFoundError if there is none."""
        with self._database.transaction():
            for row in self._database.execute(
                "SELECT id FROM tables WHERE camera_token = ?", token
            ):
                return str(row["id"])
            query = "SELECT tournament_id, number FROM stations WHERE camera_token = ?"
            for row in self._database.execute(query, token):
                if table_id := StationRepository(self._database).get(*row).table_id:
                    return table_id
        raise NotFoundError("Nobody plays at this table in this round. Waiting for the next.")

    def _set_token(self, table_id: str, token: str | None) -> None:
        with self._database.transaction():
            for statement in (
                f"UPDATE stations SET camera_token = ?1 WHERE {_STATION_OF_TABLE}",
                "UPDATE tables SET camera_token = ?1"
                " WHERE id = ?2 AND id NOT IN (SELECT table_id FROM round_tables)",
            ):
                self._database.execute(statement, token, table_id)
