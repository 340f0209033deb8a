"""Authorization for the tokens of a tournament: one for each station, and one for the projector."""

from dataclasses import dataclass
from http import HTTPStatus

from flask import abort, request

from companion.web.context import context

_PROJECTOR_ENDPOINTS = frozenset(
    {
        "joining.get_page",
        "joining.describe_principal",
        "tournaments.projector.get_state",
        "tournaments.projector.stream_state",
    }
)
# These store nothing at the table, even on POST.
_READ_ONLY_BLUEPRINTS = frozenset({"checks", "scans"})
# The service validates an event itself, so that a retry of the round's last tap succeeds.
_EVENT_ENDPOINT = "games.record_event"


@dataclass(frozen=True)
class TournamentAccess:
    tournament_id: str
    station_number: int | None
    """None for the projector's token."""


def find_tournament_access(token: str) -> TournamentAccess | None:
    repository = context.tournaments.repository
    if station := repository.stations.find_by_token(token):
        return TournamentAccess(station.tournament_id, station.number)
    tournament_id = repository.find_id_by_projector_token(token)
    return TournamentAccess(tournament_id, None) if tournament_id else None


def authorize_tournament_request(access: TournamentAccess | None) -> None:
    """Apply the limits of tournaments to a non-host request that its route otherwise allows.

    Abort with 403 if `access` does not cover the route. Raise ConflictError if the request would
    change a table that only the organizer may now change.
    """
    arguments = request.view_args or {}
    is_projector = access is not None and access.station_number is None
    if is_projector and request.endpoint not in _PROJECTOR_ENDPOINTS:
        abort(HTTPStatus.FORBIDDEN, "The projector's link only shows the projector view.")
    if "tournament_id" in arguments and access != TournamentAccess(
        arguments["tournament_id"], arguments.get("station_number")
    ):
        abort(HTTPStatus.FORBIDDEN, "This link is not for that part of the tournament.")
    if (
        request.method == "POST"
        and "table_id" in arguments
        and request.blueprint not in _READ_ONLY_BLUEPRINTS
        and request.endpoint != _EVENT_ENDPOINT
    ):
        context.tournaments.tables.validate_guest_access(arguments["table_id"])
