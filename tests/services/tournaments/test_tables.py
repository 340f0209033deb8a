import pytest

from companion.errors import ConflictError
from tests.matches import create_match, parse_event


@pytest.fixture(autouse=True)
def seat_two_tables(club):
    club.create_tournament("ABCDEF", "knockout", table_size=3).arrange_seats("ABC", "DEF")


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("leave A", {}),
        ("rename A", {"name": "Z"}),
        ("allow", {"word": "TIZ"}),
        ("ban", {"word": "CAT"}),
    ],
)
def test_only_the_organizer_changes_players_and_words(club, text, fields):
    with pytest.raises(ConflictError, match="Only the organiser"):
        club.record_events(1, text, **fields)
    club.record_events(1, text, is_host=True, **fields)
    with pytest.raises(ConflictError, match="Only the host can undo"):
        club.record_events(1, "undo")


@pytest.mark.parametrize("is_host", [False, True])
@pytest.mark.parametrize("text", ["rematch", "join Z"])
def test_rematch_and_join_are_rejected(club, text, is_host):
    with pytest.raises(ConflictError, match=r"rematch|organiser|roster"):
        club.record_events(1, text, is_host=is_host)


def test_table_can_undo_its_own_ruling_but_not_the_organizers(club):
    club.record_events(1, "split, bananas A, win, undo")
    club.record_events(1, "rotten", is_host=True)
    club.record_events(1, "peel, undo")
    with pytest.raises(ConflictError, match="Only the host can undo"):
        club.record_events(1, "undo")


def test_finished_round_rejects_a_tables_events_but_accepts_a_retry(club):
    club.record_events(1, "split, award A")
    club.record_events(2, "split")
    for _ in range(2):
        club.record_events(2, "award D", id="last tap")
    with pytest.raises(ConflictError, match="Round 1 is finished"):
        club.record_events(1, "undo")
    club.seat_next_round()
    club.record_events(1, "undo", round_number=1, is_host=True)
    with pytest.raises(ConflictError, match="Round 1 is finished"):
        club.record_events(1, "award B", round_number=1)


def test_entered_result_stops_play_at_the_table(club):
    club.record_events(1, "split")
    club.service.enter_result(club.id, 1, 1, {"A": 1})
    assert not club.get_table(1).match.has_active_hand
    with pytest.raises(ConflictError, match="entered this table's result"):
        club.record_events(1, "split")


def test_standalone_table_has_no_restrictions(club):
    table = club.games.create_table(create_match("AB"))
    club.service.tables.record_event(table.id, parse_event("join Z"), is_host=False)
    club.service.tables.require_standalone_table(table.id)
    assert (table.name, club.games.tables.get(table.id).match.players) == ("Table 1", tuple("ABZ"))
    with pytest.raises(ConflictError, match="part of a tournament"):
        club.service.tables.require_standalone_table(club.get_table(1).id)


def test_station_token_follows_the_rounds(club):
    stations = club.repository.stations
    tokens = [station.token for station in stations.list_all(club.id)]
    assert tokens[:2] == [club.get_table(1).token, club.get_table(2).token]
    club.finish_round()
    club.seat_next_round()
    final = club.get_table(1)
    assert (final.token, final.name) == (tokens[0], "Table 1, round 2")
    assert [stations.find_by_token(token).table_id for token in tokens] == [final.id, *[None] * 3]
    expected_ids = [final.id, club.get_table(2, round_number=1).id, None, None]
    assert list(map(club.games.tables.find_id_by_token, tokens)) == expected_ids


def test_renewal_revokes_only_that_token(club):
    repository = club.repository
    old_tokens = [station.token for station in repository.stations.list_all(club.id)]
    club.games.renew_token(club.get_table(1).id)
    club.service.tables.renew_station_token(club.id, 3)
    is_revoked = [repository.stations.find_by_token(token) is None for token in old_tokens]
    assert is_revoked == [True, False, True, False]
    projector_token = repository.get_projector_token(club.id)
    assert repository.find_id_by_projector_token(projector_token) == club.id
    assert club.games.tables.find_id_by_token(projector_token) is None
    club.service.tables.renew_projector_token(club.id)
    assert repository.find_id_by_projector_token(projector_token) is None


def test_repeated_call_for_the_organizer_keeps_its_time_until_closed(club):
    times = []
    for is_calling in (True, True, False):
        club.service.tables.set_calling(club.id, 2, is_calling=is_calling)
        times.append(club.repository.stations.get(club.id, 2).called_at)
    assert times[0] > 0
    assert times[1:] == [times[0], None]
