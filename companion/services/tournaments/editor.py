"""The transaction and the table operations that all changes to a tournament share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import replace

from companion.rules.events import Event, EventType
from companion.rules.match import Match
from companion.rules.tournament.permissions import FINAL_EVENT_TYPES
from companion.rules.tournament.progression import NumberedSeating
from companion.rules.tournament.state import Tournament
from companion.services.event_bus import SCOREBOARD_TOPIC
from companion.services.game import GameService
from companion.store.database import Database
from companion.store.tournaments import TournamentRepository

_BUNCH_EVENT_TYPES = frozenset({EventType.PEEL, EventType.DUMP, EventType.SET_BUNCH})


class TournamentEditor:
    def __init__(self, database: Database, games: GameService) -> None:
        self.database = database
        self.games = games
        self.repository = TournamentRepository(database)

    @contextmanager
    def modify_tournament(self, tournament_id: str) -> Iterator[Tournament]:
        """Yield the tournament inside a transaction, and publish the change after the commit."""
        # Parsing a long word list takes seconds, so it is cached before the lock is acquired.
        self.games.word_lists.load_dictionary(self.repository.get(tournament_id).settings)
        with self.database.transaction():
            tournament = self.repository.get(tournament_id)
            yield tournament
        # A page may still show the previous round, if its station has no table in this one.
        table_ids = [table.table_id for round_ in tournament.rounds for table in round_.tables]
        self.games.event_bus.publish(tournament_id, SCOREBOARD_TOPIC, *table_ids)

    def add_round(self, tournament: Tournament, seating: NumberedSeating) -> None:
        round_number = len(tournament.rounds) + 1
        self.repository.rounds.add(tournament.id, round_number)
        self._create_tables(tournament, round_number, seating)

    def replace_waiting_tables(self, tournament: Tournament, seating: NumberedSeating) -> None:
        """Replace the current round's tables that have not started by `seating`.

        A table whose players stay the same keeps its ID.
        """
        round_, new_seating = tournament.current_round, dict(seating)
        for table in round_.tables:
            if set(seating.get(table.number, ())) == set(table.entrant_ids):
                del new_seating[table.number]
            elif not table.has_started:
                self.repository.rounds.discard_table(table.table_id)
        self._create_tables(tournament, round_.number, new_seating)

    def record_event(self, table_id: str, event: Event, *, is_host: bool) -> None:
        """Record `event`. The most frequent ones do not make every page reload the tournament."""
        self.games.record_event(
            table_id,
            event,
            is_host=is_host,
            affects_scoreboard=event.type not in _BUNCH_EVENT_TYPES,
        )

    def record_organizer_event(self, table_id: str, event: Event) -> None:
        """Record `event`. Do not load its table again in an enclosing transaction."""
        with self.database.transaction():
            self.record_event(table_id, event, is_host=True)
            if event.type in FINAL_EVENT_TYPES:
                self.repository.rounds.advance_guest_undo_limit(table_id)

    def abandon_active_hand(self, table_id: str) -> None:
        if self.games.tables.get(table_id).match.has_active_hand:
            self.record_organizer_event(table_id, Event(EventType.ABANDON))

    def _create_tables(
        self, tournament: Tournament, round_number: int, seating: NumberedSeating
    ) -> None:
        self.repository.stations.create_missing(tournament.id, max(seating, default=0))
        for number, entrant_ids in seating.items():
            match = _create_match(tournament, entrant_ids)
            table = self.games.tables.create(match, f"Table {number}, round {round_number}")
            self.repository.rounds.add_table(table, tournament.id, round_number, number)


def _create_match(tournament: Tournament, entrant_ids: Sequence[int]) -> Match:
    entrants = [tournament.entrants[entrant_id] for entrant_id in entrant_ids]
    handicaps = {entrant.name: entrant.handicap for entrant in entrants if entrant.handicap}
    settings = replace(tournament.settings, handicaps=handicaps)
    return Match.create(settings, (entrant.name for entrant in entrants))
