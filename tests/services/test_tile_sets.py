"""TileSetService, and the selection of editions and classifiers that depends on it."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from companion.errors import ConflictError, InvalidInputError, NotFoundError
from companion.rules.edition import ENGLISH, FINNISH, parse_edition
from companion.services.classifiers import ClassifierService
from companion.services.match_setup import MatchOptions, MatchSetupService
from companion.services.tile_sets import TileSetService
from companion.store.backups import BackupRepository
from companion.store.database import Database
from companion.store.editions import EditionRepository
from companion.store.settings import SettingsRepository
from companion.store.tables import TableRepository
from companion.store.word_lists import WordListRepository
from companion.vision.custom.tile_set import TileExample, TileSet
from tests.matches import create_match
from tests.stored_data import find_files_containing

EDITION = parse_edition("language: russian\nЯ3 Й1", "two: letters")
CROPS = np.random.default_rng(0).integers(0, 255, (2, 48, 48), np.uint8)


def make_tile_set(name="Ours", crops=CROPS):
    return TileSet(name, EDITION, tuple(map(TileExample, "ЯЙ", crops, strict=True)))


def get_crops(tile_set):
    return [example.crop for example in tile_set.examples]


@pytest.fixture
def tile_sets(tmp_path):
    return TileSetService(tmp_path)


@pytest.fixture
def classifiers(tmp_path, tile_sets):
    tile_sets.save(make_tile_set())
    return ClassifierService(tmp_path)


def test_tile_set_round_trips(tile_sets):
    tile_sets.save(make_tile_set())
    loaded = tile_sets.load("OURS")
    assert (loaded.name, loaded.edition) == ("Ours", EDITION)
    assert np.array_equal(get_crops(loaded), CROPS)


def test_format_1_file_is_decoded(tile_sets, tmp_path):
    (directory := tmp_path / "tile-sets").mkdir()
    source = Path(__file__).parents[1] / "store" / "tile-set-format-1.json"
    shutil.copy(source, directory / "8085c9351839.json")
    expected_crops = np.full((2, 48, 48), 255)
    expected_crops[0, 8:40, 20:28], expected_crops[1, 20:28, 4:30] = 0, 10
    loaded = tile_sets.load("бабушкины")
    assert loaded.edition == parse_edition("language: russian\nЯ3 Й1", "two letters")
    assert np.array_equal(get_crops(loaded), expected_crops)


def test_tile_set_is_overwritten_only_with_replace_and_is_not_stale(tile_sets):
    tile_sets.save(make_tile_set())
    with pytest.raises(ConflictError, match="already a tile set named OURS"):
        tile_sets.save(make_tile_set("OURS", CROPS[::-1]))
    assert np.array_equal(get_crops(tile_sets.load("Ours")), CROPS)
    tile_sets.save(make_tile_set("OURS", CROPS[::-1]), replace=True)
    assert np.array_equal(get_crops(tile_sets.load("Ours")), CROPS[::-1])


def test_tile_set_is_kept_while_a_table_uses_it_or_the_database_is_locked(tmp_path):
    (tile_sets := TileSetService(tmp_path)).save(make_tile_set())
    with closing(Database(tmp_path)) as database:
        TableRepository(database).create(create_match(reader="OURS"))
        with pytest.raises(ConflictError, match="A referee is running"):
            tile_sets.delete("Ours")
    with pytest.raises(ConflictError, match="Table 1 uses Ours"):
        tile_sets.delete("Ours")
    assert tile_sets.load("Ours").name == "Ours"


def test_deletion_without_a_server_leaves_no_backup_copy(tile_sets, tmp_path):
    tile_sets.save(make_tile_set("Heirloom"))
    with closing(Database(tmp_path)) as database:
        SettingsRepository(database).get_or_create_token("host_token")
        backups = BackupRepository(database, tmp_path)
        with backups.open_backup() as backup:
            backups.restore_backup(backup)
    assert len(find_files_containing(tmp_path, b"Heirloom")) >= 2
    tile_sets.delete("Heirloom")
    assert find_files_containing(tmp_path, b"Heirloom") == []


def test_deleted_tile_set_is_not_found(tile_sets):
    tile_sets.save(make_tile_set())
    tile_sets.delete("ours")
    with pytest.raises(NotFoundError, match='no reader "Ours"'):
        tile_sets.load("Ours")
    with pytest.raises(NotFoundError, match='no tile set "Ours"'):
        tile_sets.delete("Ours")


@pytest.mark.parametrize(
    ("changes", "expected_cause"),
    [
        ({"format": 2}, "not in format 1"),
        ({"examples": [{"png": "AAAA"}]}, "must be a grey PNG"),
        ({"examples": [{"png": "A"}]}, "must be a grey PNG"),
        ({"examples": []}, "No tile is named Я and Й"),
    ],
)
def test_unusable_file_is_reported_and_others_are_listed(tile_sets, changes, expected_cause):
    tile_sets.save(make_tile_set("Valid"))
    path = tile_sets.save(make_tile_set())
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))
    with pytest.raises(InvalidInputError, match=expected_cause) as error:
        tile_sets.load("Ours")
    assert str(error.value).startswith(f"Cannot use the tile set in {path}. ")
    usable_sets, error_messages = tile_sets.load_all()
    assert [tile_set.name for tile_set in usable_sets] == ["Valid"]
    assert error_messages == [str(error.value)]


@pytest.mark.parametrize("name", ["Built-in", "tesseract", "tesseract:rus"])
def test_reserved_reader_name_is_rejected(tile_sets, name):
    with pytest.raises(InvalidInputError, match="is taken"):
        tile_sets.save(make_tile_set(name))


@pytest.mark.parametrize(
    ("reader", "requested_edition", "expected"),
    [
        ("Ours", None, EDITION),
        ("Ours", ENGLISH, ENGLISH),
        ("built-in", None, ENGLISH),
        ("tesseract:rus", None, ENGLISH),
        ("built-in", FINNISH, FINNISH),
    ],
)
def test_edition_defaults_to_that_of_tile_set(classifiers, reader, requested_edition, expected):
    assert classifiers.resolve_edition(reader, requested_edition) == expected


def test_match_settings_use_edition_of_tile_set(classifiers, database):
    setup = MatchSetupService(
        EditionRepository(database), WordListRepository(database), classifiers
    )
    assert setup.resolve_settings(MatchOptions(reader="Ours")).edition == EDITION
    with pytest.raises(InvalidInputError, match="not those of the english one"):
        setup.create_match(MatchOptions(reader="Ours", edition_name="english"), "AB")


def test_classifier_is_built_once_and_not_used_for_enrollment(classifiers, tile_sets):
    assert classifiers.load_classifier("Ours", EDITION) is tile_sets.load("Ours").classifier
    assert classifiers.load_enrollment_classifier("Ours", EDITION) is None


def test_built_in_reader_is_selected_without_importing_vision_libraries(tmp_path):
    script = (
        "import pathlib, sys\n"
        "from companion.services.classifiers import ClassifierService\n"
        "service = ClassifierService(pathlib.Path(sys.argv[1]))\n"
        "print(service.load_classifier('built-in', service.resolve_edition('built-in', None)))\n"
        "print(sorted({'cv2', 'numpy', 'flask'} & sys.modules.keys()))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output.splitlines() == ["None", "[]"]
