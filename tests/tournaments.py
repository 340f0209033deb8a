"""Drives a tournament through its services, with tables addressed by number."""

from random import Random

from companion.rules.settings import MatchSettings
from companion.rules.tournament.plan import Format, Plan
from companion.rules.tournament.progression import list_champions
from companion.rules.tournament.standings import rank_entrants
from companion.services.game import GameService
from companion.services.tournaments import TournamentService
from tests.matches import parse_event


class TournamentDriver:
    def __init__(self, database):
        self.games = GameService(database)
        self.service = TournamentService(database, self.games, Random(0))
        self.repository, self.roster = self.service.repository, self.service.roster
        self.id = None

    def create_tournament(self, names, format_name="rounds", settings=None, **plan_fields):
        plan = Plan(Format(format_name), **plan_fields)
        self.id = self.service.create_tournament(names, plan, MatchSettings(**settings or {}))
        return self

    def get_tournament(self):
        return self.repository.get(self.id)

    def get_table(self, number, round_number=None):
        tournament = self.get_tournament()
        round_ = tournament.get_round(round_number or len(tournament.rounds))
        return self.games.tables.get(round_.get_table(number).table_id)

    def get_seating(self):
        """Return the sorted names by table number, after comparing them with each table's seats."""
        tournament, seating = self.get_tournament(), {}
        for table in tournament.current_round.tables:
            names = sorted(tournament.entrants[item].name for item in table.entrant_ids)
            assert names == sorted(
                seat.name for seat in self.games.tables.get(table.table_id).seats
            )
            seating[table.number] = names
        return seating

    def arrange_seats(self, *groups):
        """Swap entrants until the tables hold `groups`, in order from table 1."""
        for number, group in enumerate(groups, 1):
            seated = set(self.get_seating()[number])
            for names in zip(seated - set(group), set(group) - seated, strict=True):
                self.service.swap_entrants(self.id, *names)

    def record_events(self, number, events, *, round_number=None, is_host=False, **event_fields):
        table_id = self.get_table(number, round_number).id
        for text in events.split(","):
            event = parse_event(text, **event_fields)
            self.service.tables.record_event(table_id, event, is_host=is_host)

    def finish_round(self):
        """Award one hand at each table to the name that sorts first."""
        for number, names in self.get_seating().items():
            self.record_events(number, f"split, award {names[0]}")

    def seat_next_round(self):
        self.service.seat_next_round(self.id)

    def get_standings(self):
        return rank_entrants(self.get_tournament())

    def get_wins(self):
        return {
            item.entrant.name: item.win_count for item in self.get_standings() if item.win_count
        }

    def get_champions(self):
        champions = list_champions(self.get_tournament(), self.get_standings())
        return [item.entrant.name for item in champions]
