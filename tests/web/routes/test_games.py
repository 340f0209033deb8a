import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.api_client import assert_error

FROZEN_TIMESTAMP = 1000.0


@pytest.fixture
def frozen_time(monkeypatch):
    monkeypatch.setattr("time.time", lambda: FROZEN_TIMESTAMP)


def test_match_is_played_through_documented_endpoints(host):
    table_path = host.create_table("ABC", wins_needed=1)
    state = host.post_events(table_path, "split,peel,dump,bananas A,rotten")
    assert (state["bunch"], state["out"], state["champion"]) == (76 + 22, ["A"], None)
    state = host.post_events(table_path, "bananas B,win")
    assert (state["wins"], state["champion"]) == ({"A": 0, "B": 1, "C": 0}, "B")
    assert host.post_events(table_path, "undo")["champion"] is None


def test_retried_event_is_ignored_even_after_undo(host, table_path):
    host.post_events(table_path, "split")
    peel = {"type": "peel", "id": "once"}
    assert [host.post(f"{table_path}/events", peel).json["bunch"] for _ in range(2)] == [78, 78]
    host.post_events(table_path, "undo")
    assert host.post(f"{table_path}/events", peel).json["bunch"] == 81


def test_integer_and_string_event_ids_are_equal(host, table_path):
    host.post_events(table_path, "split")
    responses = [
        host.post(f"{table_path}/events", {"type": "dump", "id": event_id})
        for event_id in (7, "7", 8)
    ]
    assert [response.json["bunch"] for response in responses] == [79, 79, 77]


def test_delay_is_subtracted_from_event_timestamp(host, table_path, frozen_time):
    state = host.post(f"{table_path}/events", {"type": "split", "delay_ms": 2500}).json
    assert state["counter"]["started_at"] == FROZEN_TIMESTAMP - 2.5


def test_player_name_is_normalized(host, table_path):
    state = host.post(f"{table_path}/events", {"type": "join", "player": " Zoe\u0308  B"}).json
    assert state["players"] == ["A", "B", "C", "Zoë B"]


def test_simultaneous_peels_are_merged_into_one_undoable_event(host, table_path, frozen_time):
    host.post_events(table_path, "split,dump")
    peels = [{"type": "peel", "device": device} for device in "xyz"]
    with ThreadPoolExecutor() as executor:
        responses = executor.map(lambda peel: host.post(f"{table_path}/events", peel), peels)
    assert [response.json["bunch"] for response in responses] == [76, 76, 76]
    assert [host.post_events(table_path, "undo")["bunch"] for _ in range(2)] == [79, 81]


def test_event_for_earlier_hand_is_rejected(host, table_path):
    host.post_events(table_path, "split,abandon,split")
    assert host.post(f"{table_path}/events", {"type": "peel", "hand": 1}).status_code == 409
    assert host.post(f"{table_path}/events", {"type": "peel", "hand": 2}).json["bunch"] == 78


@pytest.mark.parametrize(
    ("body", "expected_status", "expected_error"),
    [
        ({"type": "peel"}, 409, "No hand"),
        ({"type": "undo"}, 409, "nothing to undo"),
        ([], 400, "JSON object; got []"),
        ({}, 400, 'needs the field "type"'),
        ({"type": "shuffle"}, 400, "type must be one of split, peel,"),
        ({"type": "show"}, 400, 'got "show"'),
        ({"type": "peel", "plyer": "A"}, 400, 'no field "plyer"'),
        ({"type": "bananas"}, 400, "needs the field 'player'"),
        (
            {"type": "set_bunch", "tiles": True},
            400,
            "tiles must be a whole number from 0 to 1000; got true.",
        ),
        (
            {"type": "set_bunch", "tiles": -1},
            400,
            "tiles must be a whole number from 0 to 1000; got -1.",
        ),
        ({"type": "join", "player": "\ud800"}, 400, "cannot be shown"),
        ({"type": "join", "player": "A" * 41}, 400, "1 to 40 characters"),
        ({"type": "allow", "word": "A1"}, 400, "letters only"),
        (b"{", 400, "not JSON"),
        pytest.param(b"[" * 100_000, 400, "not JSON", id="deeply nested"),
        pytest.param(b" " * 300_000, 413, "limit of 0.2 MB", id="too long"),
    ],
)
def test_invalid_event_is_rejected(host, table_path, body, expected_status, expected_error):
    expected_state = host.get(table_path).json
    assert_error(host.post(f"{table_path}/events", body), expected_status, expected_error)
    assert host.get(table_path).json == expected_state


@pytest.mark.parametrize(
    ("settings", "expected_error"),
    [
        ({"players": "AB"}, 'players must be a list; got "AB".'),
        ({"players": ["A", 2]}, "players[1] must be text; got 2."),
        ({"wins_needed": 0}, "wins_needed must be a whole number from 1 to 999; got 0."),
        ({"wins_needed": 2, "best_of": 3}, "not both"),
        ({"game": "chess"}, "game must be one of"),
        ({"corners": "either-way"}, "no corners"),
        ({"dictionary": "nwl"}, "no word list"),
        ({"edition": "finnish"}, "needs a word list"),
    ],
)
def test_invalid_match_settings_are_rejected(host, settings, expected_error):
    assert_error(host.post("/api/games", {"players": ["A", "B"]} | settings), 400, expected_error)
    assert host.get("/api/games").json["tables"] == []


def test_unknown_table_is_not_found(host):
    assert_error(host.get("/api/games/nope"), 404, "There is no such table.")


def test_stream_sends_current_state_and_each_change(host, table_path):
    with host.get(f"{table_path}/stream") as stream:
        states = (
            json.loads(message.removeprefix(b"data:"))
            for message in stream.response
            if message.startswith(b"data:")
        )
        assert next(states)["phase"] == "ready"
        host.post_events(table_path, "split")
        assert next(states)["bunch"] == 81


def test_archived_table_is_listed_again_after_an_event(host, table_path):
    host.post(f"{table_path}/put-away", {})
    assert host.get("/api/games").json["tables"] == []
    state = host.post_events(table_path, "split,award B")
    listing = host.get("/api/games").json
    assert [table["id"] for table in listing["tables"]] == [state["id"]]
    assert listing["wins"][0] == ["B", 1]


def test_scoreboard_keeps_wins_through_rematch_and_leave_and_separates_games(host, table_path):
    host.post_events(table_path, "split,award A,rematch,split,award A,split,award B,leave B")
    host.post_events(host.create_table("a", game="solitaire"), "split,bananas a,win")
    scoreboard = host.get("/api/games").json
    assert scoreboard["wins"] == [["A", 2], ["B", 1], ["C", 0]]
    assert {game["name"]: game["wins"] for game in scoreboard["games"]} == {
        "bananagrams": scoreboard["wins"],
        "solitaire": [["A", 1]],
    }
