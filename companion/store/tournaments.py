"""Tournaments. Their results are not stored here: they are read from the tables."""

import secrets
import time
from typing import NamedTuple

import msgspec

from companion.rules.settings import MatchSettings
from companion.rules.tournament.plan import Plan
from companion.rules.tournament.state import Tournament
from companion.store.database import Database
from companion.store.entrants import EntrantRepository
from companion.store.records import decode_settings, encode_json, encode_settings
from companion.store.rounds import RoundRepository
from companion.store.settings import generate_token
from companion.store.stations import StationRepository


class TournamentSummary(NamedTuple):
    id: str
    name: str
    created_at: float


class TournamentRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.entrants = EntrantRepository(database)
        self.rounds = RoundRepository(database)
        self.stations = StationRepository(database)

    def create(self, name: str, plan: Plan, settings: MatchSettings) -> str:
        """Store a tournament with no entrants or rounds, and return its ID."""
        self._database.insert_row(
            "tournaments",
            id=(tournament_id := secrets.token_hex(6)),
            name=name,
            projector_token=generate_token(),
            plan=encode_json(plan),
            settings=encode_settings(settings),
            created_at=time.time(),
        )
        return tournament_id

    def get(self, tournament_id: str) -> Tournament:
        """Return the tournament `tournament_id`, or raise NotFoundError."""
        with self._database.transaction():
            query = "SELECT name, plan, settings FROM tournaments WHERE id = ?"
            name, plan, settings = self._database.fetch_row("tournament", query, tournament_id)
            entrants = {entrant.id: entrant for entrant in self.entrants.list_all(tournament_id)}
            return Tournament(
                tournament_id,
                name,
                msgspec.json.decode(plan, type=Plan),
                decode_settings(settings),
                entrants,
                self.rounds.list_all(tournament_id, entrants),
            )

    def list_summaries(self) -> list[TournamentSummary]:
        """Return every tournament, newest first."""
        query = "SELECT id, name, created_at FROM tournaments ORDER BY rowid DESC"
        return [TournamentSummary(*row) for row in self._database.execute(query)]

    def list_table_ids(self, tournament_id: str) -> list[str]:
        """Return the tables of every round. Deleting them all deletes the tournament."""
        return [
            table.table_id for round_ in self.get(tournament_id).rounds for table in round_.tables
        ]

    def update(self, tournament: Tournament) -> None:
        """Store the name, plan and settings of `tournament`."""
        self._database.execute(
            "UPDATE tournaments SET name = ?, plan = ?, settings = ? WHERE id = ?",
            tournament.name,
            encode_json(tournament.plan),
            encode_settings(tournament.settings),
            tournament.id,
        )

    def get_projector_token(self, tournament_id: str) -> str:
        query = "SELECT projector_token FROM tournaments WHERE id = ?"
        return str(self._database.fetch_row("tournament", query, tournament_id)[0])

    def find_id_by_projector_token(self, token: str) -> str | None:
        rows = self._database.execute("SELECT id FROM tournaments WHERE projector_token = ?", token)
        return str(rows[0]["id"]) if rows else None

    def renew_projector_token(self, tournament_id: str) -> None:
        statement = "UPDATE tournaments SET projector_token = ? WHERE id = ?"
        self._database.execute(statement, generate_token(), tournament_id)
