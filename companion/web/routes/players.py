"""Routes that change a player's all-time record."""

from flask import Blueprint

from companion.rules.validation import normalize_name
from companion.web.context import context
from companion.web.parsing import parse_body
from companion.web.schemas import MergePlayerRequest, RenamePlayerRequest
from companion.web.views import JsonObject

blueprint = Blueprint(
    "players", __name__, url_prefix="/api/players/<int(max=2147483647):player_id>"
)


@blueprint.post("/name")
def rename_player(player_id: int) -> JsonObject:
    name = normalize_name(parse_body(RenamePlayerRequest).name)
    context.games.players.rename_player(player_id, name)
    return {}


@blueprint.post("/merge")
def merge_players(player_id: int) -> JsonObject:
    context.games.players.merge_players(player_id, parse_body(MergePlayerRequest).into)
    return {}
