from contextlib import closing

import pytest

from companion.services.game import GameService
from companion.store.database import Database
from tests.matches import create_match, parse_event
from tests.tournaments import TournamentDriver


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path)) as database:
        yield database


@pytest.fixture
def games(database):
    return GameService(database)


@pytest.fixture
def table_id(games):
    """The ID of a table for players A and B, after the split. The bunch has 102 tiles."""
    table = games.create_table(create_match("AB"))
    games.record_event(table.id, parse_event("split"))
    return table.id


@pytest.fixture
def club(database):
    return TournamentDriver(database)
