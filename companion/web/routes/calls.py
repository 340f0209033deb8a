"""Routes for the grid of an open call: submitting it, correcting it and fetching its photo."""

from functools import partial

from flask import Blueprint, Response

from companion.web.auth import allow_guests
from companion.web.context import context
from companion.web.parsing import (
    decode_json_body,
    parse_body,
    parse_query_show_event,
    read_grid_body,
)
from companion.web.responses import make_cached_jpeg_response
from companion.web.schemas import AttachCheckRequest, convert_correction
from companion.web.views import JsonObject
from companion.web.views.tables import serialize_table_state

blueprint = Blueprint("calls", __name__, url_prefix="/api/games/<table_id>")


@blueprint.post("/<any(photo, typed):body_format>")
@allow_guests
def submit_grid(table_id: str, body_format: str) -> JsonObject:
    event = parse_query_show_event()
    context.games.submit_grid(table_id, event, partial(read_grid_body, body_format))
    return serialize_table_state(context, table_id)


@blueprint.post("/check")
@allow_guests
def attach_check(table_id: str) -> JsonObject:
    """Submit a grid that was scanned, or read before its caller was named."""
    event, check_id = parse_query_show_event(), parse_body(AttachCheckRequest).check
    context.games.submit_grid(
        table_id, event, lambda _: context.checks.get_grid(check_id, table_id)
    )
    return serialize_table_state(context, table_id)


@blueprint.post("/corrections")
@allow_guests
def correct_reading(table_id: str) -> JsonObject:
    event, body = parse_query_show_event(), decode_json_body()
    context.games.correct_reading(table_id, event, partial(convert_correction, body))
    return serialize_table_state(context, table_id)


@blueprint.get("/photos/<int(max=2147483647):image_id>")
@allow_guests
def get_photo(table_id: str, image_id: int) -> Response:
    return make_cached_jpeg_response(context.games.submissions.get_jpeg(table_id, image_id))
