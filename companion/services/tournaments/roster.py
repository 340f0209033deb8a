"""Changes to the roster of a running tournament. Each updates the tables that have not started."""

from collections.abc import Iterable
from copy import replace

from companion.errors import ConflictError
from companion.rules.events import Event, EventType
from companion.rules.tournament.plan import MIN_TABLE_SIZE
from companion.rules.tournament.progression import adjust_waiting_tables, is_tournament_over
from companion.rules.tournament.roster import normalize_new_names
from companion.rules.tournament.state import Entrant, Tournament
from companion.rules.validation import normalize_name
from companion.services.tournaments.editor import TournamentEditor
from companion.store.players import PlayerRepository


class RosterService:
    def __init__(self, editor: TournamentEditor) -> None:
        self._editor = editor
        self._repository = editor.repository

    def list_known_names(self) -> list[str]:
        """Return the name of every player in the database, in alphabetical order."""
        return [player.name for player in PlayerRepository(self._editor.database).list_all()]

    def add_entrants(self, tournament_id: str, names: Iterable[str]) -> None:
        """Enter late arrivals. One who gets no seat in the current round plays from the next."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            _require_running(tournament)
            entered_names = [entrant.name for entrant in tournament.entrants.values()]
            entrant_ids = {
                self._repository.entrants.add(tournament_id, name)
                for name in normalize_new_names(names, entered_names)
            }
            self._adjust_seating(tournament_id)
            round_ = self._repository.get(tournament_id).current_round
            is_knockout = tournament.plan.is_knockout(round_.number)
            if is_knockout and entrant_ids - round_.tables_by_entrant.keys():
                raise ConflictError("The knockout has begun, and has no seat for a late arrival.")

    def set_sitting_out(
        self, tournament_id: str, name: str, round_number: int, *, is_sitting_out: bool = True
    ) -> None:
        """Exclude `name` from `round_number` only, or with `is_sitting_out` false, include them."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            entrant, plan = tournament.get_entrant(name), tournament.plan
            current_round = tournament.current_round
            if plan.is_knockout(round_number):
                raise ConflictError(f"Nobody can sit out a knockout. Withdraw {entrant.name}.")
            if not current_round.number <= round_number <= plan.round_count:
                raise ConflictError(f"Round {round_number} is not one of the rounds still to play.")
            table = current_round.tables_by_entrant.get(entrant.id)
            if round_number == current_round.number and table and table.has_started:
                raise ConflictError(f"{entrant.name} has already started round {round_number}.")
            skipped_rounds = entrant.skipped_rounds - {round_number}
            if is_sitting_out:
                skipped_rounds |= {round_number}
            self._update_availability(
                tournament_id, replace(entrant, skipped_rounds=skipped_rounds)
            )

    def withdraw_entrant(self, tournament_id: str, name: str) -> None:
        """Seat `name` in no further round. Their results stay in the standings."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            entrant = tournament.get_entrant(name)
            if entrant.withdrawal_round is not None:
                return
            _require_running(tournament)
            round_number = tournament.current_round.number
            self._update_availability(
                tournament_id, replace(entrant, withdrawal_round=round_number)
            )
            self._update_started_table(tournament, entrant, EventType.LEAVE)

    def reinstate_entrant(self, tournament_id: str, name: str) -> None:
        """Revert the withdrawal of `name` from the current round on."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            entrant, round_number = tournament.get_entrant(name), tournament.current_round.number
            # The winners of earlier tables are derived from who was available in their rounds.
            missed_rounds = range(entrant.withdrawal_round or round_number, round_number)
            skipped_rounds = entrant.skipped_rounds.union(missed_rounds)
            self._update_availability(
                tournament_id,
                replace(entrant, withdrawal_round=None, skipped_rounds=skipped_rounds),
            )
            self._update_started_table(tournament, entrant, EventType.JOIN)

    def remove_entrant(self, tournament_id: str, name: str) -> None:
        """Delete an entry that was made by mistake. Raise ConflictError if it keeps a seat."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            entrant = tournament.get_entrant(name)
            round_number = tournament.current_round.number
            self._update_availability(
                tournament_id, replace(entrant, withdrawal_round=round_number)
            )
            rounds = self._repository.get(tournament_id).rounds
            if any(entrant.id in round_.tables_by_entrant for round_ in rounds):
                raise ConflictError(
                    f"{entrant.name} has played, or is someone's only opponent. Withdraw them."
                )
            self._repository.entrants.delete(entrant)

    def rename_entrant(self, tournament_id: str, name: str, new_name: str) -> None:
        """Rename the player `name` everywhere, including the all-time standings."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            player_id = tournament.get_entrant(name).player.id
            self._editor.games.players.rename_player(player_id, normalize_name(new_name))

    def _update_availability(self, tournament_id: str, entrant: Entrant) -> None:
        self._repository.entrants.update_availability(entrant)
        self._adjust_seating(tournament_id)

    def _adjust_seating(self, tournament_id: str) -> None:
        tournament = self._repository.get(tournament_id)
        if seating := adjust_waiting_tables(tournament):
            self._editor.replace_waiting_tables(tournament, seating)

    def _update_started_table(
        self, tournament: Tournament, entrant: Entrant, event_type: EventType
    ) -> None:
        """Record a JOIN or LEAVE of `entrant`, if their table is between two hands."""
        round_table = tournament.current_round.tables_by_entrant.get(entrant.id)
        if not round_table or not round_table.has_started or round_table.is_finished:
            return
        table = self._editor.games.tables.get(round_table.table_id)
        name, players = (
            table.seats[round_table.entrant_ids.index(entrant.id)].name,
            table.match.players,
        )
        if event_type is EventType.JOIN:
            is_applicable = name not in players
        else:
            is_applicable = name in players and len(players) > MIN_TABLE_SIZE
        if is_applicable and not table.match.has_active_hand:
            self._editor.record_organizer_event(table.id, Event(event_type, player=name))


def _require_running(tournament: Tournament) -> None:
    if is_tournament_over(tournament):
        raise ConflictError("The tournament is over.")
