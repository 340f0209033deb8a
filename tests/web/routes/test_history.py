import csv
import io

import pytest

from companion.rules.reading import Doubt, DoubtKind
from companion.store.history import PAGE_SIZE
from tests.readings import make_photo_reading


def get_standings(host):
    return host.get_standings("hands", "longest_word")


def record_win(host, table_path, player, grid):
    host.post_events(table_path, f"split,bananas {player}")
    assert host.post(f"{table_path}/typed", {"grid": grid}).status_code == 200
    host.post_events(table_path, "win")


def test_undoing_win_restores_previous_standings(host, table_path):
    record_win(host, table_path, "A", "PEEL")
    record_win(host, table_path, "A", "BANANA")
    assert get_standings(host)["A"] == (2, "BANANA")
    host.post_events(table_path, "undo")
    assert get_standings(host)["A"] == (1, "PEEL")


def test_undo_keeps_later_results_of_other_tables(host, table_path):
    other_path = host.create_table()
    record_win(host, table_path, "A", "BANANA")
    record_win(host, other_path, "A", "PEEL")
    record_win(host, other_path, "A", "MANGO")
    host.post_events(table_path, "undo")
    assert get_standings(host)["A"] == (2, "MANGO")
    host.post_events(other_path, "undo")
    assert get_standings(host)["A"] == (1, "PEEL")


def test_past_verdict_ignores_later_house_words(host, table_path):
    record_win(host, table_path, "A", "QI")
    assert host.post(f"{table_path}/events", {"type": "ban", "word": "qi"}).json["banned"] == ["QI"]
    (entry,) = host.get(f"{table_path}/history").json["hands"]
    assert host.get(f"{table_path}/history/{entry['id']}").json["inspection"]["verdict"] == "valid"


@pytest.fixture
def record_photo_win(host, table_path, reader, blank_jpeg):
    """Rules a win on `reading` after `events`, and returns the history entry."""

    def record(reading, events="split"):
        reader.reading = reading
        host.post_events(table_path, f"{events},bananas A")
        assert host.post(f"{table_path}/photo", blank_jpeg).status_code == 200
        host.post_events(table_path, "win")
        entry_id = host.get(f"{table_path}/history").json["hands"][0]["id"]
        return host.get(f"{table_path}/history/{entry_id}").json

    return record


def test_past_verdict_keeps_the_question_about_a_hidden_tile(record_photo_win):
    reading = make_photo_reading(f"{'Q' * 24} {'Z' * 23}")
    inspection = record_photo_win(reading, "split" + ",peel" * 27)["inspection"]
    assert inspection["verdict"] == "unsure"
    assert inspection["summary"].startswith("The caller holds 48 tiles, and 47 are in view")


def test_word_in_doubt_is_not_recorded_as_bad(record_photo_win):
    doubt = Doubt(DoubtKind.LETTER, "?", (0, 1), ("Q", "O"))
    entry = record_photo_win(make_photo_reading("CQT ..I ..Z", doubts=[doubt]))
    assert (entry["bad_words"], entry["doubted_words"]) == (["TIZ"], ["CQT"])


@pytest.mark.parametrize(("other_word", "expected_word"), [("PEELS", ""), ("AT", "BANANAS")])
def test_grid_of_unknown_owner_is_not_credited_to_the_caller(
    host, record_photo_win, other_word, expected_word
):
    entry = record_photo_win(make_photo_reading("BANANAS", other_word))
    assert get_standings(host)["A"] == (1, expected_word)
    assert len(entry["inspection"]["grids"]) == 2


def test_history_is_paginated_and_csv_is_complete(host, table_path):
    hand_count = PAGE_SIZE + 2
    host.post_events(table_path, ",".join(["split,award A"] * hand_count))
    first_page = host.get("/api/history").json
    last_page = host.get("/api/history", before=first_page["hands"][-1]["id"]).json
    assert (first_page["more"], last_page["more"]) == (True, False)
    assert [entry["hand"] for entry in first_page["hands"]] == list(range(hand_count, 2, -1))
    assert [entry["hand"] for entry in last_page["hands"]] == [2, 1]
    assert len(host.get("/api/history.csv").text.splitlines()) == 1 + hand_count


