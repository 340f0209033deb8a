import pytest

from tests.web.tournament_client import TournamentClient


@pytest.fixture
def club(host):
    """A tournament of three rounds for the players A to H, at two tables."""
    return TournamentClient(host, "ABCDEFGH")
