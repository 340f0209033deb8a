"""Routes for word lookups, and for managing word lists and editions."""

from flask import Blueprint, request

from companion.rules.edition import MAX_EDITION_BYTES, parse_edition
from companion.rules.validation import normalize_text, normalize_word
from companion.rules.word_list import MAX_WORD_LIST_BYTES
from companion.web.auth import allow_guests
from companion.web.context import context
from companion.web.parsing import accept_upload, parse_body, parse_query_settings, resolve_settings
from companion.web.schemas import EditionRequest, normalize_optional_name
from companion.web.views import JsonObject
from companion.web.views.words import (
    serialize_lookup,
    serialize_two_letter_words,
    serialize_upload_report,
)

DEFAULT_WORD_LIST_NAME = "Word list"
DEFAULT_EDITION_NAME = "my tiles"

blueprint = Blueprint("words", __name__, url_prefix="/api")


@blueprint.get("/word")
@blueprint.get("/games/<table_id>/word")
@allow_guests
def look_up_word(table_id: str | None = None) -> JsonObject:
    settings, word = resolve_settings(table_id), normalize_word(request.args.get("word", ""))
    return serialize_lookup(word, context.games.word_lists.load_dictionary(settings), settings)


@blueprint.get("/two-letter-words")
@blueprint.get("/games/<table_id>/two-letter-words")
@allow_guests
def list_two_letter_words(table_id: str | None = None) -> JsonObject:
    settings = resolve_settings(table_id)
    return serialize_two_letter_words(context.games.word_lists.load_dictionary(settings), settings)


@blueprint.post("/word-lists")
def add_word_list() -> JsonObject:
    name = normalize_text(request.args.get("name", ""), "name").strip() or DEFAULT_WORD_LIST_NAME
    edition, fetch_bytes = parse_query_settings().edition, accept_upload(MAX_WORD_LIST_BYTES)
    list_id, imported = context.games.word_lists.add(name, fetch_bytes(), edition)
    return {"id": list_id, "name": name} | serialize_upload_report(imported)


@blueprint.delete("/word-lists")
def delete_word_list() -> JsonObject:
    context.data.delete_word_list(normalize_text(request.args.get("name", ""), "name"))
    return {}


@blueprint.post("/editions")
def add_edition() -> JsonObject:
    request.max_content_length = MAX_EDITION_BYTES
    body = parse_body(EditionRequest)
    edition = parse_edition(body.tiles, normalize_optional_name(body.name) or DEFAULT_EDITION_NAME)
    context.editions.add(edition)
    return {"name": edition.name, "tiles": edition.tile_count}
