"""Creates a data directory as the first release wrote it, and searches one for leftover data."""

import sqlite3
from contextlib import closing
from pathlib import Path

from companion.store.database import DATABASE_FILE_NAME

FORMAT_1_DUMP_PATH = Path(__file__).parent / "store" / "format-1.sql"


def write_format_1_database(data_directory, extra_script=""):
    data_directory.mkdir(exist_ok=True)
    with closing(sqlite3.connect(data_directory / DATABASE_FILE_NAME)) as connection:
        connection.executescript(FORMAT_1_DUMP_PATH.read_text("utf-8") + extra_script)
        connection.execute("PRAGMA journal_mode = WAL")


def find_files_containing(directory, data):
    """Return the names of the files under `directory` that contain the bytes `data`."""
    files = filter(Path.is_file, directory.rglob("*"))
    return sorted(path.name for path in files if data in path.read_bytes())
