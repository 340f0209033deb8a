"""The evening's scoreboard: the active tables, and the hands won at them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from companion.rules.game import GAMES
from companion.store.history import HistoryRepository
from companion.store.tables import Table


@dataclass(frozen=True)
class Scoreboard:
    tables: list[Table]
    """The active tables, by number."""
    win_counts_by_game: dict[str, Counter[str]]
    """For each game's name, the hands won by each player in all matches at those tables."""

    @property
    def win_counts(self) -> list[tuple[str, int]]:
        """Each player's wins over the games that have opponents, highest first."""
        totals: Counter[str] = Counter()
        for game_name, win_counts in self.win_counts_by_game.items():
            if max(GAMES[game_name].deal_sizes) > 1:
                totals.update(win_counts)
        return totals.most_common()


def build_scoreboard(tables: list[Table], history: HistoryRepository) -> Scoreboard:
    # Sorting by length first puts "Table 9" before "Table 10".
    tables = sorted(tables, key=lambda table: (len(table.name), table.name))
    win_counts_by_game: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for table in tables:
        seat_win_counts = history.count_wins(table.id)
        win_counts = win_counts_by_game[table.match.settings.game.name]
        for seat in table.seats:
            if seat.id in seat_win_counts or seat.name in table.match.players:
                win_counts[seat.player.name] += seat_win_counts.get(seat.id, 0)
    return Scoreboard(tables, dict(win_counts_by_game))
