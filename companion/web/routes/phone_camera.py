"""Routes for a phone as a table's camera: the host's invitation, and the phone's frames."""

from http import HTTPStatus

from flask import Blueprint, Response, abort, request

from companion.errors import NotFoundError
from companion.rules.validation import normalize_text
from companion.web.auth import allow_cameras, get_principal
from companion.web.context import context
from companion.web.invitations import get_invitation_host
from companion.web.network import build_origin
from companion.web.parsing import accept_frame_upload
from companion.web.responses import make_qr_code_response
from companion.web.views import JsonObject
from companion.web.views.camera import serialize_phone_preview

blueprint = Blueprint("phone_camera", __name__, url_prefix="/api")


@blueprint.post("/games/<table_id>/camera/phone")
def invite_phone(table_id: str) -> JsonObject:
    token = context.camera.tokens.get_or_create_token(table_id)
    return {"link": _build_camera_link(token), "token": token}


@blueprint.get("/games/<table_id>/camera/phone.svg")
def get_qr_code(table_id: str) -> Response:
    if (token := context.camera.tokens.find_token(table_id)) is None:
        raise NotFoundError("No phone has been invited to be this table's camera.")
    return make_qr_code_response(_build_camera_link(token))


@blueprint.delete("/games/<table_id>/camera/phone")
def revoke_phone(table_id: str) -> JsonObject:
    context.camera.revoke_phone(table_id)
    return {}


@blueprint.post("/camera/frames")
@allow_cameras
def submit_frame() -> JsonObject:
    """Take a frame for the token's table. The response reveals nothing of the game."""
    if (token := get_principal().camera_token) is None:
        abort(HTTPStatus.FORBIDDEN, "Only a phone camera's token may do that.")
    run_id, fetch_jpeg = normalize_text(request.args.get("run", ""), "run"), accept_frame_upload()
    session = context.camera.connect_phone(token, run_id, is_takeover="takeover" in request.args)
    preview = session.wait_for_preview(fetch_jpeg())
    table_name = context.games.tables.get(session.worker.table_id).name
    return serialize_phone_preview(preview) | {"table": table_name}


def _build_camera_link(token: str) -> str:
    """Return an HTTPS link, since `getUserMedia` needs a secure context."""
    ports = context.network.ports
    port = ports.tls if ports else request.environ["SERVER_PORT"]
    return f"{build_origin('https', get_invitation_host(), port)}/static/camera.html?token={token}"
