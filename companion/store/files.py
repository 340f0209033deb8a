"""Atomic file writes, and the translation of file system errors."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.errors import StorageError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty private file, which replaces `path` once the block has filled it."""
    with translate_os_errors(f"write {path}"):
        for directory in (path.parent.parent, path.parent):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, temporary_name = tempfile.mkstemp(".part", dir=path.parent)
        temporary_path = Path(temporary_name)
        try:
            try:
                yield temporary_path
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
            temporary_path.replace(path)
        finally:
            temporary_path.unlink(missing_ok=True)


@contextmanager
def translate_os_errors(operation: str) -> Iterator[None]:
    """Raise StorageError for an OSError. `operation` completes the phrase "Cannot ..."."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot {operation}: {error.strerror}.") from error
