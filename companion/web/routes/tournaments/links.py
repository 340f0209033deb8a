"""The host's routes for a tournament's links and QR codes. No state contains a token."""

from flask import Blueprint, Response

from companion.web.context import context
from companion.web.invitations import build_invitation_link
from companion.web.responses import make_qr_code_response
from companion.web.views import JsonObject

blueprint = Blueprint("links", __name__)
_STATION_PATH = "/tournaments/<tournament_id>/stations/<int(max=2147483647):station_number>"


@blueprint.get("/tournaments/<tournament_id>/links")
def list_links(tournament_id: str) -> JsonObject:
    repository = context.tournaments.repository
    projector_token = repository.get_projector_token(tournament_id)
    # Listing the network adapters is slow, so it is done once for all links.
    prefix = build_invitation_link("")
    return {
        "projector": {"token": projector_token, "link": prefix + projector_token},
        "stations": [
            {"number": station.number, "token": station.token, "link": prefix + station.token}
            for station in repository.stations.list_all(tournament_id)
        ],
    }


@blueprint.get(f"{_STATION_PATH}/invitation.svg")
def get_station_qr_code(tournament_id: str, station_number: int) -> Response:
    station = context.tournaments.repository.stations.get(tournament_id, station_number)
    return make_qr_code_response(build_invitation_link(station.token))


@blueprint.get("/host-invitation.svg")
def get_host_qr_code() -> Response:
    return make_qr_code_response(build_invitation_link(context.host_token))


@blueprint.post(f"{_STATION_PATH}/token")
def renew_station_token(tournament_id: str, station_number: int) -> JsonObject:
    context.tournaments.tables.renew_station_token(tournament_id, station_number)
    return list_links(tournament_id)


@blueprint.post("/tournaments/<tournament_id>/projector/token")
def renew_projector_token(tournament_id: str) -> JsonObject:
    context.tournaments.tables.renew_projector_token(tournament_id)
    return list_links(tournament_id)
