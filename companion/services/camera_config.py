"""Converts camera configurations to and from their JSON record."""

from companion.errors import InvalidInputError
from companion.live.camera_config import Area, CameraConfig
from companion.rules.text import truncate_text
from companion.rules.validation import normalize_name
from companion.store.json_validation import format_mismatch
from companion.store.settings import AREA_DESCRIPTION, AreaRecord, CameraConfigRecord


def decode_camera_config(record: CameraConfigRecord) -> CameraConfig:
    """Return `record` as a CameraConfig. Raise InvalidInputError for an invalid name or area."""
    bunch_area = _decode_area(record.bunch, "bunch") if record.bunch else None
    player_areas = {
        normalize_name(player): _decode_area(area, f'players["{truncate_text(player)}"]')
        for player, area in record.players.items()
    }
    return CameraConfig(record.mirrored, bunch_area, frozendict(player_areas))


def encode_camera_config(config: CameraConfig) -> CameraConfigRecord:
    return CameraConfigRecord(
        config.mirrored,
        _encode_area(config.bunch) if config.bunch else None,
        {player: _encode_area(area) for player, area in config.players.items()},
    )


def _decode_area(record: AreaRecord, field_path: str) -> Area:
    try:
        return Area(*record)
    except ValueError as error:
        expected = AREA_DESCRIPTION
        if all(0 <= coordinate <= 1 for coordinate in record):
            expected += ", with left < right and top < bottom"
        raise InvalidInputError(format_mismatch(field_path, expected, record)) from error


def _encode_area(area: Area) -> AreaRecord:
    return area.left, area.top, area.right, area.bottom
