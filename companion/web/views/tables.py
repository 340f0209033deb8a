"""Serializes a table's state and the scoreboard."""

from companion.rules.event_descriptions import describe_event
from companion.rules.game import GAMES, Game
from companion.rules.hand import Call, Ruling
from companion.rules.match import Match
from companion.services.game import GameService
from companion.services.scoreboard import Scoreboard
from companion.store.tables import Table
from companion.web.context import AppContext
from companion.web.views import JsonObject
from companion.web.views.camera import serialize_camera_status
from companion.web.views.inspection import serialize_submission
from companion.web.views.standings import serialize_standing
from companion.web.views.stations import serialize_table_position


def serialize_scoreboard(scoreboard: Scoreboard) -> JsonObject:
    return {
        "tables": [_serialize_summary(table) for table in scoreboard.tables],
        "wins": scoreboard.win_counts,
        "games": [
            {"name": name, "title": GAMES[name].title, "wins": win_counts.most_common()}
            for name, win_counts in scoreboard.win_counts_by_game.items()
        ],
    }


def serialize_table_state(context: AppContext, table_id: str) -> JsonObject:
    games = context.games
    table = games.tables.get(table_id)
    match, hand, settings = table.match, table.match.hand, table.match.settings
    ruling = hand.winning_ruling if hand else None
    last_event = table.undoable_event
    camera_update = context.camera.publisher.get_latest_update(table_id)
    camera_status = camera_update.status
    state = _serialize_summary(table) | {
        "tiles": settings.tile_count,
        "deal": match.deal_sizes,
        "edition": settings.edition.name,
        "reader": settings.reader,
        "dictionary": games.word_lists.get(settings.dictionary, settings.edition).name,
        "allowed": sorted(settings.allowed),
        "banned": sorted(settings.banned),
        "wild_tiles": settings.allows_wild_tiles,
        "tournament": serialize_table_position(context.tournaments.repository, table_id),
        "undoes": last_event.type if last_event else None,
        "undo_label": describe_event(last_event, settings.game) if last_event else None,
        "undo_host_only": games.is_undo_host_only(table),
        "counter": _serialize_counter(match) if match.has_active_hand else None,
        "calls": [_serialize_call(games, table, call) for call in hand.calls] if hand else [],
        "win": _serialize_ruling(ruling) if ruling else None,
        "camera": serialize_camera_status(camera_status) if camera_status else None,
        "camera_at": camera_update.timestamp,
    }
    if len(match.players) == 1:
        player = table.get_seat(match.players[0]).player
        state["bests"] = serialize_standing(games.history.get_standing(settings.game.name, player))
    return state


def serialize_game(game: Game) -> JsonObject:
    return {
        "name": game.name,
        "title": game.title,
        "in_brief": game.description,
        "shape": game.shape,
        "peels": game.has_peels,
        "dumps": game.has_dumps,
        "draw": game.draw_count,
        "corners": game.corners,
        "seats": [min(game.deal_sizes), max(game.deal_sizes)],
        "pairs_to_win": game.pairs_to_win.get(game.player_count or 0),
    }


def _serialize_summary(table: Table) -> JsonObject:
    """Return the part of the state of `table` that the scoreboard includes."""
    match, hand = table.match, table.match.hand
    return {
        "id": table.id,
        "name": table.name,
        "version": table.version,
        "game": serialize_game(match.settings.game),
        "phase": get_phase(match),
        "players": match.players,
        "wins": match.win_counts,
        "wins_needed": match.settings.wins_needed,
        "best_of": match.settings.best_of,
        "champion": match.champion,
        "hand": match.hand_count,
        "bunch": hand.bunch_count if hand else match.settings.tile_count,
        "out": hand.eliminated_players if hand else [],
        "winner": hand.winning_ruling.player if hand and hand.winning_ruling else None,
    }


def get_phase(match: Match) -> str:
    if match.has_active_hand:
        return "called" if match.get_active_hand().calls else "playing"
    return "champion" if match.champion else "ready"


def _serialize_counter(match: Match) -> JsonObject:
    hand = match.get_active_hand()
    return {
        "started_at": hand.started_at,
        "bunch_at_split": hand.tile_count - sum(match.deal_sizes.values()),
        "still_in": list(hand.held_counts),
        "peels_left": hand.remaining_peel_count,
        "can_dump": hand.can_dump,
        "live": not hand.remaining_peel_count,
        "in_use": not hand.has_unreported_peels,
        "turn": hand.current_player,
    }


def _serialize_ruling(ruling: Ruling) -> JsonObject:
    return {
        "kind": ruling.kind,
        "player": ruling.player,
        "seconds": ruling.seconds,
        "exhibit": ruling.submission_id,
    }


def _serialize_call(games: GameService, table: Table, call: Call) -> JsonObject:
    hand, settings = table.match.get_active_hand(), table.match.settings
    submission_id = call.submission_id
    is_size_unknown = hand.has_unreported_peels and call.tile_count is None
    return {
        "id": table.timeline.get_call_id(call.player),
        "player": call.player,
        "seconds": call.seconds,
        "returns": hand.count_returned_tiles(call),
        "estimated_tiles": hand.estimate_final_count(call.player) if is_size_unknown else None,
        "misfit": hand.describe_count_mismatch(call),
        "inspection": submission_id
        and serialize_submission(
            games, table.id, submission_id, settings, hand.get_exact_held_count(call.player)
        ),
    }
