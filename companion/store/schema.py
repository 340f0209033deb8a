"""The numbered migrations, and the check that a file is this program's database."""

import sqlite3
from pathlib import Path

from companion.errors import StorageError
from companion.rules.player_names import compute_name_key

FORMAT_VERSION = 3
"""The number of the last file in `migrations/`."""
APPLICATION_ID = int.from_bytes(b"BANA")
_MIGRATION_DIRECTORY = Path(__file__).with_name("migrations")
_FORMAT_1_TABLE_NAMES = frozenset({"tables", "events", "exhibits", "results", "word_lists"})


def read_format_version(connection: sqlite3.Connection, file_name: str) -> int:
    """Return the format of the database, or 0 if it is empty. This does not write.

    Raise StorageError, naming `file_name`, if it is newer or belongs to another program.
    """
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    application_id = connection.execute("PRAGMA application_id").fetchone()[0]
    table_names = _list_table_names(connection)
    # Format 1 has no application ID, so its SQL tables identify it.
    has_own_tables = version > 0 and table_names >= _FORMAT_1_TABLE_NAMES
    is_empty = not table_names and (version == 0 or version > FORMAT_VERSION)
    if application_id != APPLICATION_ID and (application_id or not (has_own_tables or is_empty)):
        raise StorageError(f"{file_name} is another program's database. The file was not changed.")
    if version > FORMAT_VERSION:
        raise StorageError(
            f"{file_name} is in format {version}, from a newer companion; this one "
            f"reads format {FORMAT_VERSION}. Upgrade it. The file was not changed."
        )
    return version


def apply_migrations(connection: sqlite3.Connection, stored_version: int) -> None:
    """Apply, in one transaction, the migrations numbered above `stored_version`."""
    paths = sorted(_MIGRATION_DIRECTORY.glob("*.sql"))[stored_version:]
    script = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    connection.create_function("compute_name_key", 1, compute_name_key, deterministic=True)
    connection.executescript(
        f"BEGIN EXCLUSIVE; {script} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
    )


def _list_table_names(connection: sqlite3.Connection) -> set[str]:
    query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
    return {name for (name,) in connection.execute(query)}
