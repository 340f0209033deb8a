import pytest

from tests.web.api_client import assert_error


def get_player_path(host, name):
    return f"/api/players/{host.get_standings('id')[name][0]}"


@pytest.mark.parametrize(("name", "other_spelling"), [("Zoë", "zoë"), ("O'Neil", "O’Neil")])
def test_spellings_of_a_name_are_one_player(host, name, other_spelling):
    table_path = host.create_table([name, "B", "C"])
    state = host.post_events(table_path, f"split,award {name},leave {name},join {other_spelling}")
    assert state["wins"] == {"B": 0, "C": 0, name: 1}
    assert_error(host.post_event(table_path, "join", player=other_spelling), 400, "same name")
    host.post_events(host.create_table([other_spelling, "B"]), f"split,award {other_spelling}")
    assert host.get_standings("hands") == {name: (2,), "B": (0,), "C": (0,)}


@pytest.mark.parametrize(
    ("event", "expected_status", "expected_error"),
    [
        ({"type": "join", "player": "\u200b"}, 400, "visible character"),
        ({"type": "rename", "player": "A", "name": "\u3164"}, 400, "visible character"),
        ({"type": "rename", "player": "A", "name": "b"}, 409, "B has already played"),
        ({"type": "rename", "player": "Z", "name": "Y"}, 409, "Z is not playing"),
        ({"type": "rename", "name": "Y"}, 400, "needs the field 'player'"),
    ],
)
def test_invalid_name_changes_nothing(host, table_path, event, expected_status, expected_error):
    expected_state = host.get(table_path).json
    assert_error(host.post(f"{table_path}/events", event), expected_status, expected_error)
    assert host.get(table_path).json == expected_state


def test_rename_at_table_keeps_wins_seat_handicap_and_call_until_undone(host):
    table_path = host.create_table(handicaps={"B": 2})
    before = host.post_events(table_path, "split,award B,split,bananas B")
    state = host.post_event(table_path, "rename", player="B", name="Bob").json
    assert (state["players"], state["wins"]["Bob"]) == (["A", "Bob", "C"], 1)
    assert (state["deal"]["Bob"], state["calls"][0]["player"]) == (23, "Bob")
    assert host.get("/api/last-game").json["players"] == ["A", "Bob", "C"]
    assert host.get("/api/history").json["hands"][0]["player"] == "Bob"
    host.post_events(table_path, "win")
    assert host.get_standings("hands") == {"Bob": (2,), "A": (0,), "C": (0,)}
    assert host.post_events(table_path, "undo,undo") | {"version": before["version"]} == before
    assert host.get_standings("hands")["B"] == (1,)


def test_rename_at_table_to_known_name_moves_only_that_tables_wins(host, table_path):
    host.post_events(table_path, "split,award A")
    host.post_events(other_path := host.create_table("XB"), "split,award X")
    host.post_event(other_path, "rename", player="X", name="A")
    assert host.get_standings("hands") == {"A": (2,), "B": (0,), "C": (0,)}
    host.post_events(other_path, "undo")
    assert host.get_standings("hands") == {"A": (1,), "X": (1,), "B": (0,), "C": (0,)}


def test_new_player_can_take_a_renamed_players_old_name(host, table_path):
    host.post_events(table_path, "split,award A")
    host.post_event(table_path, "rename", player="A", name="Ann")
    assert host.post_events(table_path, "join A")["wins"] == {"Ann": 1, "B": 0, "C": 0, "A": 0}
    assert host.post_events(table_path, "undo,undo")["wins"] == {"A": 1, "B": 0, "C": 0}


def test_rename_in_standings_reaches_every_table(host, table_path):
    host.post_events(table_path, "split,award A")
    other_path, player_path = host.create_table("aD"), get_player_path(host, "A")
    assert_error(host.post(f"{player_path}/name", {"name": "b"}), 409, "Merge the two")
    assert host.post(f"{player_path}/name", {"name": "Ann"}).status_code == 200
    assert get_player_path(host, "Ann") == player_path
    assert host.get(table_path).json["wins"] == {"Ann": 1, "B": 0, "C": 0}
    assert host.post_events(other_path, "split,award Ann")["wins"] == {"Ann": 1, "D": 0}


def test_merge_adds_two_records_unless_they_were_opponents(host, table_path):
    host.post_events(table_path, "split,award A,leave A,join Anne,split,award Anne")
    merge_path, ids = f"{get_player_path(host, 'Anne')}/merge", host.get_standings("id")
    assert_error(host.post(merge_path, {"into": ids["B"][0]}), 409, "against each other")
    assert_error(host.post(merge_path, {"into": ids["Anne"][0]}), 409, "another player")
    assert_error(host.post(merge_path, {"into": 99}), 404, "no such player")
    assert host.post(merge_path, {"into": ids["A"][0]}).status_code == 200
    assert host.get_standings("played", "hands") == {"A": (2, 2), "B": (2, 0), "C": (2, 0)}
    assert host.get("/api/games").json["wins"][0] == ["A", 2]


def test_undone_join_leaves_no_player_record(host, table_path):
    host.post_events(table_path, "split,award A,join Ann,undo")
    assert host.get("/api/players").json["players"] == ["A", "B", "C"]
    assert host.post(f"{get_player_path(host, 'A')}/name", {"name": "Ann"}).status_code == 200
