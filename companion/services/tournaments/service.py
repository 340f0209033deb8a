"""Creates tournaments, and seats, corrects and ends their rounds."""

from collections.abc import Iterable, Mapping
from copy import replace
from random import Random

from companion.errors import ConflictError, InvalidInputError
from companion.rules.events import Event, EventType
from companion.rules.settings import MatchSettings
from companion.rules.tournament import progression
from companion.rules.tournament.entered_results import resolve_entered_wins
from companion.rules.tournament.plan import Plan
from companion.rules.tournament.roster import normalize_new_names
from companion.rules.tournament.setup import count_stations, resolve_handicaps, validate_deals
from companion.rules.tournament.state import Tournament
from companion.rules.validation import normalize_name, normalize_word
from companion.services.event_bus import SCOREBOARD_TOPIC
from companion.services.game import GameService
from companion.services.tournaments.editor import TournamentEditor
from companion.services.tournaments.roster import RosterService
from companion.services.tournaments.tables import TournamentTableService
from companion.store.database import Database

DEFAULT_NAME = "Club night"


class TournamentService:
    """Other code may read through `repository`, but changes tournaments only by methods."""

    def __init__(
        self, database: Database, games: GameService, random: Random | None = None
    ) -> None:
        self._database = database
        self._games = games
        self._random = random or Random()
        self._editor = TournamentEditor(database, games)
        self.repository = self._editor.repository
        self.roster = RosterService(self._editor)
        self.tables = TournamentTableService(self._editor)

    def create_tournament(
        self, names: Iterable[str], plan: Plan, settings: MatchSettings, name: str | None = None
    ) -> str:
        """Store a tournament with round 1 seated, and return its ID.

        If `settings` give no match length, a round is one hand.
        """
        name = normalize_name(name or DEFAULT_NAME)
        handicaps = resolve_handicaps(normalize_new_names(names), settings.handicaps)
        validate_deals(plan, settings, list(handicaps.values()))
        wins_needed = None if settings.best_of else settings.wins_needed or 1
        settings = replace(settings, handicaps={}, wins_needed=wins_needed)
        self._games.word_lists.load_dictionary(settings)
        with self._database.transaction():
            # The list may have been deleted while it was being parsed.
            self._games.word_lists.get(settings.dictionary)
            tournament_id = self.repository.create(name, plan, settings)
            for player_name, handicap in handicaps.items():
                self.repository.entrants.add(tournament_id, player_name, handicap)
            self.repository.stations.create_missing(
                tournament_id, count_stations(plan, len(handicaps))
            )
            tournament = self.repository.get(tournament_id)
            self._editor.add_round(tournament, progression.seat_round(tournament, 1, self._random))
        self._games.event_bus.publish(SCOREBOARD_TOPIC)
        return tournament_id

    def seat_next_round(self, tournament_id: str, seen_round: int | None = None) -> None:
        """Close the current round, which must be finished, and seat the next one.

        `seen_round` is the round that the sender saw. If a later one is seated, nothing changes.
        """
        with self._editor.modify_tournament(tournament_id) as tournament:
            if seen_round is not None and _is_past_round(tournament, seen_round):
                return
            progression.validate_next_round(tournament)
            seating = progression.seat_round(tournament, len(tournament.rounds) + 1, self._random)
            self._close_round(tournament)
            self._editor.add_round(tournament, seating)

    def end_round(self, tournament_id: str, round_number: int) -> None:
        """Close `round_number` on time: hands won so far count, and hands in play are abandoned."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            if _is_past_round(tournament, round_number):
                return
            if calling_tables := [
                table
                for table in tournament.current_round.tables
                if (hand := self._games.tables.get(table.table_id).match.hand) and hand.calls
            ]:
                tables_text = progression.format_table_numbers(calling_tables)
                raise ConflictError(
                    f"Bananas was called in time at {tables_text}. Rule on it first."
                )
            self._close_round(tournament)

    def swap_entrants(self, tournament_id: str, first_name: str, second_name: str) -> None:
        """Exchange the seats of two entrants whose tables have not started."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            first, second = tournament.get_entrant(first_name), tournament.get_entrant(second_name)
            seating = progression.swap_entrants(tournament, first.id, second.id)
            self._editor.replace_waiting_tables(tournament, seating)

    def reseat_round(self, tournament_id: str) -> None:
        """Seat the current round again from the roster and the results, if it has not started."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            if not _can_reseat(tournament):
                raise ConflictError(f"Round {tournament.current_round.number} has started.")
            self._reseat_round(tournament)

    def enter_result(
        self,
        tournament_id: str,
        round_number: int,
        table_number: int,
        wins: Mapping[str, int] | None,
    ) -> None:
        """Finish a table with `wins`, the hands won by name. With None, its events count again.

        If that changes who qualifies for a round that has not started, the round is reseated.
        """
        with self._editor.modify_tournament(tournament_id) as before:
            table = before.get_round(round_number).get_table(table_number)
            entered_wins = None if wins is None else resolve_entered_wins(before, table, wins)
            self.repository.rounds.set_entered_wins(table.table_id, entered_wins)
            after = self.repository.get(tournament_id)
            current_number = after.current_round.number
            old_ids, new_ids = (
                set(progression.list_eligible_ids(item, current_number)) for item in (before, after)
            )
            if old_ids != new_ids and _can_reseat(after):
                self._reseat_round(after)
            if entered_wins is not None:
                self._editor.abandon_active_hand(table.table_id)

    def set_house_word(self, tournament_id: str, word: str, *, is_allowed: bool) -> None:
        """Allow or ban `word` at every table of the current round and of later rounds."""
        event = Event(EventType.ALLOW if is_allowed else EventType.BAN, word=normalize_word(word))
        with self._editor.modify_tournament(tournament_id) as tournament:
            table_ids = [table.table_id for table in tournament.current_round.tables]
            match = replace(
                self._games.tables.get(table_ids[0]).match, settings=tournament.settings
            )
            self.repository.update(replace(tournament, settings=match.apply_event(event).settings))
            for table_id in table_ids:
                self._editor.record_organizer_event(table_id, event)

    def set_round_count(self, tournament_id: str, round_count: int) -> None:
        """Change the number of reseated rounds, as when the evening runs late or early."""
        with self._editor.modify_tournament(tournament_id) as tournament:
            plan = replace(tournament.plan, round_count=round_count)
            current_number = tournament.current_round.number
            if tournament.plan.is_knockout(current_number):
                raise ConflictError("The knockout has begun, so the number of rounds is fixed.")
            if round_count < current_number:
                raise InvalidInputError(
                    f"rounds must be at least {current_number}, this round; got {round_count}."
                )
            self.repository.update(replace(tournament, plan=plan))
            # A later round no longer exists, or is now a knockout, which nobody can sit out.
            for entrant in tournament.entrants.values():
                rounds = entrant.skipped_rounds.intersection(range(round_count + 1))
                self.repository.entrants.update_availability(
                    replace(entrant, skipped_rounds=rounds)
                )

    def _reseat_round(self, tournament: Tournament) -> None:
        seating = progression.seat_round(tournament, len(tournament.rounds), self._random)
        self._editor.replace_waiting_tables(tournament, seating)

    def _close_round(self, tournament: Tournament) -> None:
        for table in tournament.current_round.tables:
            self._editor.abandon_active_hand(table.table_id)
        self.repository.rounds.close(tournament.id, tournament.current_round.number)


def _is_past_round(tournament: Tournament, round_number: int) -> bool:
    return tournament.get_round(round_number) is not tournament.current_round


def _can_reseat(tournament: Tournament) -> bool:
    return not tournament.current_round.has_started and tournament.current_round.closed_at is None
