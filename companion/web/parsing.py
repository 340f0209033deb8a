"""Reads the current request's body and query string into validated values."""

import json
from collections.abc import Callable
from contextlib import suppress
from copy import replace
from functools import partial
from http import HTTPStatus

from flask import abort, request

from companion.errors import InvalidInputError
from companion.rules.events import Event, EventType
from companion.rules.reading import Reading
from companion.rules.settings import MatchSettings
from companion.rules.typed_grid import parse_typed_grid
from companion.store.json_validation import convert_json, format_mismatch
from companion.store.submissions import StoredImage
from companion.vision.photo import MAX_PHOTO_BYTES
from companion.web.context import context
from companion.web.schemas import (
    MAX_INTEGER,
    SettingsQuery,
    TypedGridRequest,
    convert_body,
    normalize_optional_name,
    normalize_optional_text,
)

MAX_FRAME_BYTES = 10_000_000


def decode_json_body() -> object:
    """Decode the body whatever its Content-Type, since `curl -d` declares a form."""
    try:
        # Unlike msgspec, json accepts UTF-16 and a byte order mark, as Windows tools write.
        return json.loads(request.get_data())
    except (ValueError, RecursionError) as error:
        raise InvalidInputError("The body is not JSON.") from error


def parse_body[T](schema: type[T]) -> T:
    return convert_body(decode_json_body(), schema)


def accept_upload(max_bytes: int) -> Callable[[], bytes]:
    """Return a function that reads the body. Abort with 413 now if it exceeds `max_bytes`."""
    request.max_content_length = max_bytes
    if (request.content_length or 0) > max_bytes:
        abort(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return partial(request.get_data, cache=False)


def accept_photo_upload() -> Callable[[], bytes]:
    return accept_upload(MAX_PHOTO_BYTES)


def accept_frame_upload() -> Callable[[], bytes]:
    return accept_upload(MAX_FRAME_BYTES)


def parse_query_integer(name: str) -> int | None:
    """Return the query parameter `name`, from 0 to MAX_INTEGER, or None if it is absent."""
    if (text := request.args.get(name)) is None:
        return None
    with suppress(ValueError):
        if 0 <= (value := int(text)) <= MAX_INTEGER:
            return value
    expected = f"a whole number from 0 to {MAX_INTEGER}"
    raise InvalidInputError(format_mismatch(name, expected, text))


def parse_query_settings() -> MatchSettings:
    """Return the match settings in the query string of a request that belongs to no table."""
    parameters = {name: request.args.get(name) for name in SettingsQuery.__struct_fields__}
    options = convert_json(parameters, SettingsQuery, "The query").to_options()
    settings = context.match_setup.resolve_settings(options)
    game = settings.game.with_options(player_count=parse_query_integer("players"))
    return replace(settings, game=game)


def resolve_settings(table_id: str | None) -> MatchSettings:
    """Return the settings of the table `table_id`, or those in the query string if it is None."""
    return context.games.tables.get(table_id).match.settings if table_id else parse_query_settings()


def parse_query_show_event() -> Event:
    """Return the `show` event of a request whose body is a grid or a correction."""
    return Event(
        EventType.SHOW,
        id=normalize_optional_text(request.args.get("id"), "id"),
        hand_number=parse_query_integer("hand"),
        seen_version=parse_query_integer("version"),
        player=normalize_optional_name(request.args.get("player")),
        submission_id=parse_query_integer("exhibit"),
    )


def read_grid_body(body_format: str, settings: MatchSettings) -> tuple[Reading, StoredImage | None]:
    """Read the grid in the body: a file if `body_format` is "photo", or JSON if it is "typed"."""
    if body_format == "typed":
        return parse_typed_grid(parse_body(TypedGridRequest).grid, settings.edition), None
    return context.photo_executor.read_with_image(
        accept_photo_upload(),
        settings.edition,
        context.classifiers.load_classifier(settings.reader, settings.edition),
        is_downscaled="shrunk" in request.args,
    )
