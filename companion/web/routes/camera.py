"""Routes for the live camera, and for counting the bunch in a photo."""

from flask import Blueprint, Response, request

from companion.rules.events import Event, EventType
from companion.services.camera_config import decode_camera_config
from companion.store.settings import CameraConfigRecord
from companion.web.auth import allow_guests
from companion.web.context import context
from companion.web.parsing import (
    accept_frame_upload,
    accept_photo_upload,
    parse_body,
    parse_query_integer,
)
from companion.web.schemas import (
    CameraReadingRequest,
    PracticeRequest,
    StartCameraRequest,
    normalize_optional_name,
    normalize_optional_text,
)
from companion.web.views import JsonObject
from companion.web.views.camera import serialize_photo_count, serialize_preview

blueprint = Blueprint("camera", __name__, url_prefix="/api/games/<table_id>")


@blueprint.post("/camera")
def start_camera(table_id: str) -> JsonObject:
    camera_name = normalize_optional_text(parse_body(StartCameraRequest).name, "name")
    return {"run": context.camera.start_session(table_id, camera_name).id}


@blueprint.delete("/camera")
def stop_camera(table_id: str) -> JsonObject:
    context.camera.turn_off(table_id, request.args.get("run"))
    return {}


@blueprint.post("/camera/frames")
def submit_frame(table_id: str) -> JsonObject:
    session = context.camera.get_upload_session(table_id, request.args.get("run", ""))
    fetch_bytes = accept_frame_upload()
    return serialize_preview(session.wait_for_preview(fetch_bytes()))


@blueprint.get("/camera")
def get_preview(table_id: str) -> JsonObject:
    return serialize_preview(context.camera.get_session(table_id).wait_for_preview())


@blueprint.get("/camera/picture")
def get_latest_frame(table_id: str) -> Response:
    worker = context.camera.get_session(table_id).worker
    return Response(worker.encode_latest_frame(), mimetype="image/jpeg")


@blueprint.post("/camera/aim")
def set_camera_config(table_id: str) -> JsonObject:
    worker = context.camera.get_session(table_id).worker
    worker.set_config(decode_camera_config(parse_body(CameraConfigRecord)))
    return {}


@blueprint.post("/camera/practice")
def set_practice_mode(table_id: str) -> JsonObject:
    is_practice = parse_body(PracticeRequest).on
    context.camera.get_session(table_id).worker.set_practice_mode(is_practice)
    return {}


@blueprint.post("/camera/look")
@allow_guests
def request_reading(table_id: str) -> JsonObject:
    player = normalize_optional_name(parse_body(CameraReadingRequest).player)
    context.camera.get_session(table_id).worker.request_reading(player)
    return {}


@blueprint.post("/bunch")
@allow_guests
def count_bunch(table_id: str) -> JsonObject:
    """Count the bunch in the uploaded photo, and record an exact count. The photo is discarded."""
    match = context.games.tables.get(table_id).match
    # With no active hand, this raises before the photo is read.
    match.get_active_hand()
    event = Event(
        EventType.SET_BUNCH,
        hand_number=parse_query_integer("hand") or match.hand_count,
        seen_version=parse_query_integer("version"),
    )
    count = context.photo_executor.count_bunch(accept_photo_upload(), match.settings.edition)
    is_recorded = context.games.record_photo_count(table_id, event, count)
    return serialize_photo_count(count, is_recorded=is_recorded)
