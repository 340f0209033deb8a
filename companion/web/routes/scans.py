"""The route that takes the live scanner's frames."""

from flask import Blueprint

from companion.services.scans import ScanKey
from companion.web.auth import allow_guests
from companion.web.context import context
from companion.web.parsing import accept_frame_upload, resolve_settings
from companion.web.views import JsonObject

blueprint = Blueprint("scans", __name__, url_prefix="/api")


@blueprint.post("/scans/<string(maxlength=64):scan_id>/frames")
@blueprint.post("/games/<table_id>/scans/<string(maxlength=64):scan_id>/frames")
@allow_guests
def submit_frame(scan_id: str, table_id: str | None = None) -> JsonObject:
    """Respond with the tiles in the uploaded frame, and with a check's ID once frames agree."""
    result, check = context.scans.process_frame(
        ScanKey(scan_id, table_id), accept_frame_upload(), resolve_settings(table_id)
    )
    grid_outlines = [outline for grid in result.preview.grids for outline in grid.outlines.values()]
    return {
        "outlines": grid_outlines + [tile.outline for tile in result.preview.loose],
        "advice": result.advice,
        "check": check.id if check else None,
    }
