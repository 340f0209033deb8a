from concurrent.futures import ThreadPoolExecutor
from itertools import chain, combinations
from string import ascii_uppercase

import pytest

from companion.errors import ConflictError, InvalidInputError, NotFoundError
from companion.rules.game import GAMES
from companion.rules.tournament.progression import format_round_title
from companion.services.event_bus import SCOREBOARD_TOPIC


def get_title(club):
    tournament = club.get_tournament()
    return format_round_title(tournament, tournament.current_round)


def test_22_players_play_three_rounds_without_a_repeat_and_then_a_final(club):
    club.create_tournament(ascii_uppercase[:22], "rounds-then-knockout")
    pairs = []
    for round_number in (1, 2, 3):
        assert get_title(club) == f"Round {round_number} of 3"
        pairs += chain(*(combinations(names, 2) for names in club.get_seating().values()))
        club.finish_round()
        top_names = sorted(item.entrant.name for item in club.get_standings()[:4])
        assert club.get_champions() == []
        club.seat_next_round()
    assert len(pairs) == len(set(pairs)) == 90
    assert (get_title(club), club.get_seating()) == ("Final", {1: top_names})
    club.record_events(1, f"split, award {top_names[-1]}")
    assert club.get_champions() == [top_names[-1]] == [club.get_standings()[0].entrant.name]
    assert sum(club.get_wins().values()) == 19
    with pytest.raises(ConflictError, match="tournament is over"):
        club.seat_next_round()


def test_knockout_seats_only_winners_until_one_remains(club):
    club.create_tournament(ascii_uppercase, "knockout", knockout_table_size=2)
    stages = []
    while True:
        seating = club.get_seating()
        stages.append((get_title(club), [len(names) for names in seating.values()]))
        club.finish_round()
        if club.get_champions():
            break
        club.seat_next_round()
        winners = sorted(names[0] for names in seating.values())
        assert sorted(chain(*club.get_seating().values())) == winners
    assert stages == [("Heats", [4, 4, 4, 4, 4, 3, 3]), ("Semi-finals", [2, 2, 3]), ("Final", [3])]
    assert club.get_champions() == ["A"]


def test_next_round_sent_twice_seats_one_round(club):
    club.create_tournament("ABCD", table_size=2).finish_round()
    with ThreadPoolExecutor(2) as executor:
        futures = [executor.submit(club.seat_next_round) for _ in range(2)]
    errors = [str(error) for future in futures if (error := future.exception())]
    assert [error[:33] for error in errors] == ["Still waiting for tables 1 and 2."]
    club.finish_round()
    club.service.seat_next_round(club.id, seen_round=1)
    club.service.end_round(club.id, 1)
    current_round = club.get_tournament().current_round
    assert (current_round.number, current_round.closed_at) == (2, None)


def test_settings_handicaps_and_house_words_reach_every_round(club):
    settings = {"game": GAMES["challenge"], "banned": frozenset({"CAT"}), "handicaps": {"a": -3}}
    club.create_tournament("ABC", settings=settings)
    club.service.set_house_word(club.id, "tiz", is_allowed=True)
    club.finish_round()
    club.seat_next_round()
    for round_number in (1, 2):
        match = club.get_table(1, round_number).match
        assert (match.settings.game.name, match.settings.wins_needed) == ("challenge", 1)
        assert (match.settings.allowed, match.settings.banned) == ({"TIZ"}, {"CAT"})
        assert match.deal_sizes == {"A": 18, "B": 21, "C": 21}


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("A", {}, "at least 2 players"),
        ("ABa", {}, "a would be on the roster twice"),
        ([f"P{index}" for index in range(257)], {}, "up to 256 players"),
        ("AB", {"table_size": 9}, "table_size must be a whole number from 2 to 8; got 9"),
        ("AB", {"round_count": 0}, "rounds must be"),
        ("AB", {"table_size": 5, "settings": {"game": GAMES["pairs-in-pears"]}}, "2 to 4 players"),
        ("AB", {"settings": {"game": GAMES["solitaire"]}}, "one player"),
        ("AB", {"settings": {"handicaps": {"C": 1}}}, "C has a handicap"),
        ("ABCDE", {"settings": {"handicaps": {"C": 61}}}, "takes 145 tiles"),
    ],
)
def test_invalid_tournament_is_rejected_and_not_stored(club, names, options, message):
    with pytest.raises(InvalidInputError, match=message):
        club.create_tournament(names, **options)
    assert (club.repository.list_summaries(), club.roster.list_known_names()) == ([], [])


