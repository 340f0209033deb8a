"""The read-only routes of the projector view."""

from flask import Blueprint, Response, current_app

from companion.web.auth import allow_guests
from companion.web.context import context, get_context
from companion.web.responses import make_overview_stream_response
from companion.web.views import JsonObject
from companion.web.views.tournaments import serialize_tournament

blueprint = Blueprint("projector", __name__, url_prefix="/tournaments/<tournament_id>/projector")


@blueprint.get("")
@allow_guests
def get_state(tournament_id: str) -> JsonObject:
    return serialize_tournament(context, tournament_id, is_public=True)


@blueprint.get("/stream")
@allow_guests
def stream_state(tournament_id: str) -> Response:
    app_context = get_context(current_app)
    repository = app_context.tournaments.repository
    token = repository.get_projector_token(tournament_id)
    return make_overview_stream_response(
        lambda: serialize_tournament(app_context, tournament_id, is_public=True),
        is_token_valid=lambda: repository.find_id_by_projector_token(token) is not None,
        # Peels and dumps are too frequent to be published to the overview.
        is_polled=True,
    )
