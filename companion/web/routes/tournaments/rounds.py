"""Routes that seat, correct and end a tournament's rounds."""

from flask import Blueprint

from companion.web.context import context
from companion.web.parsing import parse_body
from companion.web.tournament_schemas import NextRoundRequest, ResultRequest, SwapRequest
from companion.web.views import JsonObject
from companion.web.views.tournaments import serialize_tournament

blueprint = Blueprint("rounds", __name__, url_prefix="/tournaments/<tournament_id>")


@blueprint.post("/rounds")
def seat_next_round(tournament_id: str) -> JsonObject:
    context.tournaments.seat_next_round(tournament_id, parse_body(NextRoundRequest).round)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/rounds/<int(max=2147483647):round_number>/end")
def end_round(tournament_id: str, round_number: int) -> JsonObject:
    context.tournaments.end_round(tournament_id, round_number)
    return serialize_tournament(context, tournament_id)


@blueprint.post(
    "/rounds/<int(max=2147483647):round_number>/tables/<int(max=2147483647):table_number>/result"
)
def enter_result(tournament_id: str, round_number: int, table_number: int) -> JsonObject:
    wins = parse_body(ResultRequest).wins
    context.tournaments.enter_result(tournament_id, round_number, table_number, wins)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/swap")
def swap_entrants(tournament_id: str) -> JsonObject:
    context.tournaments.swap_entrants(tournament_id, *parse_body(SwapRequest).players)
    return serialize_tournament(context, tournament_id)


@blueprint.post("/reseat")
def reseat_round(tournament_id: str) -> JsonObject:
    context.tournaments.reseat_round(tournament_id)
    return serialize_tournament(context, tournament_id)
