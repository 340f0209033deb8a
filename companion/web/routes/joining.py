"""Routes for the page, and for the invitation links and QR codes that lead to it."""

from flask import Blueprint, Response, current_app

from companion.errors import InvalidInputError
from companion.rules.validation import normalize_text
from companion.store.json_validation import format_mismatch
from companion.vision.photo import MAX_PHOTO_BYTES
from companion.web.auth import allow_guests, get_principal
from companion.web.context import context
from companion.web.invitations import build_invitation_link, get_invitation_host
from companion.web.parsing import parse_body
from companion.web.responses import make_qr_code_response
from companion.web.schemas import AddressRequest
from companion.web.views import JsonObject

blueprint = Blueprint("joining", __name__)


@blueprint.get("/")
@allow_guests
def get_page() -> Response:
    return current_app.send_static_file("index.html")


@blueprint.get("/api/me")
@allow_guests
def describe_principal() -> JsonObject:
    principal = get_principal()
    return {
        "is_host": principal.is_host,
        "table": principal.table_id,
        "tournament": principal.tournament,
        "photo_limit": MAX_PHOTO_BYTES,
        "has_camera": context.camera.camera_index is not None,
        "ports": context.network.ports,
    }


@blueprint.get("/api/invitation")
@blueprint.get("/api/games/<table_id>/invitation")
@allow_guests
def get_invitation(table_id: str | None = None) -> JsonObject:
    return {
        "link": _build_invitation_link(table_id),
        "address": get_invitation_host(),
        "addresses": context.network.list_addresses() if get_principal().is_host else [],
    }


@blueprint.post("/api/games/<table_id>/token")
def renew_token(table_id: str) -> JsonObject:
    context.games.renew_token(table_id)
    return get_invitation(table_id) | {"token": context.games.tables.get(table_id).token}


@blueprint.get("/api/invitation.svg")
@blueprint.get("/api/games/<table_id>/invitation.svg")
@allow_guests
def get_qr_code(table_id: str | None = None) -> Response:
    return make_qr_code_response(_build_invitation_link(table_id))


@blueprint.post("/api/address")
def set_address() -> JsonObject:
    host = normalize_text(parse_body(AddressRequest).address, "address")
    hosts = [address.host for address in context.network.list_addresses()]
    if host not in hosts:
        raise InvalidInputError(format_mismatch("address", f"one of {', '.join(hosts)}", host))
    context.settings.set_address(host)
    return {}


def _build_invitation_link(table_id: str | None) -> str:
    """Return the link for the table `table_id`, or the guest link if it is None."""
    token = context.games.tables.get(table_id).token if table_id else context.guest_token
    return build_invitation_link(token)
