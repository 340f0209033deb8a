from itertools import chain

import pytest

from companion.errors import ConflictError, InvalidInputError


def list_seated_names(club):
    return "".join(sorted(chain(*club.get_seating().values())))


def test_late_arrival_before_the_start_gets_a_seat(club):
    club.create_tournament("ABCDEFGH").arrange_seats("ABCD", "EFGH")
    club.roster.add_entrants(club.id, ["I"])
    seating = club.get_seating()
    assert (list_seated_names(club), list(map(len, seating.values()))) == ("ABCDEFGHI", [3, 3, 3])
    assert set(seating[1]) < set("ABCD")
    with pytest.raises(InvalidInputError, match="roster twice"):
        club.roster.add_entrants(club.id, ["i"])


def test_late_arrivals_after_the_start_fill_vacant_seats_or_wait(club):
    club.create_tournament("ABCDEFG").arrange_seats("ABCD", "EFG")
    club.record_events(1, "split")
    club.roster.add_entrants(club.id, "HI")
    assert club.get_seating() == {1: list("ABCD"), 2: list("EFGH")}
    club.service.end_round(club.id, 1)
    club.seat_next_round()
    assert list_seated_names(club) == "ABCDEFGHI"


def test_started_knockout_rejects_a_late_arrival_and_sitting_out(club):
    club.create_tournament("ABCD", "knockout").record_events(1, "split")
    with pytest.raises(ConflictError, match="no seat for a late arrival"):
        club.roster.add_entrants(club.id, ["E"])
    assert club.roster.list_known_names() == list("ABCD")
    with pytest.raises(ConflictError, match="Nobody can sit out a knockout"):
        club.roster.set_sitting_out(club.id, "A", 2)


def test_sitting_out_applies_to_one_round(club):
    club.create_tournament("ABCD")
    for name, round_number in (("A", 1), ("B", 1), ("C", 2)):
        club.roster.set_sitting_out(club.id, name, round_number)
    club.roster.set_sitting_out(club.id, "B", 1, is_sitting_out=False)
    assert list_seated_names(club) == "BCD"
    club.finish_round()
    with pytest.raises(ConflictError, match="B has already started round 1"):
        club.roster.set_sitting_out(club.id, "B", 1)
    club.seat_next_round()
    assert list_seated_names(club) == "ABD"
    with pytest.raises(ConflictError, match="Round 1 is not one of"):
        club.roster.set_sitting_out(club.id, "B", 1)


def test_withdrawal_between_hands_leaves_the_table_and_keeps_the_wins(club):
    club.create_tournament("ABC", settings={"wins_needed": 2}).record_events(1, "split, award A")
    club.roster.withdraw_entrant(club.id, "A")
    assert sorted(club.get_table(1).match.players) == ["B", "C"]
    club.roster.reinstate_entrant(club.id, "A")
    assert sorted(club.get_table(1).match.players) == ["A", "B", "C"]
    club.roster.withdraw_entrant(club.id, "A")
    club.record_events(1, "split, award B, split, award B")
    club.seat_next_round()
    assert (list_seated_names(club), club.get_wins()) == ("BC", {"B": 2, "A": 1})


def test_opponent_of_a_withdrawn_player_moves_to_a_waiting_table(club):
    club.create_tournament("ABCDEF", table_size=2).arrange_seats("AB", "CD", "EF")
    club.record_events(2, "split")
    club.roster.withdraw_entrant(club.id, "A")
    assert club.get_seating() == {1: list("BEF"), 2: list("CD")}


def test_walkover_advances_without_a_win(club):
    club.create_tournament("ABCD", "knockout", table_size=2).arrange_seats("AB", "CD")
    club.record_events(1, "split")
    club.roster.withdraw_entrant(club.id, "A")
    with pytest.raises(ConflictError, match="Too few players"):
        club.record_events(1, "award B")
    club.record_events(2, "split, award C")
    club.seat_next_round()
    assert (club.get_seating(), club.get_wins()) == ({1: ["B", "C"]}, {"C": 1})
    club.roster.withdraw_entrant(club.id, "C")
    assert club.get_champions() == ["B"]
    with pytest.raises(ConflictError, match="tournament is over"):
        club.roster.withdraw_entrant(club.id, "B")


def test_only_remaining_qualifier_is_the_champion(club):
    club.create_tournament("ABCD", "knockout", table_size=2).arrange_seats("AB", "CD")
    club.finish_round()
    club.roster.withdraw_entrant(club.id, "A")
    assert club.get_champions() == ["C"] == [club.get_standings()[0].entrant.name]


def test_finalist_who_withdraws_is_replaced_by_the_next_in_rank(club):
    club.create_tournament(
        "ABCD", "rounds-then-knockout", {"wins_needed": 3}, round_count=1, finalist_count=2
    )
    club.service.enter_result(club.id, 1, 1, {"D": 3, "B": 2, "C": 1})
    club.seat_next_round()
    assert list_seated_names(club) == "BD"
    club.roster.withdraw_entrant(club.id, "D")
    assert list_seated_names(club) == "BC"


def test_only_an_entrant_who_has_not_played_can_be_removed(club):
    club.create_tournament("ABCD")
    club.roster.remove_entrant(club.id, "D")
    assert (list_seated_names(club), club.roster.list_known_names()) == ("ABC", list("ABC"))
    club.finish_round()
    with pytest.raises(ConflictError, match="C has played"):
        club.roster.remove_entrant(club.id, "C")
    assert club.get_tournament().get_entrant("C").withdrawal_round is None


def test_sitting_out_does_not_apply_to_a_round_that_becomes_the_knockout(club):
    club.create_tournament("ABCD", "rounds-then-knockout", round_count=2, finalist_count=2)
    club.roster.set_sitting_out(club.id, "A", 2)
    club.service.set_round_count(club.id, 1)
    club.finish_round()
    club.seat_next_round()
    assert list_seated_names(club) == "AB"


@pytest.mark.parametrize("events", ["split", "split, award A"])
def test_reinstatement_does_not_change_an_earlier_knockout_table(club, events):
    club.create_tournament("ABCD", "knockout", {"wins_needed": 2}, table_size=2)
    club.arrange_seats("AB", "CD")
    club.record_events(1, events)
    club.roster.withdraw_entrant(club.id, "A")
    club.record_events(2, "split, award C, split, award C")
    club.seat_next_round()
    expected_round = club.get_tournament().get_round(1)
    club.roster.reinstate_entrant(club.id, "A")
    assert club.get_tournament().get_round(1) == expected_round
    club.service.reseat_round(club.id)
    assert club.get_seating() == {1: ["B", "C"]}


def test_reinstated_entrant_is_absent_only_from_the_missed_rounds(club):
    club.create_tournament("ABCD").record_events(1, "split, award A")
    club.seat_next_round()
    club.roster.withdraw_entrant(club.id, "A")
    club.finish_round()
    club.seat_next_round()
    club.roster.reinstate_entrant(club.id, "A")
    entrant = club.get_tournament().get_entrant("A")
    assert [entrant.is_available(number) for number in (1, 2, 3)] == [True, False, True]
    assert list_seated_names(club) == "ABCD"
