"""Routes for teaching tile sets. The page holds the proposed examples until it saves them."""

from flask import Blueprint, request

from companion.rules.validation import normalize_name
from companion.services.tile_sets import decode_examples
from companion.vision.custom.tile_set import MAX_EXAMPLES, TileSet
from companion.web.context import context
from companion.web.parsing import accept_photo_upload, parse_body, parse_query_settings
from companion.web.schemas import TileSetRequest
from companion.web.views import JsonObject
from companion.web.views.tile_sets import serialize_enrollment

MAX_TILE_SET_BYTES = 4000 * MAX_EXAMPLES

blueprint = Blueprint("tile_sets", __name__, url_prefix="/api")


@blueprint.post("/lessons")
def propose_examples() -> JsonObject:
    settings, fetch_bytes = parse_query_settings(), accept_photo_upload()
    classifier = context.classifiers.load_enrollment_classifier(settings.reader, settings.edition)
    enrollment = context.photo_executor.propose_examples(fetch_bytes, settings.edition, classifier)
    return serialize_enrollment(enrollment, settings.edition)


@blueprint.post("/tile-sets")
def save_tile_set() -> JsonObject:
    request.max_content_length = MAX_TILE_SET_BYTES
    body = parse_body(TileSetRequest)
    examples = decode_examples(body.examples)
    tile_set = TileSet(normalize_name(body.name), parse_query_settings().edition, examples)
    context.classifiers.tile_sets.save(tile_set, replace="replace" in request.args)
    return {"name": tile_set.name}


@blueprint.delete("/tile-sets")
def delete_tile_set() -> JsonObject:
    context.data.delete_tile_set(request.args.get("name", ""))
    return {}
