import csv
import io

import pytest

from calibration.serving import read_states
from companion.services.event_bus import SCOREBOARD_TOPIC
from companion.web.context import get_context
from tests.web.api_client import assert_error
from tests.web.tournament_client import TournamentClient


def get_wins(state):
    return {item["player"]: item["wins"] for item in state["standings"] if item["wins"]}


def test_interface_calls_seat_one_round_at_a_time(host):
    club = TournamentClient(host, "ABCDEFG", format="rounds", rounds=2, table_size=4)
    state = club.get_state()
    assert (state["round"], [table["number"] for table in state["tables"]]) == (1, [1, 2])
    assert sorted(name for table in state["tables"] for name in table["players"]) == [*"ABCDEFG"]
    assert host.get(club.get_table_path(1)).json["wins_needed"] == 1
    assert_error(host.post(f"{club.path}/rounds", {}), 409, "waiting for tables 1 and 2")

    club.play_round()
    next_state = club.post("rounds")

    assert get_wins(next_state) == {table["players"][0]: 1 for table in state["tables"]}
    assert_error(host.post(f"{club.path}/rounds", {}), 409, "waiting")
    assert club.post("rounds", round=1) == next_state
    assert next_state["round"] == 2


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ({"rounds": 0}, "rounds must be a whole number from 1 to 20; got 0"),
        ({"table_size": "4"}, 'table_size must be a whole number from 2 to 8; got "4"'),
        ({"format": "swiss"}, "format must be one of rounds, knockout"),
        ({"players": ["Ann", "ANN"]}, "twice"),
        ({"players": ["Ann"]}, "at least 2 players"),
    ],
)
def test_invalid_tournament_is_rejected(host, fields, expected_error):
    assert_error(host.post("/api/tournaments", {"players": [*"AB"]} | fields), 400, expected_error)
    assert host.get("/api/tournaments").json == {"tournaments": []}


def test_knockout_ends_with_a_champion(host):
    club = TournamentClient(host, "ABCDEFGH", format="knockout")
    club.play_round()
    final = club.post("rounds")
    club.play_round()
    state = club.create_projector_client().get(f"{club.path}/projector").json
    assert (state["title"], state["over"]) == ("Final", True)
    assert state["champions"] == final["tables"][0]["players"][:1]
    assert [item["title"] for item in state["earlier_rounds"]] == ["Heats"]


def test_entered_result_overrides_the_game_until_cleared(host, club):
    club.play_round()
    winner, other, *_ = club.get_table(1)["players"]
    club.post("rounds/1/tables/1/result", wins={other: 1, winner: 0})
    assert (club.get_table(1)["winner"], club.get_table(1)["entered"]) == (other, True)
    assert host.get(club.get_table_path(1)).json["tournament"]["entered_wins"] == {other: 1}
    assert club.post("rounds/1/tables/1/result", wins=None)["tables"][0]["winner"] == winner


def test_ending_a_round_closes_its_tables(host, club):
    host.post_events(club.get_table_path(1), "split")
    assert [table["status"] for table in club.get_state()["tables"]] == ["playing", "seated"]
    assert club.post("rounds/1/end")["finished"]
    assert host.get(club.get_table_path(1)).json["tournament"]["closed"]


def test_roster_changes_reach_the_state(club):
    club.post("players", players=["Late", "Mistake"])
    club.post("players/remove", player="Mistake")
    club.post("players/rename", player="A", name="Ann")
    club.post("players/sit-out", player="B", round=2)
    club.post("players/withdraw", player="C")
    club.post("players/withdraw", player="D")
    state = club.post("players/reinstate", player="D")
    standings = {item["player"]: item for item in state["standings"]}
    assert set(standings) == {"Ann", "Late", *"BCDEFGH"}
    assert [name for name, item in standings.items() if item["withdrawn"]] == ["C"]
    assert standings["B"]["sits_out"] == [2]


def test_swap_and_settings_reach_the_tables(host, club):
    first, second = (club.get_table(number)["players"][0] for number in (1, 2))
    club.post("swap", players=[first, second])
    club.post("house-words", word="zzq", allowed=True)
    state = host.get(club.get_table_path(2)).json
    assert (state["players"][0], state["allowed"]) == (first, ["ZZQ"])
    assert club.post("round-count", rounds=5)["title"] == "Round 1 of 5"


def test_roster_preview_lists_duplicates_and_skipped_lines(host, club):
    data = "Name;Age\r\nZoë;9\r\nzoë;9\r\nA;8\r\n".encode("cp1252")
    assert host.post("/api/rosters", data, tournament=club.get_state()["id"]).json == {
        "players": ["Zoë"],
        "duplicates": [
            {"line": 3, "text": "zoë", "first_line": 2},
            {"line": 4, "text": "A", "first_line": None},
        ],
        "skipped": [{"line": 1, "text": "Name, Age"}],
    }
    assert_error(host.post("/api/rosters", b"A" * 1_000_001), 413, "1 MB")


def test_export_keeps_names_as_text(host):
    club = TournamentClient(host, ["=1+1", 'Lee, "Ann"', "@x"])
    text = host.get(f"{club.path}/standings.csv").data.decode("utf-8-sig")
    rows = csv.DictReader(io.StringIO(text))
    assert [row["player"] for row in rows] == ["'=1+1", 'Lee, "Ann"', "'@x"]


def test_projector_masks_an_offensive_longest_word(host):
    word = "ASSHOLE"
    club = TournamentClient(host, "AB", allowed=[word])
    host.post_events(table_path := club.get_table_path(1), "split,bananas A")
    host.post(f"{table_path}/typed", {"grid": word})
    host.post_events(table_path, "win")
    response = host.get(f"{club.path}/projector")
    assert club.get_state()["prizes"]["longest_word"][0]["longest_word"] == word
    assert response.json["prizes"]["longest_word"][0]["longest_word"] == "•••••••"
    assert word not in response.text


def test_only_the_whole_tournament_can_be_deleted(host, club):
    table_path, phone = club.get_table_path(1), club.create_station_client(3)
    assert_error(host.delete(table_path), 409, "Delete the tournament")
    with phone.get(f"{club.path}/stations/3/stream") as response:
        states = read_states(response.iter_encoded())
        assert next(states)["game"] is None
        assert host.delete(club.path).status_code == 200
        assert list(states) == []
    assert [host.get(path).status_code for path in (club.path, table_path)] == [404, 404]
    assert host.get("/api/players").json == {"players": []}


@pytest.mark.parametrize(
    ("event", "expected"), [("peel", False), ("dump", False), ("abandon", True)]
)
def test_bunch_events_do_not_reload_the_overview(app, host, club, event, expected):
    event_bus = get_context(app).games.event_bus
    host.post_events(table_path := club.get_table_path(1), "split")
    event_bus.wait_for_change(subscription := event_bus.subscribe(SCOREBOARD_TOPIC), 0)
    club.create_station_client(1).post_events(table_path, event)
    assert event_bus.wait_for_change(subscription, 0) is expected


def test_projector_streams_the_bunch_count_of_a_table_that_counts(host, club, monkeypatch):
    monkeypatch.setattr("companion.web.responses._POLL_INTERVAL_SECONDS", 0.01)
    for number in (1, 2):
        host.post_events(club.get_table_path(number), "split")
    with club.create_projector_client().get(f"{club.path}/projector/stream") as response:
        states = read_states(response.iter_encoded())
        assert next(states)["bunches"] == {}
        for event, expected in (("peel", {"2": 56}), ("dump", {"2": 54}), ("abandon", {})):
            host.post_events(club.get_table_path(2), event)
            assert next(states)["bunches"] == expected
