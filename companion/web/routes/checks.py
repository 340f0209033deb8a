"""Routes that check a grid that belongs to no call."""

from flask import Blueprint, Response

from companion.rules.verdict import compute_verdict
from companion.web.auth import allow_guests
from companion.web.context import context
from companion.web.parsing import (
    accept_photo_upload,
    decode_json_body,
    parse_query_settings,
    read_grid_body,
    resolve_settings,
)
from companion.web.responses import make_cached_jpeg_response
from companion.web.schemas import convert_correction
from companion.web.views import JsonObject
from companion.web.views.inspection import serialize_check

blueprint = Blueprint("checks", __name__, url_prefix="/api")


@blueprint.post("/check")
@allow_guests
def check_photo() -> JsonObject:
    """Respond with the output of `companion check --json` for the uploaded photo."""
    settings = parse_query_settings()
    dictionary = context.games.word_lists.find_dictionary(settings)
    fetch_bytes = accept_photo_upload()
    classifier = context.classifiers.load_classifier(settings.reader, settings.edition)
    reading = context.photo_executor.read(fetch_bytes, settings.edition, classifier)
    return {"source": "upload"} | compute_verdict(reading, dictionary, game=settings.game).to_json()


@blueprint.post("/checks/<any(photo, typed):body_format>")
@blueprint.post("/games/<table_id>/checks/<any(photo, typed):body_format>")
@allow_guests
def create_check(body_format: str, table_id: str | None = None) -> JsonObject:
    settings = resolve_settings(table_id)
    check = context.checks.create(*read_grid_body(body_format, settings), table_id)
    return serialize_check(context.games, check, settings)


@blueprint.get("/checks/<check_id>")
@allow_guests
def get_check(check_id: str) -> JsonObject:
    return serialize_check(context.games, context.checks.get(check_id), parse_query_settings())


@blueprint.post("/checks/<check_id>/corrections")
@allow_guests
def correct_check(check_id: str) -> JsonObject:
    check, settings = context.checks.get(check_id), parse_query_settings()
    correction = convert_correction(decode_json_body())
    check = context.checks.correct_reading(check, correction, settings.edition)
    return serialize_check(context.games, check, settings)


@blueprint.get("/checks/<check_id>/photo")
@allow_guests
def get_photo(check_id: str) -> Response:
    return make_cached_jpeg_response(context.checks.get_jpeg(check_id))
