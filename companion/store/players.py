"""Players, and their seats. A seat links a name at one table to a player's all-time record."""

import secrets
from dataclasses import dataclass

from companion.errors import ConflictError
from companion.rules.player_names import compute_name_key
from companion.rules.standings import Player
from companion.store.database import Database


@dataclass(frozen=True)
class Seat:
    table_id: str
    id: str
    """Stands for the player in the table's stored events, matches and results."""
    name: str
    """The name shown at the table."""
    player: Player


class PlayerRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, player_id: int) -> Player:
        query = "SELECT id, name FROM players WHERE id = ?"
        return Player(*self._database.fetch_row("player", query, player_id))

    def list_all(self) -> list[Player]:
        query = "SELECT id, name FROM players ORDER BY name_key"
        return [Player(*row) for row in self._database.execute(query)]

    def find_by_name(self, name: str) -> Player | None:
        query = "SELECT id, name FROM players WHERE name_key = ?"
        rows = self._database.execute(query, compute_name_key(name))
        return Player(*rows[0]) if rows else None

    def rename(self, player: Player, name: str) -> None:
        statement = "UPDATE players SET name = ?, name_key = ? WHERE id = ?"
        self._database.execute(statement, name, compute_name_key(name), player.id)

    def list_seats(self, table_id: str | None = None) -> list[Seat]:
        """Return the seats of `table_id`, including those of players who left, or all seats."""
        condition, parameters = ("WHERE table_id = ?", [table_id]) if table_id else ("", [])
        rows = self._database.execute(
            "SELECT table_id, seats.id, seats.name, players.id, players.name FROM seats"
            f" JOIN players ON players.id = player_id {condition} ORDER BY seats.rowid",
            *parameters,
        )
        return [Seat(row[0], row[1], row[2], Player(row[3], row[4])) for row in rows]

    def add_seat(self, table_id: str, name: str, sequence_number: int = 0) -> None:
        """Seat the player `name`, who is created if new, by the event at `sequence_number`."""
        self._database.insert_row(
            "seats",
            table_id=table_id,
            id=secrets.token_hex(5),
            name=name,
            player_id=self.get_or_create(name).id,
            seq=sequence_number,
        )

    def update_seat(self, seat: Seat, name: str, player: Player) -> None:
        """Set the name and player of `seat`. Call this inside a transaction."""
        statement = "UPDATE seats SET name = ?, player_id = ? WHERE table_id = ? AND id = ?"
        self._database.execute(statement, name, player.id, seat.table_id, seat.id)
        if player.id != seat.player.id:
            self._reassign_entrants(seat, player)

    def delete_event_seat(self, table_id: str, sequence_number: int) -> None:
        """Delete the seat that the event at `sequence_number` added, and its player if unused."""
        statement = "DELETE FROM seats WHERE table_id = ? AND seq = ?"
        self._database.execute(statement, table_id, sequence_number)
        self.delete_unseated()

    def get_or_create(self, name: str) -> Player:
        return self.find_by_name(name) or Player(
            self._database.insert_row("players", name=name, name_key=compute_name_key(name)), name
        )

    def delete_unseated(self) -> None:
        """Delete the players who have no seat and are on no roster."""
        self._database.execute(
            "DELETE FROM players WHERE id NOT IN"
            " (SELECT player_id FROM seats UNION ALL SELECT player_id FROM entrants)"
        )

    def _reassign_entrants(self, seat: Seat, player: Player) -> None:
        """Link the entrant of `seat` to `player`, and all its old player's if that has no seat.

        Raise ConflictError if `player` is another entrant of the same tournament.
        """
        for entrant_id, tournament_name, is_conflict in self._database.execute(
            "SELECT old.id, name, EXISTS (SELECT 1 FROM entrants"
            "  WHERE tournament_id = old.tournament_id AND player_id = ?1)"
            " FROM entrants AS old JOIN tournaments ON tournaments.id = tournament_id"
            " WHERE player_id = ?2 AND (NOT EXISTS (SELECT 1 FROM seats WHERE player_id = ?2)"
            "  OR old.id = (SELECT entrant_id FROM seats WHERE table_id = ?3 AND id = ?4))",
            *(player.id, seat.player.id, seat.table_id, seat.id),
        ):
            if is_conflict:
                raise ConflictError(
                    f"{seat.player.name} and {player.name} are both on the roster of "
                    f"{tournament_name}, so they are not one player."
                )
            statement = "UPDATE entrants SET player_id = ? WHERE id = ?"
            self._database.execute(statement, player.id, entrant_id)
