import pytest

from companion.live.camera_config import Area
from companion.live.seats import SeatMap
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.submission import SubmittedReading
from companion.rules.verdict import Outcome, compute_verdict
from tests.readings import make_small_outline, make_spaced_reading

PLAYERS = "Ana", "Ben"
LEFT_HALF = Area(0, 0, 0.5, 1)
MARKED_SEATS = SeatMap(PLAYERS, {"Ana": LEFT_HALF})


def test_grid_is_assigned_only_at_recorded_seat():
    seats, first_reading = SeatMap(PLAYERS), make_spaced_reading(PEEL=0.7, CAT=0.1)
    assert seats.assign_grid(first_reading, "Ana").caller is None
    seats.record_seat("Ana", SubmittedReading(first_reading, caller=1))
    assert seats.assign_grid(make_spaced_reading(DOGS=0.12, AT=0.7), "Ana").caller == 0
    assert seats.assign_grid(make_spaced_reading(DOGS=0.12, AT=0.7), "Ben").caller is None
    assert seats.assign_grid(make_spaced_reading(DOGS=0.4, AT=0.7), "Ana").caller is None


def test_recording_seat_evicts_previous_player():
    seats, reading = SeatMap(PLAYERS), make_spaced_reading(PEEL=0.7, CAT=0.1)
    seats.record_seat("Ana", SubmittedReading(reading, caller=1))
    seats.record_seat("Ben", SubmittedReading(reading, caller=1))
    assert seats.assign_grid(reading, "Ana").caller is None
    assert seats.assign_grid(reading, "Ben").caller == 1


def test_seat_may_extend_beyond_image():
    seats, reading = SeatMap(PLAYERS), make_spaced_reading(PEEL=0.7, CAT=-0.01)
    seats.record_seat("Ana", SubmittedReading(reading, caller=1))
    assert seats.assign_grid(reading, "Ana").caller == 1


def test_marked_area_selects_grid_and_loose_tiles():
    reading = make_spaced_reading(PEEL=0.7, CAT=0.1, loose_positions=[0.4, 0.9])
    submitted = MARKED_SEATS.assign_grid(reading, "Ana")
    assert submitted.caller == 1
    assert [tile.outline for tile in submitted.reading.loose] == [make_small_outline(0.4)]


def test_possibly_disconnected_grid_is_not_assigned():
    assert MARKED_SEATS.assign_grid(make_spaced_reading(CAT=0.1, DOG=0.3), "Ana").caller is None
    assert MARKED_SEATS.assign_grid(make_spaced_reading(CAT=0.4, DOG=0.52), "Ana").caller is None


def test_single_grid_outside_seat_raises_question():
    submitted = MARKED_SEATS.assign_grid(make_spaced_reading(PEEL=0.7), "Ana")
    assert submitted.caller is None
    assert submitted.owner_question == "This grid is not in Ana's place. Is it theirs?"


@pytest.mark.parametrize(
    ("seats", "expected_index"),
    [
        pytest.param(SeatMap(PLAYERS), None, id="no evidence"),
        pytest.param(SeatMap(PLAYERS, {"Ben": LEFT_HALF.flip()}), None, id="other area is empty"),
        pytest.param(MARKED_SEATS, 0, id="marked area"),
        pytest.param(SeatMap(["Ana"]), 0, id="sole player"),
    ],
)
def test_single_grid_is_assigned_only_with_evidence(seats, expected_index):
    assert seats.assign_grid(make_spaced_reading(PEELS=0.1), "Ana").caller == expected_index


@pytest.mark.parametrize(
    ("players", "word_positions", "expected_index"),
    [
        pytest.param(PLAYERS, {"WORLD": 0.7, "CAT": 0.1}, 0, id="other player is seated"),
        pytest.param((*PLAYERS, "Cy"), {"WORLD": 0.7, "CAT": 0.1}, None, id="two are unseated"),
        pytest.param(PLAYERS, {"WORLD": 0.7}, None, id="other seat is empty"),
        pytest.param(PLAYERS, {"WORLD": 0.55, "CAT": 0.38}, None, id="may be a detached piece"),
    ],
)
def test_grid_is_assigned_by_elimination(players, word_positions, expected_index):
    seats = SeatMap(players, {"Ana": LEFT_HALF})
    assert seats.assign_grid(make_spaced_reading(**word_positions), "Ben").caller == expected_index


def test_unidentified_large_grid_is_not_invalid_beside_small_one():
    submitted = SeatMap(PLAYERS).assign_grid(make_spaced_reading(QXZQXZQ=0.6, AT=0.1), "Ana")
    verdict = compute_verdict(
        submitted.reading, load_bundled_dictionary(), owner_question=submitted.owner_question
    )
    assert verdict.outcome is Outcome.UNSURE


def test_answer_overrides_marked_area_after_players_swap_seats():
    seats = SeatMap(PLAYERS, {"Ana": LEFT_HALF, "Ben": LEFT_HALF.flip()})
    reading = make_spaced_reading(WORLD=0.7, PEELS=0.1)
    seats.record_seat("Ana", SubmittedReading(reading, caller=0))
    assert [seats.assign_grid(reading, player).caller for player in PLAYERS] == [0, 1]


def test_grid_in_overlapping_areas_is_not_assigned():
    seats = SeatMap(PLAYERS, {"Ana": LEFT_HALF, "Ben": Area(0.3, 0, 1, 1)})
    assert seats.assign_grid(make_spaced_reading(PEEL=0.33), "Ana").caller is None
