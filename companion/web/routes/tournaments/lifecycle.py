"""Routes that create, read, configure, export and delete a tournament."""

from flask import Blueprint, Response, current_app

from companion.rules.tournament.export import build_standings_rows
from companion.web.context import context, get_context
from companion.web.parsing import parse_body
from companion.web.responses import make_csv_response, make_overview_stream_response
from companion.web.tournament_schemas import (
    CreateTournamentRequest,
    HouseWordRequest,
    RoundCountRequest,
)
from companion.web.views import JsonObject
from companion.web.views.tournaments import serialize_tournament

blueprint = Blueprint("lifecycle", __name__, url_prefix="/tournaments")


@blueprint.post("")
def create_tournament() -> JsonObject:
    body = parse_body(CreateTournamentRequest)
    settings = context.match_setup.resolve_settings(body.to_options())
    # An unusable reader raises now, rather than at the first call.
    context.classifiers.load_classifier(settings.reader, settings.edition)
    tournament_id = context.tournaments.create_tournament(
        body.players, body.to_plan(), settings, body.name
    )
    return serialize_tournament(context, tournament_id)


@blueprint.get("")
def list_tournaments() -> JsonObject:
    summaries = context.tournaments.repository.list_summaries()
    return {"tournaments": [summary._asdict() for summary in summaries]}


@blueprint.get("/<tournament_id>")
def get_state(tournament_id: str) -> JsonObject:
    return serialize_tournament(context, tournament_id)


@blueprint.get("/<tournament_id>/stream")
def stream_state(tournament_id: str) -> Response:
    app_context = get_context(current_app)
    app_context.tournaments.repository.get(tournament_id)
    return make_overview_stream_response(lambda: serialize_tournament(app_context, tournament_id))


@blueprint.post("/<tournament_id>/house-words")
def set_house_word(tournament_id: str) -> JsonObject:
    body = parse_body(HouseWordRequest)
    context.tournaments.set_house_word(tournament_id, body.word, is_allowed=body.allowed)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/<tournament_id>/round-count")
def set_round_count(tournament_id: str) -> JsonObject:
    context.tournaments.set_round_count(tournament_id, parse_body(RoundCountRequest).rounds)
    return serialize_tournament(context, tournament_id)


@blueprint.get("/<tournament_id>/standings.csv")
def export_standings(tournament_id: str) -> Response:
    rows = build_standings_rows(context.tournaments.repository.get(tournament_id))
    return make_csv_response("bananagrams-tournament.csv", list(rows[0]), rows)


@blueprint.delete("/<tournament_id>")
def delete_tournament(tournament_id: str) -> JsonObject:
    context.data.delete_tournament(tournament_id)
    return {}
