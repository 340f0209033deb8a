"""Builds the responses that are not a JSON document: images, event streams and CSV files."""

import csv
import io
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import segno
from flask import Response, request

from companion.errors import InvalidInputError
from companion.services.event_bus import SCOREBOARD_TOPIC
from companion.web.context import context
from companion.web.views import JsonObject

PING_INTERVAL_SECONDS = 5
_POLL_INTERVAL_SECONDS = 1
_OVERVIEW_PAUSE_SECONDS = 0.03
_FORMULA_PREFIXES = ("=", "+", "-", "@")


def make_cached_jpeg_response(jpeg: bytes) -> Response:
    # The page requests the same image once for each doubt that it shows a crop of.
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def make_qr_code_response(link: str) -> Response:
    # Phone cameras do not read Micro QR codes, and some need a light background.
    qr_code = segno.make(link, micro=False)
    qr_code.save(buffer := io.BytesIO(), kind="svg", light="#fff", omitsize=True)
    return Response(buffer.getvalue(), mimetype="image/svg+xml")


def make_event_stream_response(
    topic: str,
    get_state: Callable[[], JsonObject],
    *,
    is_token_valid: Callable[[], bool] = lambda: True,
    pause_seconds: float = 0,
    is_polled: bool = False,
) -> Response:
    """Send the result of `get_state` as a server-sent event, now and whenever `topic` changes.

    All streams of one URL path share each result, so it must not depend on the token.
    The stream ends once `is_token_valid` returns False. The changes within `pause_seconds` of a
    message are coalesced. With `is_polled`, a change that `topic` does not announce is sent within
    _POLL_INTERVAL_SECONDS. Both callbacks run outside the request context.
    """
    event_bus = context.games.event_bus
    subscription = event_bus.subscribe(topic)
    is_disconnected = request.environ.get("waitress.client_disconnected", lambda: False)
    path = request.path

    def build_message() -> str:
        return f"data: {json.dumps(get_state())}\n\n"

    def generate_messages() -> Iterator[str]:
        next_ping_time, previous_message = 0.0, ""
        while not event_bus.is_closed and not is_disconnected():
            if time.monotonic() >= next_ping_time:
                next_ping_time = time.monotonic() + PING_INTERVAL_SECONDS
                yield f"event: ping\ndata: {time.time()}\n\n"
            has_changed = event_bus.wait_for_change(subscription, _POLL_INTERVAL_SECONDS)
            if not (has_changed or is_polled):
                continue
            # When the stream ends, the page makes an ordinary request to get the error.
            try:
                message = (
                    subscription.get_message(path, build_message)
                    if has_changed
                    else build_message()
                )
            except InvalidInputError:
                return
            if not is_token_valid():
                return
            if has_changed or message != previous_message:
                yield (previous_message := message)
                if pause_seconds:
                    time.sleep(pause_seconds)

    response = Response(generate_messages(), mimetype="text/event-stream")
    response.call_on_close(lambda: event_bus.unsubscribe(subscription))
    return response


def make_overview_stream_response(
    get_state: Callable[[], JsonObject],
    *,
    is_token_valid: Callable[[], bool] = lambda: True,
    is_polled: bool = False,
) -> Response:
    """Stream a state that covers many tables, at a rate that leaves time for their events."""
    return make_event_stream_response(
        SCOREBOARD_TOPIC,
        get_state,
        is_token_valid=is_token_valid,
        pause_seconds=_OVERVIEW_PAUSE_SECONDS,
        is_polled=is_polled,
    )


def make_csv_response(
    file_name: str, columns: Sequence[str], rows: Iterable[JsonObject]
) -> Response:
    """Stream the `columns` of `rows` as an attachment named `file_name`."""
    lines = (_format_csv_line([_format_cell(row[column]) for column in columns]) for row in rows)
    # Without the byte order mark, Excel does not decode the file as UTF-8.
    response = Response(chain(["\ufeff", _format_csv_line(columns)], lines), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=file_name)
    return response


def _format_csv_line(cells: Sequence[object]) -> str:
    # Quoting keeps a name in one cell in spreadsheets that also split on semicolons.
    csv.writer(buffer := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return buffer.getvalue()


def _format_cell(value: object) -> object:
    """Round a float, and escape text that a spreadsheet would evaluate as a formula."""
    if isinstance(value, float):
        return round(value, 1)
    is_formula = isinstance(value, str) and value.startswith(_FORMULA_PREFIXES)
    return f"'{value}" if is_formula else value
