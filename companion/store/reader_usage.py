"""Finds the readers that tables use, for a command that runs without the server's connection."""

import sqlite3
from contextlib import closing
from pathlib import Path

from companion.errors import ConflictError, StorageError
from companion.store.database import DATABASE_FILE_NAME
from companion.store.records import decode_match
from companion.store.schema import read_format_version


def list_table_readers(data_directory: Path) -> list[tuple[str, str]]:
    """Return the name and reader of every table. The database is neither created nor migrated."""
    if not (path := data_directory / DATABASE_FILE_NAME).exists():
        return []
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            if not read_format_version(connection, str(path)):
                return []
            rows = connection.execute("SELECT name, opening FROM tables").fetchall()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ConflictError(
                "A referee is running on this folder, and a table may use the set. "
                "Forget it on the referee's page, or stop the referee first."
            ) from error
        raise StorageError(f"Cannot read {path}: {error}.") from error
    return [(name, decode_match(opening).settings.reader) for name, opening in rows]
