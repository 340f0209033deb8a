"""Routes for tournaments. `tournament_auth` limits the tokens of stations and projectors."""

from flask import Blueprint

from companion.web.routes.tournaments import lifecycle, links, projector, roster, rounds, stations

blueprint = Blueprint("tournaments", __name__, url_prefix="/api")
for _module in (lifecycle, links, projector, roster, rounds, stations):
    blueprint.register_blueprint(_module.blueprint)
