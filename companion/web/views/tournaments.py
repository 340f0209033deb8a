"""Serializes a tournament for its organizer and its projector. The result has no token."""

from collections.abc import Iterable
from copy import replace

from companion.rules.match import Match
from companion.rules.tournament import progression
from companion.rules.tournament.roster import ParsedRoster
from companion.rules.tournament.standings import EntrantStanding, find_prizes, rank_entrants
from companion.rules.tournament.state import Round, RoundTable, Tournament
from companion.rules.word_data import is_offensive
from companion.web.context import AppContext
from companion.web.views import JsonObject
from companion.web.views.tables import get_phase, serialize_game


def serialize_tournament(
    context: AppContext, tournament_id: str, *, is_public: bool = False
) -> JsonObject:
    """With `is_public`, return the projector's view.

    It has bunch counts, masks offensive words, and omits the house words and reseated rounds.
    """
    repository = context.tournaments.repository
    with context.database.lock:
        tournament = repository.get(tournament_id)
        stations = repository.stations.list_all(tournament_id)
        round_, plan, settings = tournament.current_round, tournament.plan, tournament.settings
        matches = {
            table.number: context.games.tables.get(table.table_id).match
            for table in round_.tables
            if table.has_started and not table.is_finished
        }
    standings = rank_entrants(tournament)
    if is_public:
        standings = [_mask_offensive_word(item, tournament) for item in standings]
    prizes = find_prizes(standings)
    eligible_ids = progression.list_eligible_ids(tournament, round_.number)
    state = {
        "id": tournament.id,
        "name": tournament.name,
        "format": plan.format,
        "rounds": plan.round_count,
        "round_minutes": plan.round_minutes,
        "game": serialize_game(settings.game),
        "wins_needed": settings.wins_needed,
        "best_of": settings.best_of,
        **_serialize_round(tournament, round_, matches),
        "started_at": round_.started_at,
        "finished": round_.is_finished,
        "over": progression.is_tournament_over(tournament),
        "tied": [table.number for table in progression.list_tied_tables(tournament, round_)],
        "calling": [station.number for station in stations if station.called_at is not None],
        "unseated": _list_names(
            tournament, (item for item in eligible_ids if item not in round_.tables_by_entrant)
        ),
        "earlier_rounds": [
            _serialize_round(tournament, item, {})
            for item in tournament.rounds[:-1]
            if not is_public or plan.is_knockout(item.number)
        ],
        "standings": [_serialize_standing(item) for item in standings],
        "champions": [
            item.entrant.name for item in progression.list_champions(tournament, standings)
        ],
        "prizes": {
            "longest_word": [_serialize_standing(item) for item in prizes.longest_word],
            "fastest_hand": [_serialize_standing(item) for item in prizes.fastest_hand],
        },
    }
    if is_public:
        return state | {"bunches": _get_bunch_counts(matches)}
    return state | {"allowed": sorted(settings.allowed), "banned": sorted(settings.banned)}


def serialize_parsed_roster(roster: ParsedRoster) -> JsonObject:
    return {
        "players": roster.names,
        "duplicates": [
            {"line": line.number, "text": line.text, "first_line": first_line_number}
            for line, first_line_number in roster.duplicates
        ],
        "skipped": [{"line": line.number, "text": line.text} for line in roster.skipped_lines],
    }


def _serialize_round(
    tournament: Tournament, round_: Round, matches: dict[int, Match]
) -> JsonObject:
    """`matches` has the match of each table in play, by table number."""
    return {
        "round": round_.number,
        "title": progression.format_round_title(tournament, round_),
        "knockout": tournament.plan.is_knockout(round_.number),
        "tables": [
            _serialize_table(tournament, table, matches.get(table.number))
            for table in round_.tables
        ],
    }


def _serialize_table(tournament: Tournament, table: RoundTable, match: Match | None) -> JsonObject:
    entrants = tournament.entrants
    return {
        "number": table.number,
        "game": table.table_id,
        "players": _list_names(tournament, table.entrant_ids),
        "absent": _list_names(
            tournament, (item for item in table.entrant_ids if item not in table.available_ids)
        ),
        "wins": {entrants[item].name: table.wins[item] for item in table.entrant_ids},
        "winner": None if table.winner_id is None else entrants[table.winner_id].name,
        "entered": table.entered_wins is not None,
        "status": _get_status(table, match),
    }


def _get_bunch_counts(matches: dict[int, Match]) -> dict[int, int]:
    """Return the bunch count by table number, for each hand in play whose bunch is counted."""
    hands = {
        number: item.get_active_hand() for number, item in matches.items() if item.has_active_hand
    }
    return {
        number: hand.bunch_count
        for number, hand in hands.items()
        if hand.game.has_dumps and not hand.has_unreported_peels
    }


def _get_status(table: RoundTable, match: Match | None) -> str:
    if match:
        return get_phase(match)
    if not table.is_finished:
        return "seated"
    return "walkover" if table.is_walkover and table.entered_wins is None else "finished"


def _serialize_standing(standing: EntrantStanding) -> JsonObject:
    entrant = standing.entrant
    return {
        "rank": standing.rank,
        "player": entrant.name,
        "wins": standing.win_count,
        "rotten": standing.rotten_count,
        "opponent_wins": standing.opponent_win_count,
        "fastest": standing.fastest_seconds,
        "longest_word": standing.longest_word or None,
        "played": standing.played_round_count,
        "withdrawn": entrant.withdrawal_round is not None,
        "sits_out": sorted(entrant.skipped_rounds),
    }


def _mask_offensive_word(standing: EntrantStanding, tournament: Tournament) -> EntrantStanding:
    word = standing.longest_word
    if word and is_offensive(word, tournament.settings.edition.language):
        return replace(standing, longest_word="•" * len(word))
    return standing


def _list_names(tournament: Tournament, entrant_ids: Iterable[int]) -> list[str]:
    return [tournament.entrants[entrant_id].name for entrant_id in entrant_ids]
