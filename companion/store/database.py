"""The SQLite connection: transactions, copies, erasure and error translation."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.errors import NotFoundError, StorageError
from companion.store.files import translate_os_errors, write_atomically
from companion.store.schema import FORMAT_VERSION, apply_migrations, read_format_version

DATABASE_FILE_NAME = "companion.sqlite3"
BACKUP_DIRECTORY_NAME = "backups"
_BUSY_TIMEOUT_SECONDS = 1
_ERROR_CAUSES = frozendict(
    {
        sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
        sqlite3.SQLITE_IOERR: "the disk failed, or is full",
        sqlite3.SQLITE_READONLY: "the folder is read-only",
        sqlite3.SQLITE_CANTOPEN: "the folder cannot be written to",
        sqlite3.SQLITE_BUSY: "another referee is running on this folder",
        sqlite3.SQLITE_NOTADB: "the file is not a database",
        sqlite3.SQLITE_CORRUPT: "the file is damaged",
    }
)

type SqlValue = str | int | float | bytes | None


def delete_backup_copies(data_directory: Path) -> None:
    """Delete the copies from migrations and restores. Hold `Database.lock`, if one is open."""
    backup_directory = data_directory / BACKUP_DIRECTORY_NAME
    with translate_os_errors(f"delete {backup_directory}"):
        for pattern in ("before-*.sqlite3", "*.part*"):
            for path in backup_directory.glob(pattern):
                path.unlink()


class Database:
    """One connection, shared by all threads under a lock."""

    def __init__(self, data_directory: Path) -> None:
        """Open or create the database in `data_directory`, and apply pending migrations."""
        self._path = data_directory / DATABASE_FILE_NAME
        self.backup_directory = data_directory / BACKUP_DIRECTORY_NAME
        """Holds the copies that are made before a migration or a restore."""
        self.lock = threading.RLock()
        try:
            data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The file holds the access tokens, and SQLite would create it world-readable.
            if not self._path.exists():
                self._path.touch(mode=0o600)
        except OSError as error:
            raise StorageError(
                f"Cannot use the folder {data_directory}: {error.strerror}."
            ) from error
        # On a read-only file, SQLite reports the failed lock as an I/O error.
        if not os.access(self._path, os.W_OK):
            raise StorageError(f"Cannot save to {self._path}: the file is read-only.")
        with self.translate_errors():
            self._connection = sqlite3.connect(
                self._path,
                timeout=_BUSY_TIMEOUT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        self._connection.row_factory = sqlite3.Row
        try:
            self._initialize_connection()
        except StorageError:
            self.close()
            raise

    def execute(self, statement: str, *parameters: SqlValue) -> list[sqlite3.Row]:
        """Run `statement` with `parameters` bound, and return all its rows."""
        with self.lock, self.translate_errors():
            return self._connection.execute(statement, parameters).fetchall()

    def fetch_row(self, record_name: str, statement: str, *parameters: SqlValue) -> sqlite3.Row:
        """Return the first row of `statement`, or raise NotFoundError naming `record_name`."""
        if rows := self.execute(statement, *parameters):
            return rows[0]
        raise NotFoundError(f"There is no such {record_name}.")

    def insert_row(self, sql_table: str, **columns: SqlValue) -> int:
        """Insert `columns` into `sql_table`, and return the new row's ID."""
        placeholders = ", ".join("?" * len(columns))
        statement = f"INSERT INTO {sql_table} ({', '.join(columns)}) VALUES ({placeholders})"
        with self.lock:
            self.execute(statement, *columns.values())
            return int(self.execute("SELECT last_insert_rowid()")[0][0])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Run the block atomically. A nested block joins the outermost one, which commits."""
        with self.lock:
            if self._connection.in_transaction:
                yield
                return
            with self.translate_errors(), self._connection:
                self._connection.execute("BEGIN")
                yield

    def write_copy(self, path: Path) -> None:
        """Copy the database to `path`, as one self-contained file."""
        with self.lock, self.translate_errors(), closing(sqlite3.connect(path)) as target:
            self._connection.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")

    def replace_contents(self, source: Database) -> None:
        """Replace all data by that of `source`, atomically."""
        with self.lock, self.translate_errors():
            source._connection.backup(self._connection)

    def erase_deleted_data(self) -> None:
        """Remove every trace of deleted rows from the data directory. Call it after the commit."""
        with self.lock:
            delete_backup_copies(self._path.parent)
            # secure_delete zeroes a deleted row, but not the copies that rebalancing left in the
            # unused parts of other pages. On a full disk, the zeroing must suffice.
            with suppress(StorageError):
                self.execute("VACUUM")
            self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def _initialize_connection(self) -> None:
        # The lock lasts until the process exits, which excludes a second server.
        self.execute("PRAGMA locking_mode = EXCLUSIVE")
        # Closing a rejected file must not merge its owner's write-ahead log into it.
        has_log = Path(f"{self._path}-wal").exists()
        self._connection.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)
        with self.translate_errors():
            stored_version = read_format_version(self._connection, str(self._path))
        self._connection.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, False)
        self.execute("PRAGMA journal_mode = WAL")
        # FULL makes each commit durable across a power failure.
        self.execute("PRAGMA synchronous = FULL")
        # On macOS, fsync leaves data in the drive's cache. Other systems ignore this setting.
        self.execute("PRAGMA fullfsync = ON")
        self.execute("PRAGMA foreign_keys = ON")
        self.execute("PRAGMA secure_delete = ON")
        if 0 < stored_version < FORMAT_VERSION:
            copy_path = self.backup_directory / f"before-format-{FORMAT_VERSION}.sqlite3"
            with write_atomically(copy_path) as temporary_path:
                self.write_copy(temporary_path)
        # This runs with no pending migration too, since the write acquires the exclusive lock.
        with self.translate_errors():
            apply_migrations(self._connection, stored_version)

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Raise StorageError for the SQLite errors in _ERROR_CAUSES."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            # The low byte of an extended result code is its primary code.
            if cause := _ERROR_CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise StorageError(f"Cannot save to {self._path}: {cause}.") from error
            raise
