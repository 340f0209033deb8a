import csv
import io

import pytest
from flask import Flask

from companion.errors import InvalidInputError
from companion.rules.events import Event, EventType
from companion.rules.tournament.export import build_standings_rows
from companion.rules.tournament.standings import find_prizes
from companion.web.responses import make_csv_response
from tests.readings import make_typed_reading


def win_hand(club, number, name, seconds, word=None):
    club.record_events(number, "split")
    club.record_events(number, f"bananas {name}", timestamp=seconds)
    if word:
        event = Event(EventType.SHOW, player=name)
        club.games.submit_reading(club.get_table(number).id, event, make_typed_reading(word))
    club.record_events(number, "win")


def list_ranks(club):
    return [(item.rank, item.entrant.name) for item in club.get_standings()]


def list_prize_holders(club):
    return [[item.entrant.name for item in items] for items in find_prizes(club.get_standings())]


def test_ties_are_broken_by_rotten_bananas_then_opponents_then_time(club):
    club.create_tournament("ABCDEF", table_size=2, round_count=2).arrange_seats("AB", "CD", "EF")
    win_hand(club, 1, "A", 90)
    win_hand(club, 2, "C", 80)
    club.record_events(3, "split, bananas F, rotten")
    assert list_ranks(club) == [(1, "C"), (2, "A"), (3, "E"), (4, "B"), (4, "D"), (6, "F")]
    club.seat_next_round()
    club.arrange_seats("AC", "BF", "DE")
    win_hand(club, 1, "A", 95)
    win_hand(club, 2, "F", 10)
    win_hand(club, 3, "D", 20)
    assert [
        (item.entrant.name, item.win_count, item.rotten_count, item.opponent_win_count)
        for item in club.get_standings()
    ] == [
        ("A", 2, 0, 1),
        ("C", 1, 0, 3),
        ("D", 1, 0, 2),
        ("E", 1, 0, 2),
        ("F", 1, 1, 1),
        ("B", 0, 0, 3),
    ]
    assert club.get_champions() == ["A"]


def test_entrants_equal_in_every_tie_break_share_the_title(club):
    club.create_tournament("ABCD", table_size=2, round_count=1).arrange_seats("AB", "CD")
    club.finish_round()
    assert club.get_champions() == ["A", "C"]


def test_corrected_ruling_of_an_earlier_round_corrects_standings_and_prizes(club):
    club.create_tournament("ABCD", table_size=2).arrange_seats("AB", "CD")
    assert list_prize_holders(club) == [[], []]
    win_hand(club, 1, "A", 60, "BANANA")
    win_hand(club, 2, "C", 70, "ORANGE")
    club.seat_next_round()
    assert list_prize_holders(club) == [["A", "C"], ["A"]]
    club.record_events(1, "undo, rotten", round_number=1, is_host=True)
    assert club.get_wins() == {"B": 1, "C": 1}
    assert list_prize_holders(club) == [["C"], ["C"]]


def test_entered_result_overrides_the_events_until_it_is_cleared(club):
    club.create_tournament("AB")
    win_hand(club, 1, "A", 60, "BANANA")
    club.service.enter_result(club.id, 1, 1, {"b": 1})
    assert (club.get_wins(), list_prize_holders(club)) == ({"B": 1}, [[], []])
    club.service.enter_result(club.id, 1, 1, None)
    assert (club.get_wins(), list_prize_holders(club)) == ({"A": 1}, [["A"], ["A"]])


@pytest.mark.parametrize(
    ("wins", "message"),
    [
        ({"C": 1}, "C was not at table 1"),
        ({"A": 2}, "from 0 to 1; got 2"),
        ({"A": -1}, "from 0 to 1; got -1"),
        ({"A": 1, "a": 0}, "names A twice"),
        ({"A": 1, "B": 1}, "only one player"),
    ],
)
def test_impossible_result_is_rejected(club, wins, message):
    club.create_tournament("ABCD", table_size=2).arrange_seats("AB", "CD")
    with pytest.raises(InvalidInputError, match=message):
        club.service.enter_result(club.id, 1, 1, wins)


def test_export_keeps_names_as_text(club):
    club.create_tournament(["=1+1", "Bo", 'Lee, "Ann"']).roster.withdraw_entrant(
        club.id, 'Lee, "Ann"'
    )
    win_hand(club, 1, "Bo", 61.26, "BANANA")
    rows = build_standings_rows(club.get_tournament())
    with Flask(__name__).app_context():
        text = (
            make_csv_response("standings.csv", list(rows[0]), rows).get_data().decode("utf-8-sig")
        )
    assert ["|".join(row) for row in csv.reader(io.StringIO(text))] == [
        "rank|player|wins|rotten|opponent_wins|fastest|longest_word|prizes|withdrew_in_round|round_1",
        "1|Bo|1|0|0|61.3|BANANA|longest word, fastest hand||1",
        "2|'=1+1|0|0|1|||||0",
        '3|Lee, "Ann"|0|0|0||||1|',
    ]
