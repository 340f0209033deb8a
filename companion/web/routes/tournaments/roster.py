"""Routes that parse a roster, and that change the roster of a running tournament."""

from flask import Blueprint, request

from companion.rules.tournament.roster import MAX_ROSTER_LENGTH, parse_roster_file
from companion.web.context import context
from companion.web.parsing import accept_upload, parse_body
from companion.web.tournament_schemas import (
    AddEntrantsRequest,
    EntrantRequest,
    RenameEntrantRequest,
    SitOutRequest,
)
from companion.web.views import JsonObject
from companion.web.views.tournaments import serialize_parsed_roster, serialize_tournament

blueprint = Blueprint("roster", __name__)


@blueprint.get("/players")
def list_known_names() -> JsonObject:
    return {"players": context.tournaments.roster.list_known_names()}


@blueprint.post("/rosters")
def parse_roster() -> JsonObject:
    """Respond with the names in the uploaded text. Nothing is stored."""
    entered_names = []
    if tournament_id := request.args.get("tournament"):
        entrants = context.tournaments.repository.get(tournament_id).entrants
        entered_names = [entrant.name for entrant in entrants.values()]
    fetch_bytes = accept_upload(MAX_ROSTER_LENGTH)
    return serialize_parsed_roster(parse_roster_file(fetch_bytes(), entered_names))


@blueprint.post("/tournaments/<tournament_id>/players")
def add_entrants(tournament_id: str) -> JsonObject:
    context.tournaments.roster.add_entrants(tournament_id, parse_body(AddEntrantsRequest).players)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/tournaments/<tournament_id>/players/<any(withdraw, reinstate, remove):action>")
def update_entrant(tournament_id: str, action: str) -> JsonObject:
    roster = context.tournaments.roster
    operations = {
        "withdraw": roster.withdraw_entrant,
        "reinstate": roster.reinstate_entrant,
        "remove": roster.remove_entrant,
    }
    operations[action](tournament_id, parse_body(EntrantRequest).player)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/tournaments/<tournament_id>/players/rename")
def rename_entrant(tournament_id: str) -> JsonObject:
    body = parse_body(RenameEntrantRequest)
    context.tournaments.roster.rename_entrant(tournament_id, body.player, body.name)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/tournaments/<tournament_id>/players/sit-out")
def set_sitting_out(tournament_id: str) -> JsonObject:
    body = parse_body(SitOutRequest)
    context.tournaments.roster.set_sitting_out(
        tournament_id, body.player, body.round, is_sitting_out=body.sitting_out is not False
    )
    return serialize_tournament(context, tournament_id)
