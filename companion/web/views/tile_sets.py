"""Serializes the examples proposed for a new tile set."""

import msgspec

from companion.rules.edition import Edition
from companion.services.tile_sets import encode_example
from companion.vision.custom.enrollment import Enrollment
from companion.web.views import JsonObject


def serialize_enrollment(enrollment: Enrollment, edition: Edition) -> JsonObject:
    return {
        "alphabet": list(edition.alphabet),
        "tiles": [
            msgspec.to_builtins(encode_example(proposal.example)) | {"sure": proposal.is_confident}
            for proposal in enrollment.proposals
        ],
        "note": enrollment.note,
    }
