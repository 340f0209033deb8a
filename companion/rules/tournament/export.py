"""The standings of a tournament as flat rows, for a CSV file."""

from companion.rules.tournament.standings import find_prizes, rank_entrants
from companion.rules.tournament.state import Tournament


def build_standings_rows(tournament: Tournament) -> list[dict[str, object]]:
    """Return a row for each entrant in rank order. The keys of a row are the columns, in order.

    `round_N` holds the hands won in round N, or None if the entrant did not play in it.
    """
    standings = rank_entrants(tournament)
    prizes = find_prizes(standings)
    holders_by_prize = {"longest word": prizes.longest_word, "fastest hand": prizes.fastest_hand}
    rows = []
    for standing in standings:
        entrant = standing.entrant
        row: dict[str, object] = {
            "rank": standing.rank,
            "player": entrant.name,
            "wins": standing.win_count,
            "rotten": standing.rotten_count,
            "opponent_wins": standing.opponent_win_count,
            "fastest": standing.fastest_seconds,
            "longest_word": standing.longest_word,
            "prizes": ", ".join(
                prize for prize, holders in holders_by_prize.items() if standing in holders
            ),
            "withdrew_in_round": entrant.withdrawal_round,
        }
        for round_ in tournament.rounds:
            table = round_.tables_by_entrant.get(entrant.id)
            win_count = table.wins[entrant.id] if table and table.has_started else None
            row[f"round_{round_.number}"] = win_count
        rows.append(row)
    return rows
