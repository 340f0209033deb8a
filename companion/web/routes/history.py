"""Routes for past hands and all-time standings, as JSON and as CSV."""

from flask import Blueprint, Response

from companion.web.auth import allow_guests
from companion.web.context import context
from companion.web.parsing import parse_query_integer
from companion.web.responses import make_csv_response
from companion.web.views import JsonObject
from companion.web.views.history import (
    HISTORY_COLUMNS,
    serialize_csv_rows,
    serialize_entry,
    serialize_page,
)
from companion.web.views.inspection import serialize_submission
from companion.web.views.standings import (
    STANDING_COLUMNS,
    serialize_standing_row,
    serialize_standings,
)

blueprint = Blueprint("history", __name__, url_prefix="/api")


@blueprint.get("/history")
def get_history() -> JsonObject:
    return serialize_page(context.games.history.get_page(None, parse_query_integer("before")))


@blueprint.get("/games/<table_id>/history")
@allow_guests
def get_table_history(table_id: str) -> JsonObject:
    table = context.games.tables.get(table_id)
    return serialize_page(context.games.history.get_page(table.id, parse_query_integer("before")))


@blueprint.get("/games/<table_id>/history/<int(max=2147483647):entry_id>")
@allow_guests
def get_history_entry(table_id: str, entry_id: int) -> JsonObject:
    entry = context.games.history.get_entry(table_id, entry_id)
    inspection = entry.submission_id and serialize_submission(
        context.games, table_id, entry.submission_id, entry.settings, entry.result.held_count
    )
    return serialize_entry(entry) | {"inspection": inspection}


@blueprint.get("/standings")
def get_standings() -> JsonObject:
    return serialize_standings(context.games.history.list_standings())


@blueprint.get("/history.csv")
def export_history() -> Response:
    games = context.games
    rows = serialize_csv_rows(games.history.iterate_entries(), games.tables.list_names())
    return make_csv_response("bananagrams-hands.csv", HISTORY_COLUMNS, rows)


@blueprint.get("/standings.csv")
def export_standings() -> Response:
    rows = map(serialize_standing_row, context.games.history.list_standings())
    return make_csv_response("bananagrams-standings.csv", STANDING_COLUMNS, rows)
