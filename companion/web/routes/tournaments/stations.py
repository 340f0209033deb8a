"""Routes for a station's phones: finding its current table, and calling the organizer."""

from flask import Blueprint, Response, current_app, request

from companion.web.auth import allow_guests
from companion.web.context import context, get_context
from companion.web.responses import make_event_stream_response
from companion.web.views import JsonObject
from companion.web.views.stations import serialize_station

blueprint = Blueprint(
    "stations",
    __name__,
    url_prefix="/tournaments/<tournament_id>/stations/<int(max=2147483647):station_number>",
)


@blueprint.get("")
@allow_guests
def get_state(tournament_id: str, station_number: int) -> JsonObject:
    stations = context.tournaments.repository.stations
    return serialize_station(stations.get(tournament_id, station_number))


@blueprint.get("/stream")
@allow_guests
def stream_state(tournament_id: str, station_number: int) -> Response:
    stations = get_context(current_app).tournaments.repository.stations
    token = stations.get(tournament_id, station_number).token
    return make_event_stream_response(
        tournament_id,
        lambda: serialize_station(stations.get(tournament_id, station_number)),
        is_token_valid=lambda: stations.find_by_token(token) is not None,
    )


@blueprint.route("/call", methods=["POST", "DELETE"])
@allow_guests
def set_calling(tournament_id: str, station_number: int) -> JsonObject:
    """Call the organizer on POST, and close the call on DELETE."""
    is_calling = request.method == "POST"
    context.tournaments.tables.set_calling(tournament_id, station_number, is_calling=is_calling)
    return get_state(tournament_id, station_number)
