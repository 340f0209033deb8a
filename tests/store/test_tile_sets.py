"""tile-set-format-1.json is a file written by the first release: never regenerate it."""

import errno
import json
import os
from copy import replace
from pathlib import Path

import pytest

from companion.errors import InvalidInputError, StorageError
from companion.store.tile_sets import TileSetRepository

FORMAT_1_PATH = Path(__file__).with_name("tile-set-format-1.json")


@pytest.fixture
def repository(tmp_path):
    return TileSetRepository(tmp_path)


@pytest.fixture
def record(repository):
    return repository.read_record(FORMAT_1_PATH)


def test_format_1_is_read(record):
    assert record.name == "Бабушкины"
    assert record.edition == "name: two letters\nlanguage: russian\nЯ3 Й1"
    assert [example.letter for example in record.examples] == ["Я", "Й"]


def test_format_1_is_written_with_same_path_and_text(repository, record, tmp_path):
    path = repository.write_record(record)
    assert repository.list_paths() == [path] == [tmp_path / "tile-sets" / "8085c9351839.json"]
    assert path.read_text("utf-8") == FORMAT_1_PATH.read_text("utf-8")


def test_file_with_byte_order_mark_is_read(repository, record, tmp_path):
    (path := tmp_path / "edited.json").write_bytes(b"\xef\xbb\xbf" + FORMAT_1_PATH.read_bytes())
    assert repository.read_record(path) == record


@pytest.mark.parametrize("name", ["Ours", "../../Бабушкины", "CON", 'a/b\\c:*?"'])
def test_any_name_maps_to_case_insensitive_path_in_directory(repository, record, tmp_path, name):
    path = repository.write_record(replace(record, name=name))
    assert path.parent == tmp_path / "tile-sets"
    assert repository.read_record(repository.get_path(name.upper())).name == name


def test_full_disk_preserves_existing_file(repository, record, monkeypatch):
    path = repository.write_record(record)
    original_bytes = path.read_bytes()

    def raise_disk_full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(StorageError, match="No space left"):
        repository.write_record(replace(record, examples=()))
    assert [file.read_bytes() for file in path.parent.iterdir()] == [original_bytes]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('{"format": 1, "name"', "It is damaged."),
        ('{"format": 2}', "It is not in format 1, which this companion reads."),
        ("[]", "A tile set must be a JSON object; got []."),
        (json.dumps({"format": 1, "name": "x", "edition": 5}), "edition must be text; got 5."),
    ],
)
def test_malformed_file_error_names_cause(repository, tmp_path, text, expected_message):
    (path := tmp_path / "malformed.json").write_text(text)
    with pytest.raises(InvalidInputError) as error:
        repository.read_record(path)
    assert str(error.value) == expected_message