def test_256_players_are_seated_at_64_tables_outside_the_scoreboard(club):
    club.create_tournament([f"P{index}" for index in range(256)])
    assert [len(names) for names in club.get_seating().values()] == [4] * 64
    assert club.games.get_scoreboard().tables == []
    with pytest.raises(InvalidInputError, match="up to 256 players"):
        club.roster.add_entrants(club.id, ["Late"])


def test_swap_changes_two_tables_until_one_has_started(club):
    club.create_tournament("ABCDEF", table_size=2).arrange_seats("AB", "CD", "EF")
    unchanged_id, token = club.get_table(3).id, club.get_table(1).token
    topics = club.id, SCOREBOARD_TOPIC, club.get_table(1).id
    subscriptions = [club.games.event_bus.subscribe(topic) for topic in topics]
    for subscription in subscriptions:
        club.games.event_bus.wait_for_change(subscription, 0)
    club.service.swap_entrants(club.id, "a", "D")
    assert all(club.games.event_bus.wait_for_change(item, 0) for item in subscriptions)
    assert club.get_seating() == {1: ["B", "D"], 2: ["A", "C"], 3: ["E", "F"]}
    assert (club.get_table(3).id, club.get_table(1).token) == (unchanged_id, token)
    club.record_events(3, "split")
    with pytest.raises(ConflictError, match="E cannot move: table 3 has started"):
        club.service.swap_entrants(club.id, "A", "E")
    with pytest.raises(ConflictError, match="Round 1 has started"):
        club.service.reseat_round(club.id)
    with pytest.raises(NotFoundError, match="Z is not on the roster"):
        club.service.swap_entrants(club.id, "A", "Z")


def test_ending_a_round_keeps_won_hands_and_waits_for_open_calls(club):
    club.create_tournament("ABCD", table_size=2, settings={"wins_needed": 3})
    club.arrange_seats("AB", "CD")
    club.record_events(1, "split, award A, split", timestamp=70)
    club.record_events(2, "split, bananas C", timestamp=50)
    assert club.get_tournament().current_round.started_at == 50
    with pytest.raises(ConflictError, match="called in time at table 2"):
        club.service.end_round(club.id, 1)
    club.record_events(2, "win")
    club.service.end_round(club.id, 1)
    assert not club.get_table(1).match.has_active_hand
    club.seat_next_round()
    assert club.get_wins() == {"A": 1, "C": 1}


def test_knockout_tie_needs_a_result_and_its_correction_reseats_the_final(club):
    club.create_tournament("ABCD", "knockout", table_size=2).arrange_seats("AB", "CD")
    club.record_events(1, "split, award A")
    club.service.end_round(club.id, 1)
    assert club.get_champions() == []
    with pytest.raises(ConflictError, match="tie at table 2"):
        club.seat_next_round()
    club.service.enter_result(club.id, 1, 2, {"C": 1})
    club.seat_next_round()
    assert club.get_seating() == {1: ["A", "C"]}
    club.service.enter_result(club.id, 1, 1, {"B": 1})
    assert club.get_seating() == {1: ["B", "C"]}
    club.service.swap_entrants(club.id, "C", "D")
    assert club.get_seating() == {1: ["B", "D"]}
    club.service.reseat_round(club.id)
    assert club.get_seating() == {1: ["B", "C"]}


def test_round_count_can_change_down_to_the_current_round(club):
    club.create_tournament("AB").finish_round()
    club.seat_next_round()
    club.finish_round()
    with pytest.raises(InvalidInputError, match="at least 2, this round; got 1"):
        club.service.set_round_count(club.id, 1)
    club.service.set_round_count(club.id, 2)
    assert club.get_champions() == ["A"]
