"""The rosters of tournaments."""

import msgspec

from companion.rules.standings import Player
from companion.rules.tournament.state import Entrant
from companion.store.database import Database
from companion.store.players import PlayerRepository
from companion.store.records import encode_json

_ROUND_NUMBERS_DECODER = msgspec.json.Decoder(frozenset[int])


class EntrantRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._players = PlayerRepository(database)

    def add(self, tournament_id: str, name: str, handicap: int = 0) -> int:
        """Enter the player `name`, who is created if new, and return the entrant's ID."""
        player_id = self._players.get_or_create(name).id
        return self._database.insert_row(
            "entrants", tournament_id=tournament_id, player_id=player_id, handicap=handicap
        )

    def list_all(self, tournament_id: str) -> list[Entrant]:
        """Return the roster in the order of entry."""
        rows = self._database.execute(
            "SELECT entrants.id, player_id, name, handicap, withdrawal_round, skipped_rounds"
            " FROM entrants JOIN players ON players.id = player_id"
            " WHERE tournament_id = ? ORDER BY entrants.id",
            tournament_id,
        )
        return [
            Entrant(
                entrant_id,
                Player(player_id, name),
                handicap,
                withdrawal_round,
                _ROUND_NUMBERS_DECODER.decode(skipped_rounds),
            )
            for entrant_id, player_id, name, handicap, withdrawal_round, skipped_rounds in rows
        ]

    def update_availability(self, entrant: Entrant) -> None:
        self._database.execute(
            "UPDATE entrants SET withdrawal_round = ?, skipped_rounds = ? WHERE id = ?",
            *(entrant.withdrawal_round, encode_json(sorted(entrant.skipped_rounds)), entrant.id),
        )

    def delete(self, entrant: Entrant) -> None:
        """Delete `entrant`, who must have no seat, and their player if that is unused."""
        self._database.execute("DELETE FROM entrants WHERE id = ?", entrant.id)
        self._players.delete_unseated()
