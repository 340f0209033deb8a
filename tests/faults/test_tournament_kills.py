"""Kills a process before each SQL write of a tournament change, and then opens the result."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from companion.store.database import Database
from tests.faults.fault_injection import requires_linux
from tests.tournaments import TournamentDriver

pytestmark = [requires_linux, pytest.mark.slow]

# Forks once for each kill point, until a child survives, and prints the number of children.
KILL_SCRIPT = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from companion.store.database import Database
from tests.tournaments import TournamentDriver

root, tournament_id, statement = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
for index in itertools.count():
    directory = shutil.copytree(root / "original", root / str(index))
    if not (process_id := os.fork()):
        club, counter = TournamentDriver(database := Database(directory)), itertools.count()
        club.id = tournament_id
        def trace_statement(text):
            if not text.startswith("SELECT") and next(counter) == index:
                os.kill(os.getpid(), signal.SIGKILL)
        database._connection.set_trace_callback(trace_statement)
        exec(statement)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(process_id, 0)[1])
    if status == 0:
        print(index + 1)
        break
    assert status == -signal.SIGKILL, status
"""


def read_state(data_directory, tournament_id):
    with closing(Database(data_directory)) as database:
        club = TournamentDriver(database)
        club.id = tournament_id
        return club.get_tournament(), club.games.tables.list_names(), club.get_seating()


@pytest.mark.parametrize(
    ("is_round_finished", "statement"),
    [
        (True, "club.seat_next_round()"),
        (False, "club.service.swap_entrants(club.id, 'A', 'C')"),
        (False, "club.roster.add_entrants(club.id, 'EF')"),
    ],
)
def test_kill_leaves_the_state_before_the_change(tmp_path, is_round_finished, statement):
    with closing(Database(tmp_path / "original")) as database:
        club = TournamentDriver(database).create_tournament("ABCD", table_size=2)
        club.arrange_seats("AB", "CD")
        if is_round_finished:
            club.finish_round()
    expected = read_state(tmp_path / "original", club.id)

    command = [sys.executable, "-c", KILL_SCRIPT, tmp_path, club.id, statement]
    run_count = int(subprocess.check_output(command, cwd=Path(__file__).parents[2]))

    assert run_count > 10
    for index in range(run_count - 1):
        assert read_state(tmp_path / str(index), club.id) == expected, index
    # The last child exits without closing the database.
    assert read_state(tmp_path / str(run_count - 1), club.id)[2] != expected[2]
