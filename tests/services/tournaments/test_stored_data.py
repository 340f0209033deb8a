import io
from contextlib import closing
from unittest.mock import Mock

import pytest

from companion.errors import ConflictError, InvalidInputError
from companion.services.data import DataService
from companion.store.database import Database
from companion.store.players import PlayerRepository
from companion.store.settings import SettingsRepository
from tests.matches import create_match
from tests.stored_data import find_files_containing, write_format_1_database
from tests.tournaments import TournamentDriver


@pytest.fixture
def data(database, tmp_path, club):
    SettingsRepository(database).get_or_create_token("host_token")
    return DataService(database, tmp_path, club.games, camera=Mock(), checks=Mock())


def read_backup(data):
    with data.backups.open_backup() as file:
        return io.BytesIO(file.read())


def test_tournament_in_a_migrated_database_survives_a_restart(tmp_path):
    write_format_1_database(tmp_path)
    with closing(Database(tmp_path)) as database:
        club = TournamentDriver(database).create_tournament("abcd", table_size=2, round_minutes=15)
        club.finish_round()
        club.seat_next_round()
        club.roster.set_sitting_out(club.id, "d", 3)
        expected = club.get_tournament()
    assert [entrant.name for entrant in expected.entrants.values()] == list("ABCd")
    with closing(Database(tmp_path)) as database:
        assert TournamentDriver(database).repository.get(club.id) == expected


def test_restore_brings_back_the_tournament_with_todays_tokens(club, data):
    club.create_tournament("ABCD", table_size=2).finish_round()
    expected, backup = club.get_tournament(), read_backup(data)
    club.seat_next_round()
    club.roster.add_entrants(club.id, "EFGHIJ")
    club.service.tables.renew_station_token(club.id, 1)
    club.service.tables.renew_projector_token(club.id)

    def list_tokens():
        stations = club.repository.stations.list_all(club.id)
        return [club.repository.get_projector_token(club.id), *(item.token for item in stations)]

    expected_tokens = list_tokens()
    data.restore_backup(backup)
    assert (club.get_tournament(), list_tokens()) == (expected, expected_tokens)


@pytest.mark.parametrize("statement", ["UPDATE tournaments SET plan = '[]'", "DELETE FROM tables"])
def test_backup_with_a_damaged_tournament_is_rejected(club, data, database, statement):
    club.create_tournament("AB")
    database.execute(statement)
    with pytest.raises(InvalidInputError, match="cannot be restored"):
        data.restore_backup(read_backup(data))


def test_deleting_its_tables_erases_the_tournament_and_its_roster(club, data, tmp_path):
    other_id = club.create_tournament("AB").id
    club.create_tournament(["A", "Seated-name"]).finish_round()
    club.seat_next_round()
    club.record_events(1, "split")
    club.roster.add_entrants(club.id, ["Unseated-name"])
    token = club.get_table(1).token
    for table_id in club.repository.list_table_ids(club.id):
        data.delete_table(table_id)
    assert [summary.id for summary in club.repository.list_summaries()] == [other_id]
    for text in ("Seated-name", "Unseated-name", token):
        assert find_files_containing(tmp_path, text.encode()) == []
    data.delete_all_tables()
    assert (club.repository.list_summaries(), club.roster.list_known_names()) == ([], [])


def test_deleting_another_table_keeps_an_unseated_entrant(club, data):
    table = club.games.create_table(create_match("CD"))
    club.create_tournament("AB").record_events(1, "split")
    club.roster.add_entrants(club.id, ["C"])
    data.delete_table(table.id)
    assert club.roster.list_known_names() == list("ABC")


def test_renames_keep_the_wins_and_reach_the_next_round(club):
    club.games.create_table(create_match("YZ"))
    club.create_tournament("ABC").finish_round()
    club.roster.rename_entrant(club.id, "B", "Bo")
    club.record_events(1, "rename C", is_host=True, name="Cy")
    club.record_events(1, "rename A", is_host=True, name="Y")
    assert club.get_wins() == {"Y": 1}
    club.record_events(1, "undo", is_host=True)
    assert club.get_wins() == {"A": 1}
    club.seat_next_round()
    assert club.get_seating() == {1: ["A", "Bo", "Cy"]}


def test_merge_moves_entrants_unless_both_are_on_one_roster(club, database):
    def merge_players(*names):
        players = map(PlayerRepository(database).find_by_name, names)
        club.games.players.merge_players(*(player.id for player in players))

    club.games.create_table(create_match("EYZ"))
    club.create_tournament("ABCD", table_size=2).arrange_seats("AB", "CD")
    club.finish_round()
    club.roster.add_entrants(club.id, ["E"])
    merge_players("A", "Y")
    merge_players("E", "Z")
    with pytest.raises(ConflictError, match="C and B are both on the roster of Club night"):
        merge_players("C", "B")
    assert [entrant.name for entrant in club.get_tournament().entrants.values()] == list("YBCDZ")
    assert club.get_wins() == {"Y": 1, "C": 1}
