"""Authentication and authorization. A route needs the host token unless it has `allow_guests`."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import cast

from flask import abort, current_app, g, request

from companion.web.context import context
from companion.web.tournament_auth import (
    TournamentAccess,
    authorize_tournament_request,
    find_tournament_access,
)

_MISSING_TOKEN_MESSAGE = (
    "This needs a token, and a table's old link stops working once the host renews it. "
    "Scan the QR code, or open the link that `companion serve` printed."
)


@dataclass(frozen=True)
class Principal:
    """The access that a request's token grants. The guest token has the defaults."""

    is_host: bool = False
    table_id: str | None = None
    tournament: TournamentAccess | None = None
    camera_token: str | None = None


def allow_guests[View: Callable[..., object]](view: View) -> View:
    """Let any valid token call `view`, or only that table's token if it has a `table_id`."""
    view.allows_guests = True  # type: ignore[attr-defined]
    return view


def allow_cameras[View: Callable[..., object]](view: View) -> View:
    """Let a phone camera's token call `view`. It is refused by every other route."""
    view.allows_cameras = True  # type: ignore[attr-defined]
    return view


def get_principal() -> Principal:
    return cast(Principal, g.principal)


def authorize_request() -> None:
    """Abort with 401 or 403 unless the request's host, origin and token allow its route."""
    if not context.network.is_allowed_host(request.host):
        abort(
            HTTPStatus.FORBIDDEN, "This is not one of the laptop's names. Add it with --allow-host."
        )
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        abort(HTTPStatus.FORBIDDEN, "Calls from other sites are refused.")
    # Static files contain no user data, and a JavaScript import cannot send a token.
    if request.endpoint == "static":
        return
    principal = g.principal = _authenticate_request()
    if principal.is_host or request.endpoint is None:
        return
    view = current_app.view_functions[request.endpoint]
    if principal.camera_token:
        if not getattr(view, "allows_cameras", False):
            abort(HTTPStatus.FORBIDDEN, "A camera's link can only send frames.")
        return
    if not getattr(view, "allows_guests", False):
        abort(HTTPStatus.FORBIDDEN, "Only the host may do that.")
    if (request.view_args or {}).get("table_id", principal.table_id) != principal.table_id:
        abort(HTTPStatus.FORBIDDEN, "This link is not for that table.")
    authorize_tournament_request(principal.tournament)


def _authenticate_request() -> Principal:
    authorization = request.authorization
    token = (authorization and authorization.token) or request.args.get("token", "")
    if secrets.compare_digest(token.encode(), context.host_token.encode()):
        return Principal(is_host=True)
    if secrets.compare_digest(token.encode(), context.guest_token.encode()):
        return Principal()
    table_id = context.games.tables.find_id_by_token(token)
    tournament = find_tournament_access(token)
    if table_id is None and tournament is None:
        if context.camera.tokens.is_valid_token(token):
            return Principal(camera_token=token)
        abort(HTTPStatus.UNAUTHORIZED, _MISSING_TOKEN_MESSAGE)
    return Principal(table_id=table_id, tournament=tournament)
