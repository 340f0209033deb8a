"""Reader names: `built-in`, `tesseract`, `tesseract:LANGUAGE`, or the name of a tile set."""

from companion.rules.settings import BUILT_IN_READER

TESSERACT_READER = "tesseract"


def is_custom_reader(reader: str) -> bool:
    """Return whether `reader` names a taught tile set."""
    return reader.lower().partition(":")[0] not in (BUILT_IN_READER, TESSERACT_READER)
