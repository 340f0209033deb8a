"""Routes for tables: creation, state, events, deletion and the scoreboard."""

import time

from flask import Blueprint, Response, current_app

from companion.rules.game import GAMES
from companion.web.auth import allow_guests, get_principal
from companion.web.context import context, get_context
from companion.web.parsing import decode_json_body, parse_body
from companion.web.responses import make_event_stream_response, make_overview_stream_response
from companion.web.schemas import CreateGameRequest, EventRequest, convert_body
from companion.web.views import JsonObject
from companion.web.views.tables import serialize_game, serialize_scoreboard, serialize_table_state
from companion.web.views.words import serialize_edition

blueprint = Blueprint("games", __name__, url_prefix="/api")


@blueprint.get("/choices")
@allow_guests
def list_choices() -> JsonObject:
    tile_sets, error_messages = context.classifiers.tile_sets.load_all()
    return {
        "games": [serialize_game(game) for game in GAMES.values()],
        "dictionaries": context.games.word_lists.list_all(),
        "editions": [serialize_edition(edition) for edition in context.editions.list_all()],
        "tile_sets": [
            {"name": tile_set.name, "edition": tile_set.edition.name} for tile_set in tile_sets
        ],
        # The messages contain file paths.
        "unusable_tile_sets": error_messages if get_principal().is_host else [],
    }


@blueprint.get("/last-game")
def get_last_game() -> JsonObject:
    """Respond with the body that created the latest table, which prefills the page's form."""
    body = context.settings.get_last_game()
    if latest_id := context.games.word_lists.find_latest_id(body.get("dictionary") or ""):
        body["dictionary"] = latest_id
    return body


@blueprint.post("/games")
def create_table() -> JsonObject:
    body = decode_json_body()
    game_request = convert_body(body, CreateGameRequest)
    match = context.match_setup.create_match(game_request.to_options(), game_request.players)
    table = context.games.create_table(match)
    context.settings.set_last_game(body)
    return serialize_table_state(context, table.id)


@blueprint.get("/games")
def get_scoreboard() -> JsonObject:
    return serialize_scoreboard(context.games.get_scoreboard())


@blueprint.get("/games/stream")
def stream_scoreboard() -> Response:
    games = context.games
    return make_overview_stream_response(lambda: serialize_scoreboard(games.get_scoreboard()))


@blueprint.get("/games/<table_id>")
@allow_guests
def get_table_state(table_id: str) -> JsonObject:
    return serialize_table_state(context, table_id)


@blueprint.get("/games/<table_id>/stream")
@allow_guests
def stream_table_state(table_id: str) -> Response:
    app_context, is_host = get_context(current_app), get_principal().is_host
    tables = app_context.games.tables
    token = tables.get(table_id).token
    return make_event_stream_response(
        table_id,
        lambda: serialize_table_state(app_context, table_id),
        is_token_valid=lambda: is_host or tables.find_id_by_token(token) is not None,
    )


@blueprint.post("/games/<table_id>/events")
@allow_guests
def record_event(table_id: str) -> JsonObject:
    event = parse_body(EventRequest).to_event(time.time())
    context.tournaments.tables.record_event(table_id, event, is_host=get_principal().is_host)
    return serialize_table_state(context, table_id)


@blueprint.post("/games/<table_id>/put-away")
def archive_table(table_id: str) -> JsonObject:
    context.games.archive_table(table_id)
    return {}


@blueprint.delete("/games/<table_id>")
def delete_table(table_id: str) -> JsonObject:
    context.tournaments.tables.require_standalone_table(table_id)
    context.data.delete_table(table_id)
    return {}


@blueprint.delete("/games")
def delete_all_tables() -> JsonObject:
    context.data.delete_all_tables()
    return {}
