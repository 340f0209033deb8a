import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import companion.store
from companion.errors import NotFoundError, StorageError
from companion.store.database import DATABASE_FILE_NAME, Database
from companion.store.schema import FORMAT_VERSION


def test_migrations_are_numbered_from_one_to_format_version(database):
    paths = sorted(Path(companion.store.__file__).with_name("migrations").glob("*.sql"))
    assert [int(path.name[:4]) for path in paths] == list(range(1, FORMAT_VERSION + 1))
    assert database.execute("PRAGMA user_version")[0][0] == FORMAT_VERSION


def test_commits_are_flushed_to_the_storage_medium(database):
    # synchronous = 2 is FULL, which on macOS also needs fullfsync.
    assert [database.execute(f"PRAGMA {name}")[0][0] for name in ("synchronous", "fullfsync")] == [
        2,
        1,
    ]


def test_newer_format_is_rejected_and_unchanged(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / DATABASE_FILE_NAME)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    original_bytes = path.read_bytes()
    with pytest.raises(StorageError, match="newer companion"):
        Database(tmp_path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (original_bytes, [path])


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE recipes (name)",
        "CREATE TABLE settings (name); PRAGMA user_version = 1",
        "CREATE TABLE recipes (name); PRAGMA user_version = 70",
        "PRAGMA journal_mode = WAL; CREATE TABLE events (name); PRAGMA user_version = 2",
        "PRAGMA application_id = 7",
        "PRAGMA user_version = 1",
    ],
)
@pytest.mark.parametrize("keeps_log", [False, True])
def test_database_of_another_program_is_rejected_and_unchanged(tmp_path, script, keeps_log):
    with closing(sqlite3.connect(tmp_path / DATABASE_FILE_NAME)) as connection:
        connection.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps_log)
        connection.executescript(script)
    expected_files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StorageError, match="another program's database"):
        Database(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == expected_files


def test_non_database_file_is_rejected_and_unchanged(tmp_path):
    (path := tmp_path / DATABASE_FILE_NAME).write_bytes(b"shopping list" * 100)
    with pytest.raises(StorageError, match="not a database"):
        Database(tmp_path)
    assert path.read_bytes() == b"shopping list" * 100


def test_second_connection_to_data_directory_is_rejected(database, tmp_path):
    with pytest.raises(StorageError, match="another referee"):
        Database(tmp_path)


def test_uncreatable_data_directory_raises_storage_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="Cannot use the folder"):
        Database(tmp_path / "file" / "data")


def test_error_in_outer_transaction_rolls_back_nested_one(database):
    def insert_then_fail():
        with database.transaction():
            with database.transaction():
                database.insert_row("editions", name="mine", edition="{}")
            database.fetch_row("table", "SELECT * FROM tables")

    with pytest.raises(NotFoundError, match="There is no such table"):
        insert_then_fail()
    assert database.execute("SELECT * FROM editions") == []
