"""Kills a process at each step of migrating a format-1 database, and then opens the result."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from companion.store.database import DATABASE_FILE_NAME, Database
from tests.faults.fault_injection import requires_linux
from tests.stored_data import write_format_1_database

pytestmark = requires_linux

# Forks once for each kill point, until a child survives, and prints the number of children.
KILL_SCRIPT = """
import itertools, os, resource, shutil, signal, sqlite3, sys
from pathlib import Path
from companion.store.database import Database

root, mode, stride = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])

def arm_statement_kill(statement_index):
    counter, connect = itertools.count(), sqlite3.connect
    def trace_statement(_):
        if next(counter) == statement_index:
            os.kill(os.getpid(), signal.SIGKILL)
    def connect_traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(trace_statement)
        return connection
    sqlite3.connect = connect_traced

def arm_write_kill(byte_offset):
    # The kernel kills the process at its first write beyond the limit, leaving a partial page.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (byte_offset, byte_offset))

for index in itertools.count():
    directory = shutil.copytree(root / "original", root / str(index))
    if not (process_id := os.fork()):
        {"statement": arm_statement_kill, "write": arm_write_kill}[mode](index * stride)
        Database(directory).close()
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(process_id, 0)[1])
    if status == 0:
        print(index + 1)
        break
    assert status in (-signal.SIGKILL, -signal.SIGXFSZ), status
"""


def dump_database(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute("PRAGMA user_version").fetchall(), list(connection.iterdump())


@pytest.mark.parametrize(("mode", "stride"), [("statement", 1), ("write", 3000)])
def test_kill_during_migration_loses_nothing(tmp_path, mode, stride):
    write_format_1_database(tmp_path / "original")
    original_dump = dump_database(tmp_path / "original" / DATABASE_FILE_NAME)

    command = [sys.executable, "-c", KILL_SCRIPT, tmp_path, mode, str(stride)]
    run_count = int(subprocess.check_output(command))

    assert run_count > 30
    expected_dump = dump_database(tmp_path / str(run_count - 1) / DATABASE_FILE_NAME)
    assert expected_dump != original_dump
    for index in range(run_count):
        Database(directory := tmp_path / str(index)).close()
        assert dump_database(directory / DATABASE_FILE_NAME) == expected_dump, index
        assert dump_database(directory / "backups" / "before-format-3.sqlite3") == original_dump
