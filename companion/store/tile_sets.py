"""Tile-set files: one JSON file for each taught tile set.

They are outside the database, which a running server locks, so that commands can read them too.
"""

import hashlib
import json
from pathlib import Path
from typing import Annotated

import msgspec

from companion.errors import InvalidInputError
from companion.rules.validation import normalize_name
from companion.store.files import translate_os_errors, write_atomically
from companion.store.json_validation import convert_json

FORMAT_VERSION = 1
DIRECTORY_NAME = "tile-sets"


class ExampleRecord(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    letter: str | None = None
    png: str
    """A grayscale PNG of the tile, in base64."""
    turns: Annotated[int, msgspec.Meta(ge=0, le=3)] | None = None
    """The clockwise quarter turns that make the image upright."""


class TileSetRecord(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT_VERSION
    name: str
    edition: str
    """In the text form that `parse_edition` reads."""
    examples: tuple[ExampleRecord, ...] = ()


class TileSetRepository:
    def __init__(self, data_directory: Path) -> None:
        self._directory = data_directory / DIRECTORY_NAME

    def get_path(self, name: str) -> Path:
        """Return the path for the set `name`, in any letter case, whether or not it exists."""
        # A name may contain characters that a file name cannot.
        digest = hashlib.sha256(normalize_name(name).casefold().encode()).hexdigest()
        return self._directory / f"{digest[:12]}.json"

    def list_paths(self) -> list[Path]:
        return list(self._directory.glob("*.json"))

    def read_record(self, path: Path) -> TileSetRecord:
        """Return the record in `path`. Raise InvalidInputError if the file is malformed."""
        with translate_os_errors(f"read {path}"):
            data = path.read_bytes()
        try:
            # Unlike msgspec, json accepts the byte order mark that a text editor may add.
            document = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise InvalidInputError("It is damaged.") from error
        if isinstance(document, dict) and document.get("format") != FORMAT_VERSION:
            raise InvalidInputError(
                f"It is not in format {FORMAT_VERSION}, which this companion reads."
            )
        return convert_json(document, TileSetRecord, "A tile set")

    def write_record(self, record: TileSetRecord) -> Path:
        """Write `record` atomically, replacing any set of its name, and return the path."""
        path = self.get_path(record.name)
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(msgspec.json.format(msgspec.json.encode(record), indent=1))
        return path

    def delete_file(self, path: Path) -> None:
        with translate_os_errors(f"delete {path}"):
            path.unlink()