@pytest.mark.parametrize("path", ["/api/history.csv", "/api/standings.csv"])
def test_csv_escapes_formulas_and_quotes_in_names(host, path):
    players = ["=1+1", 'Zoë;"Z"']
    table_path = host.create_table(players)
    for player in players:
        record_win(host, table_path, player, "CAT")
    rows = csv.DictReader(io.StringIO(host.get(path).data.decode("utf-8-sig")))
    assert sorted(row["player"] for row in rows) == ["'=1+1", 'Zoë;"Z"']


def test_deleting_table_keeps_standings_of_other_tables(host, table_path):
    other_path = host.create_table()
    record_win(host, table_path, "A", "BANANA")
    record_win(host, other_path, "A", "PEEL")
    host.delete(table_path)
    assert get_standings(host)["A"] == (1, "PEEL")
    host.delete("/api/games")
    assert (get_standings(host), host.get("/api/history").json["hands"]) == ({}, [])


def test_history_has_abandoned_hands_and_every_callers_grid(host, table_path):
    host.post_events(table_path, "split,abandon,split")
    for player, grid in [("A", "CAT"), ("B", "DOG"), ("C", "EEL")]:
        host.post_events(table_path, f"bananas {player}")
        host.post(f"{table_path}/typed", {"grid": grid}, player=player)
    host.post_events(table_path, "resume A,win C")
    entries = host.get("/api/history").json["hands"]
    assert [(item["hand"], item["ruling"], item["player"], item["grid"]) for item in entries] == [
        (2, "win", "C", ["EEL"]),
        (2, "unruled", "B", ["DOG"]),
        (2, "resume", "A", ["CAT"]),
        (1, "abandon", None, []),
    ]
    inspection = host.get(f"{table_path}/history/{entries[1]['id']}").json["inspection"]
    assert inspection["words"] == [{"word": "DOG", "mark": "good"}]
    assert host.get_standings("played", "hands", "longest_word") == {
        "A": (2, 0, ""),
        "B": (2, 0, ""),
        "C": (2, 1, "EEL"),
    }


def test_standings_have_win_rate_head_to_head_and_wins_over_time(host, table_path, monkeypatch):
    for timestamp, events in enumerate(["award A", "award B,leave B", "award A", "abandon"], 1):
        monkeypatch.setattr("time.time", lambda timestamp=timestamp: 100.0 * timestamp)
        host.post_events(table_path, f"split,{events}")
    assert host.get_standings("played", "hands", "win_rate", "wins_over_time") == {
        "A": (4, 2, 0.5, [[100, 1], [300, 2]]),
        "B": (2, 1, 0.5, [[200, 1]]),
        "C": (4, 0, 0, []),
    }
    assert host.get_standings("head_to_head")["A"] == (
        [
            {"player": "C", "played": 4, "won": 2, "lost": 0},
            {"player": "B", "played": 2, "won": 1, "lost": 1},
        ],
    )


def test_first_of_the_longest_winning_words_is_kept(host, table_path):
    for grid in ("AT", "PEEL", "PEAR"):
        record_win(host, table_path, "A", grid)
    host.post_events(table_path, "split,bananas A")
    host.post(f"{table_path}/typed", {"grid": "BANANA"})
    host.post_events(table_path, "rotten")
    assert get_standings(host)["A"] == (3, "PEEL")


def test_match_counts_for_champion_when_another_player_wins_its_last_hand(host):
    table_path = host.create_table("ABCD", best_of=5)
    state = host.post_events(table_path, ",".join(f"split,award {name}" for name in "AABCD"))
    assert state["champion"] == "A"
    assert host.get_standings("matches") == {"A": (1,), "B": (0,), "C": (0,), "D": (0,)}


def test_reused_table_names_are_distinct_in_csv(host):
    for _ in range(2):
        host.post_events(table_path := host.create_table(), "split,award A")
        host.post(f"{table_path}/put-away", {})
    rows = csv.DictReader(io.StringIO(host.get("/api/history.csv").data.decode("utf-8-sig")))
    assert [row["table"] for row in rows] == ["Table 1 (2)", "Table 1"]
