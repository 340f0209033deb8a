"""The app factory."""

from collections.abc import Collection
from http import HTTPStatus
from pathlib import Path

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from companion.errors import ConflictError, InvalidInputError, NotFoundError, StorageError
from companion.services.errors import OriginalRequiredError, OverloadedError, ResourceInUseError
from companion.services.photo_executor import PhotoReader
from companion.web.auth import authorize_request
from companion.web.context import EXTENSION_NAME, AppContext, context
from companion.web.network import build_origin, parse_hostname
from companion.web.routes import (
    backups,
    calls,
    camera,
    checks,
    games,
    history,
    joining,
    phone_camera,
    players,
    scans,
    tile_sets,
    tournaments,
    words,
)

MAX_JSON_BYTES = 200_000

_ROUTE_MODULES = (
    joining,
    games,
    calls,
    camera,
    phone_camera,
    checks,
    scans,
    words,
    tile_sets,
    history,
    players,
    backups,
    tournaments,
)
_ERROR_STATUSES: frozendict[type[InvalidInputError], HTTPStatus] = frozendict(
    {
        ConflictError: HTTPStatus.CONFLICT,
        NotFoundError: HTTPStatus.NOT_FOUND,
        OriginalRequiredError: HTTPStatus.UNPROCESSABLE_ENTITY,
        OverloadedError: HTTPStatus.TOO_MANY_REQUESTS,
        ResourceInUseError: HTTPStatus.CONFLICT,
        StorageError: HTTPStatus.INSUFFICIENT_STORAGE,
    }
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    # The page's URL contains the token, which must not reach linked sites.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    data_directory: Path,
    read_photo: PhotoReader,
    *,
    bind_address: str = "127.0.0.1",
    allowed_hosts: Collection[str] = (),
    camera_index: int | None = None,
) -> Flask:
    """Return an app that stores its data in `data_directory` and reads grids with `read_photo`.

    `allowed_hosts` are accepted in the Host header, besides this machine's own names.
    `camera_index` is the device for OpenCV to open. If it is None, a browser sends the frames.
    """
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_JSON_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions[EXTENSION_NAME] = AppContext(
        data_directory, read_photo, bind_address, allowed_hosts, camera_index
    )
    app.before_request(authorize_request)
    app.after_request(_add_response_headers)
    app.register_error_handler(InvalidInputError, _handle_input_error)
    app.register_error_handler(HTTPException, _handle_http_error)
    for module in _ROUTE_MODULES:
        app.register_blueprint(module.blueprint)
    return app


def _add_response_headers(response: Response) -> Response:
    response.headers.update(_SECURITY_HEADERS)
    if request.endpoint == "joining.get_page" and response.status_code < HTTPStatus.BAD_REQUEST:
        _allow_tls_probe(response)
    response.headers.setdefault("Cache-Control", "no-store")
    # The Windows registry can map .js to text/plain, which browsers reject for a module.
    if request.endpoint == "static" and request.path.endswith(".js"):
        response.mimetype = "text/javascript"
    return response


def _allow_tls_probe(response: Response) -> None:
    """Let the page request the TLS port, which tells it whether the certificate is accepted."""
    if ports := context.network.ports:
        tls_origin = build_origin("https", parse_hostname(request.host), ports.tls)
        response.headers["Content-Security-Policy"] += f"; connect-src 'self' {tls_origin}"


def _handle_input_error(error: InvalidInputError) -> tuple[Response, int]:
    return jsonify(error=str(error)), _ERROR_STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)


def _handle_http_error(error: HTTPException) -> tuple[Response, int]:
    message = error.description
    if isinstance(error, RequestEntityTooLarge):
        limit_megabytes = (request.max_content_length or 0) / 10**6
        message = f"The upload is over the limit of {limit_megabytes:g} MB."
    return jsonify(error=message), error.code or HTTPStatus.INTERNAL_SERVER_ERROR
