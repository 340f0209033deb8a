"""Events at tournament tables, their requests for the organizer, and their tokens."""

from companion.errors import ConflictError
from companion.rules.events import Event
from companion.rules.tournament.permissions import validate_event_type, validate_table_is_open
from companion.services.tournaments.editor import TournamentEditor


class TournamentTableService:
    def __init__(self, editor: TournamentEditor) -> None:
        self._editor = editor
        self._games = editor.games
        self._repository = editor.repository

    def record_event(self, table_id: str, event: Event, *, is_host: bool) -> None:
        """Call `GameService.record_event`, within the limits of the table's tournament, if any."""
        if self._repository.rounds.find_position(table_id) is None:
            self._games.record_event(table_id, event, is_host=is_host)
            return
        # Parsing a long word list takes seconds, so it is cached before the lock is acquired.
        self._games.word_lists.load_dictionary(self._games.tables.get(table_id).match.settings)
        with self._editor.database.lock:
            table = self._games.tables.get(table_id)
            # A retry of the tap that finished the round must succeed.
            if self._games.tables.has_event(table_id, event.id):
                return
            validate_event_type(event, [seat.name for seat in table.seats], is_organizer=is_host)
            if is_host:
                self._editor.record_organizer_event(table_id, event)
            else:
                self.validate_guest_access(table_id)
                self._editor.record_event(table_id, event, is_host=False)

    def validate_guest_access(self, table_id: str) -> None:
        """Raise ConflictError if only the organizer may now change the table `table_id`."""
        if (position := self._repository.rounds.find_position(table_id)) is None:
            return
        # A match in play shows that its round is unfinished, without loading the tournament.
        if not (position.may_be_finished or self._games.tables.get(table_id).match.champion):
            return
        round_ = self._repository.get(position.tournament_id).get_round(position.round_number)
        validate_table_is_open(round_, position.number)

    def require_standalone_table(self, table_id: str) -> None:
        """Raise ConflictError if `table_id` is in a tournament, whose standings depend on it."""
        if self._repository.rounds.find_position(table_id):
            raise ConflictError("That table is part of a tournament. Delete the tournament.")

    def set_calling(self, tournament_id: str, number: int, *, is_calling: bool) -> None:
        """Open or close the request of the station `number` for the organizer."""
        stations = self._repository.stations
        with self._editor.modify_tournament(tournament_id):
            stations.set_calling(stations.get(tournament_id, number), is_calling=is_calling)

    def renew_station_token(self, tournament_id: str, number: int) -> None:
        stations = self._repository.stations
        with self._editor.modify_tournament(tournament_id):
            stations.renew_token(stations.get(tournament_id, number).token)

    def renew_projector_token(self, tournament_id: str) -> None:
        with self._editor.modify_tournament(tournament_id):
            self._repository.renew_projector_token(tournament_id)
