"""Serializes the all-time standings, as JSON and as CSV rows."""

from collections.abc import Sequence
from math import ceil

from companion.rules.game import GAMES
from companion.rules.standings import Standing
from companion.web.views import JsonObject

STANDING_COLUMNS = (
    *("game", "player", "matches", "hands", "rotten", "fastest", "longest_word", "fewest_words"),
    *("played", "win_percent"),
)
MAX_CHART_POINTS = 100


def serialize_standing(standing: Standing) -> JsonObject:
    return {
        "id": standing.player.id,
        "game": standing.game,
        "player": standing.player.name,
        "played": standing.played_count,
        "hands": standing.win_count,
        "win_rate": standing.win_rate,
        "matches": standing.match_count,
        "rotten": standing.rotten_count,
        "fastest": standing.fastest_seconds,
        "longest_word": standing.longest_word,
        "fewest_words": standing.fewest_words,
    }


def serialize_standing_row(standing: Standing) -> JsonObject:
    """Return a flat value for each of STANDING_COLUMNS."""
    win_rate = standing.win_rate
    return serialize_standing(standing) | {"win_percent": win_rate and 100 * win_rate}


def serialize_standings(standings: Sequence[Standing]) -> JsonObject:
    """Group `standings` by game, in their given order, omitting games that have none."""
    return {
        "games": [
            {"name": game.name, "title": game.title, "players": _serialize_players(game_standings)}
            for game in GAMES.values()
            if (game_standings := [item for item in standings if item.game == game.name])
        ]
    }


def _serialize_players(standings: Sequence[Standing]) -> list[JsonObject]:
    """Serialize the `standings` of one game, with head-to-head records and wins over time."""
    wins_against = {standing.player: standing.wins_against for standing in standings}
    return [
        serialize_standing(standing)
        | {
            "head_to_head": [
                {
                    "player": opponent.name,
                    "played": hand_count,
                    "won": standing.wins_against[opponent],
                    "lost": wins_against[opponent][standing.player],
                }
                for opponent, hand_count in sorted(
                    standing.shared_hand_counts.items(), key=lambda item: (-item[1], item[0].name)
                )
            ],
            "wins_over_time": _sample_cumulative_wins(standing.win_timestamps),
        }
        for standing in standings
    ]


def _sample_cumulative_wins(win_timestamps: Sequence[float]) -> list[tuple[float, int]]:
    """Return up to MAX_CHART_POINTS pairs of (Unix time, wins so far), ending with the latest."""
    timestamps = sorted(win_timestamps)
    step = ceil(len(timestamps) / MAX_CHART_POINTS) or 1
    return [(timestamps[count - 1], count) for count in range(len(timestamps), 0, -step)][::-1]
