"""Loads and saves taught tile sets, converting between stored records and vision values."""

import base64
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from companion.errors import ConflictError, InvalidInputError, NotFoundError, StorageError
from companion.rules.edition import parse_edition
from companion.rules.settings import BUILT_IN_READER
from companion.rules.text import truncate_text
from companion.rules.validation import normalize_name, normalize_text
from companion.services.errors import ResourceInUseError
from companion.services.reader_names import TESSERACT_READER, is_custom_reader
from companion.store.tile_sets import ExampleRecord, TileSetRecord, TileSetRepository
lazy from companion.store.database import delete_backup_copies
lazy from companion.store.reader_usage import list_table_readers
lazy from companion.vision.custom.tile_set import (
    INVALID_CROP_MESSAGE,
    TileExample,
    TileSet,
    decode_crop_png,
    encode_crop_png,
    validate_example_count,
)

MAX_CACHED_TILE_SETS = 8


class TileSetService:
    def __init__(self, data_directory: Path) -> None:
        self._data_directory = data_directory
        self._repository = TileSetRepository(data_directory)

    def load(self, name: str) -> TileSet:
        if not (path := self._repository.get_path(name)).exists():
            raise NotFoundError(
                f'There is no reader "{truncate_text(name)}": choose {BUILT_IN_READER}, '
                f"{TESSERACT_READER}, or a tile set that you have taught."
            )
        return self._load_file(path)

    def load_all(self) -> tuple[list[TileSet], list[str]]:
        """Return the usable tile sets by name, and an error message for each unusable file."""
        tile_sets, error_messages = [], []
        for path in self._repository.list_paths():
            try:
                tile_sets.append(self._load_file(path))
            except InvalidInputError as error:
                error_messages.append(str(error))
        return sorted(tile_sets, key=lambda tile_set: tile_set.name.casefold()), error_messages

    def check_name_available(self, name: str, *, replace: bool) -> None:
        """Raise if `name` is reserved, or if it is in use and `replace` is false."""
        if not is_custom_reader(name):
            raise InvalidInputError(f"The name {name} is taken by another kind of reader.")
        if self._repository.get_path(name).exists() and not replace:
            raise ConflictError(f"There is already a tile set named {name}.")

    def save(self, tile_set: TileSet, *, replace: bool = False) -> Path:
        """Write `tile_set`, and return the path. `replace` allows overwriting a set."""
        self.check_name_available(tile_set.name, replace=replace)
        return self._repository.write_record(_encode_tile_set(tile_set))

    def delete(self, name: str, table_readers: Iterable[tuple[str, str]] | None = None) -> None:
        """Delete the set `name` and the backup copies. Raise ConflictError if a table uses it.

        `table_readers` has each table's name and reader. By default it is read from the database.
        """
        if not (path := self._repository.get_path(name)).exists():
            raise NotFoundError(f'There is no tile set "{truncate_text(name)}".')
        if table_readers is None:
            table_readers = list_table_readers(self._data_directory)
        for table_name, reader in table_readers:
            if is_custom_reader(reader) and self._repository.get_path(reader) == path:
                raise ResourceInUseError(table_name, name)
        self._repository.delete_file(path)
        delete_backup_copies(self._data_directory)

    def _load_file(self, path: Path) -> TileSet:
        try:
            return _decode_tile_set(self._repository.read_record(path))
        except StorageError:
            raise
        except InvalidInputError as error:
            raise InvalidInputError(f"Cannot use the tile set in {path}. {error}") from error


def encode_example(example: TileExample) -> ExampleRecord:
    png = base64.b64encode(encode_crop_png(example.crop)).decode()
    return ExampleRecord(letter=example.letter, png=png)


def decode_examples(records: Sequence[ExampleRecord]) -> tuple[TileExample, ...]:
    """Return the upright examples in `records`. Their count is checked before any is decoded."""
    validate_example_count(len(records))
    return tuple(map(_decode_example, records))


def _decode_example(record: ExampleRecord) -> TileExample:
    try:
        png = base64.b64decode(record.png)
    except ValueError as error:
        raise InvalidInputError(INVALID_CROP_MESSAGE) from error
    crop = decode_crop_png(png)
    letter = normalize_text(record.letter or "", "letter")
    return TileExample(letter, crop).rotate(record.turns or 0)


def _encode_tile_set(tile_set: TileSet) -> TileSetRecord:
    edition = tile_set.edition
    counts = " ".join(f"{letter}{count}" for letter, count in edition.counts.items())
    return TileSetRecord(
        name=tile_set.name,
        edition=f"name: {edition.name}\nlanguage: {edition.language}\n{counts}",
        examples=tuple(map(encode_example, tile_set.examples)),
    )


# Keyed by content: each set's classifier is built once, and a replaced file is never stale.
@lru_cache(maxsize=MAX_CACHED_TILE_SETS)
def _decode_tile_set(record: TileSetRecord) -> TileSet:
    examples = decode_examples(record.examples)
    name = normalize_name(record.name)
    return TileSet(name, parse_edition(record.edition, name), examples)
