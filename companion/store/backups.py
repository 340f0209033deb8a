"""Backups. A backup is a copy of the database, with the tile-set files in an extra SQL table."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from companion.errors import InvalidInputError, StorageError
from companion.rules.events import Event, EventType
from companion.store.database import DATABASE_FILE_NAME, Database
from companion.store.files import translate_os_errors, write_atomically
from companion.store.records import encode_json
from companion.store.tables import TableRepository
from companion.store.tile_sets import DIRECTORY_NAME, TileSetRepository
from companion.store.tournaments import TournamentRepository

_SQLITE_HEADER = b"SQLite format 3\0"


class BackupRepository:
    def __init__(self, database: Database, data_directory: Path) -> None:
        self._database = database
        self._data_directory = data_directory

    @contextmanager
    def open_backup(self) -> Iterator[IO[bytes]]:
        """Yield a new backup, in a temporary file outside the data directory."""
        with translate_os_errors("write the backup"), tempfile.TemporaryDirectory() as directory:
            self._write_backup(path := Path(directory) / DATABASE_FILE_NAME)
            with path.open("rb") as file:
                yield file

    def restore_backup(self, source: IO[bytes]) -> None:
        """Replace the database by the backup in `source`, and add its tile sets.

        The current data is first saved in the backup directory. Raise InvalidInputError, and
        change nothing, unless every table in `source` can be replayed.
        """
        with (
            translate_os_errors("restore the backup"),
            tempfile.TemporaryDirectory() as directory,
            closing(_stage_backup(source, Path(directory))) as staged,
            self._database.lock,
        ):
            file_name = time.strftime(f"before-restore-%Y%m%d-%H%M%S-{time.time_ns() % 10**9}")
            with write_atomically(self._database.backup_directory / f"{file_name}.sqlite3") as path:
                self._write_backup(path)
            for name, data in staged.execute("SELECT name, data FROM tile_set_files"):
                with write_atomically(self._data_directory / DIRECTORY_NAME / name) as path:
                    path.write_bytes(data)
            with staged.transaction():
                staged.execute("DROP TABLE tile_set_files")
                self._copy_access_tokens(staged)
                self._copy_camera_tokens(staged)
                self._advance_versions(staged)
            self._database.replace_contents(staged)

    def _write_backup(self, path: Path) -> None:
        self._database.write_copy(path)
        files = [
            (file_path.name, file_path.read_bytes())
            for file_path in TileSetRepository(self._data_directory).list_paths()
        ]
        with (
            self._database.translate_errors(),
            closing(sqlite3.connect(path)) as connection,
            connection,
        ):
            connection.execute("DROP TABLE IF EXISTS tile_set_files")
            connection.execute("CREATE TABLE tile_set_files (name TEXT, data BLOB)")
            connection.executemany("INSERT INTO tile_set_files VALUES (?, ?)", files)

    def _copy_access_tokens(self, staged: Database) -> None:
        """Keep today's links working in `staged`, so that a revoked link stays revoked."""
        for row in self._database.execute("SELECT * FROM settings WHERE name GLOB '*_token'"):
            staged.execute("REPLACE INTO settings VALUES (?, ?)", *row)
        for row in self._database.execute("SELECT token, id FROM tables"):
            staged.execute("UPDATE tables SET token = ? WHERE id = ?", *row)
        for row in self._database.execute("SELECT projector_token, id FROM tournaments"):
            staged.execute("UPDATE tournaments SET projector_token = ? WHERE id = ?", *row)
        # A station that was added after the backup has a printed card too.
        for row in self._database.execute("SELECT number, token, tournament_id FROM stations"):
            staged.execute(
                "INSERT INTO stations (tournament_id, number, token)"
                " SELECT id, ?, ? FROM tournaments WHERE id = ?"
                " ON CONFLICT (tournament_id, number) DO UPDATE SET token = excluded.token",
                *row,
            )

    def _copy_camera_tokens(self, staged: Database) -> None:
        """Give `staged` exactly the camera tokens that are valid now."""
        for table, key in (("tables", "id"), ("stations", "tournament_id || '/' || number")):
            staged.execute(f"UPDATE {table} SET camera_token = NULL")
            query = f"SELECT camera_token, {key} FROM {table} WHERE camera_token IS NOT NULL"
            for row in self._database.execute(query):
                staged.execute(f"UPDATE {table} SET camera_token = ? WHERE {key} = ?", *row)

    def _advance_versions(self, staged: Database) -> None:
        """Give each table in `staged` a version, and later rows IDs, that no client has seen."""
        sequences: dict[str, int] = {}
        for database in (self._database, staged):
            for name, value in database.execute("SELECT name, seq FROM sqlite_sequence"):
                sequences[name] = max(value, sequences.get(name, 0))
        staged.execute("DELETE FROM sqlite_sequence")
        for name, value in sequences.items():
            staged.insert_row("sqlite_sequence", name=name, seq=value)
        staged.execute(
            "INSERT INTO events (table_id, event, stands, echo) SELECT id, ?, 0, 0 FROM tables",
            encode_json(Event(EventType.RESTORE)),
        )


def _stage_backup(source: IO[bytes], directory: Path) -> Database:
    """Copy `source` into `directory`, and return it migrated and validated."""
    if (header := source.read(len(_SQLITE_HEADER))) != _SQLITE_HEADER:
        raise InvalidInputError("That file is not a backup. Nothing was changed.")
    with (path := directory / DATABASE_FILE_NAME).open("wb") as file:
        file.write(header)
        shutil.copyfileobj(source, file)
    staged = None
    try:
        staged = Database(directory)
        _validate_backup(staged)
    except (InvalidInputError, sqlite3.DatabaseError, ValueError, LookupError) as error:
        if staged:
            staged.close()
        cause = str(error) if isinstance(error, StorageError) else "It is damaged."
        cause = cause.replace(f"Cannot save to {path}: the", "The").replace(str(path), "It")
        raise InvalidInputError(f"That backup cannot be restored. {cause}") from error
    return staged


def _validate_backup(staged: Database) -> None:
    """Raise an exception if `staged` is inconsistent, or has a table that cannot be replayed."""
    if staged.execute("PRAGMA integrity_check")[0][0] != "ok" or staged.execute(
        "PRAGMA foreign_key_check"
    ):
        raise ValueError("the database fails its integrity check")
    if not staged.execute("SELECT 1 FROM settings WHERE name = 'host_token'"):
        raise ValueError("no server has used the database")
    tables = TableRepository(staged)
    for table_id in tables.list_names():
        tables.get(table_id)
    tournaments = TournamentRepository(staged)
    for summary in tournaments.list_summaries():
        if not tournaments.list_table_ids(summary.id):
            raise ValueError(f"tournament {summary.id} has no table")
    # A copy of the database file itself, such as the one from before a migration, has no tile sets.
    staged.execute("CREATE TABLE IF NOT EXISTS tile_set_files (name TEXT, data BLOB)")
    for name, data in staged.execute("SELECT name, data FROM tile_set_files"):
        is_file_name = isinstance(name, str) and name == f"{Path(name).stem}.json"
        if not (is_file_name and isinstance(data, bytes)):
            raise ValueError(f"invalid tile-set file {name!r}")
