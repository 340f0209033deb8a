"""CameraWorker and its CallResponder, with a stub in place of the live analyzer."""

import pytest

from companion.live.analyzer import StableReading, WaitReason
from companion.live.bunch_count import BunchCount
from companion.live.camera_config import Area, CameraConfig
from companion.live.sources import CameraFault, Frame
from companion.rules.reading import Reading
from companion.rules.verdict import Outcome
from companion.services import call_responder
from companion.services.camera_status import BunchStatus
from tests.analyzer_stub import FRAME, READING, StubAnalyzer
from tests.camera_harness import WorkerHarness
from tests.matches import create_match, parse_event
from tests.readings import make_spaced_reading, make_typed_reading


@pytest.fixture
def harness(games, table_id):
    return WorkerHarness(games, table_id, StubAnalyzer())


def test_open_call_receives_one_reading_with_its_image(harness, games):
    harness.record_event("bananas A")
    assert [harness.process_frame().pending_players for _ in range(2)] == [(), ()]
    assert harness.hand.get_call("A").submission_id == 1
    stored = games.submissions.get(1)
    assert (stored.submission.reading, stored.image_size) == (READING, (64, 48))


@pytest.mark.parametrize(
    ("grid_result", "expected_message"),
    [
        (WaitReason.MOVING, "Hands off: waiting for the tiles to lie still."),
        (WaitReason.OCCLUDED, "Something covers the tiles: move it clear."),
        (StableReading(Reading(), FRAME.image), "The camera sees no grid."),
    ],
)
def test_call_stays_pending_without_stable_grid(harness, grid_result, expected_message):
    harness.analyzer.grid_result = grid_result
    harness.record_event("bananas A")
    status = harness.process_frame()
    assert (status.pending_players, status.wait_message) == (("A",), expected_message)
    assert harness.hand.get_call("A").submission_id is None


def test_undone_reading_is_repeated_only_on_request(harness):
    harness.record_event("bananas A")
    harness.process_frame()
    harness.record_event("undo")
    harness.process_frame()
    assert harness.hand.get_call("A").submission_id is None
    harness.worker.request_reading(None)
    harness.process_frame()
    assert harness.hand.get_call("A").submission_id == 2


def test_grid_submitted_during_analysis_cancels_pending_reading(harness, games, table_id):
    def submit_during_analysis(*, should_wait):
        games.submit_reading(table_id, parse_event("show"), make_typed_reading("DOG"))
        return harness.analyzer.grid_result

    harness.analyzer.read_grids = submit_during_analysis
    harness.record_event("bananas A")
    assert harness.process_frame().pending_players == ()
    assert harness.hand.get_call("A").submission_id == 1


def test_grid_submitted_during_image_encoding_is_not_replaced(harness, games, monkeypatch):
    encode_image = call_responder.encode_stored_image

    def submit_and_encode(photo):
        games.submit_reading(harness.table_id, parse_event("show"), make_typed_reading("DOG"))
        return encode_image(photo)

    monkeypatch.setattr(call_responder, "encode_stored_image", submit_and_encode)
    harness.record_event("bananas A")
    harness.process_frame()
    assert harness.get_submission().reading == make_typed_reading("DOG")
    assert harness.process_frame().pending_players == ()


def test_call_repeated_during_analysis_waits_for_a_later_reading(harness, monkeypatch):
    def repeat_call(*, should_wait):
        harness.record_event("resume")
        harness.record_event("bananas A", timestamp=1.0)
        return harness.analyzer.grid_result

    harness.record_event("bananas A")
    with monkeypatch.context() as patch:
        patch.setattr(harness.analyzer, "read_grids", repeat_call)
        assert harness.process_frame().pending_players == ("A",)
    assert harness.hand.get_call("A").submission_id is None
    harness.process_frame()
    assert harness.hand.get_call("A").submission_id == 1


def test_bunch_count_follows_camera_in_each_hand(harness):
    harness.analyzer.bunch_result = BunchCount((None,) * 30)
    expected_status = BunchStatus(30, True, "30 tiles face down.", True, "Counted by the camera.")
    assert (harness.process_frame().bunch, harness.hand.bunch_count) == (expected_status, 30)
    harness.record_event("set_bunch 33")
    assert (harness.process_frame().bunch.reason, harness.hand.bunch_count) == (None, 33)
    harness.process_frame(Frame(5, FRAME.image))
    assert harness.hand.bunch_count == 30
    harness.record_event("abandon")
    assert harness.process_frame().bunch is None
    harness.record_event("split")
    assert (harness.process_frame().bunch.is_following, harness.hand.bunch_count) == (True, 30)


@pytest.mark.parametrize(("is_bare", "expected_count"), [(False, 8), (True, 0)])
def test_zero_is_recorded_only_if_video_confirms_it(harness, is_bare, expected_count):
    harness.analyzer.bunch_result = BunchCount((None,) * 8)
    harness.process_frame()
    harness.analyzer.bunch_result, harness.analyzer.is_bunch_area_bare = BunchCount(), is_bare
    harness.process_frame()
    assert harness.hand.bunch_count == expected_count


def test_ruling_does_not_infer_peels_that_camera_counted(harness):
    harness.analyzer.bunch_result = BunchCount((None,) * 40)
    harness.process_frame()
    assert harness.hand.held_counts == {"A": 52, "B": 52}
    harness.record_event("bananas A")
    assert harness.hand.count_returned_tiles(harness.hand.get_call("A")) == 52
    harness.record_event("rotten 52", infers_peels=True)
    assert harness.hand.bunch_count == 92


def call_on_grids(harness, player, **word_positions):
    """Open a call, and return the index of the grid that the camera selects."""
    harness.analyzer.grid_result = StableReading(make_spaced_reading(**word_positions), FRAME.image)
    harness.process_frame()
    harness.record_event(f"bananas {player}")
    harness.process_frame()
    return harness.get_submission().caller


@pytest.mark.parametrize(
    ("word", "expected_outcome"), [("PEELS", Outcome.VALID), ("QXZQX", Outcome.INVALID)]
)
def test_single_grid_is_judged_after_one_confirmation(harness, word, expected_outcome):
    call_on_grids(harness, "B", **{word: 0.1})
    verdict = harness.get_verdict()
    assert (verdict.outcome, verdict.open_questions) == (Outcome.UNSURE, ["Is this grid B's?"])
    assert harness.hand.get_call("B").tile_count is None
    harness.choose_grid_with(word)
    assert harness.get_verdict().outcome is expected_outcome
    assert harness.hand.get_call("B").tile_count == 5
    harness.record_event("resume")
    assert call_on_grids(harness, "B", **{word: 0.1}) == 0
    assert harness.get_verdict().outcome is expected_outcome
    harness.record_event("resume")
    call_on_grids(harness, "A", **{word: 0.1})
    assert harness.get_verdict().summary == "This grid is in B's place. Is it A's?"


@pytest.mark.parametrize("ruling", ["win,split", "resume"])
def test_unconfirmed_single_grid_gives_no_seat_and_no_history_words(harness, games, ruling):
    call_on_grids(harness, "A", PEELS=0.1)
    for event_text in ruling.split(","):
        harness.record_event(event_text)
    [entry] = games.history.get_page(None)
    assert (entry.result.grid, entry.result.good_words) == ((), ())
    assert call_on_grids(harness, "A", WORLDS=0.7, PEELS=0.1) is None


@pytest.mark.parametrize(("position", "expected_index"), [(0.1, None), (0.7, 0)])
def test_rejected_grid_removes_seat_only_if_seat_selected_it(harness, position, expected_index):
    harness.mark_areas(A=Area(0, 0, 0.5, 1))
    call_on_grids(harness, "A", PEELS=position)
    harness.remove_grid_with("PEELS")
    verdict = harness.get_verdict()
    assert verdict.outcome is Outcome.NO_GRID
    assert verdict.summary.endswith("Another player's does not count: show the caller's.")
    harness.record_event("resume")
    assert call_on_grids(harness, "A", PEELS=0.1) == expected_index


def test_choice_beside_small_grid_needs_no_second_answer(harness):
    call_on_grids(harness, "A", WORLDS=0.7, AT=0.1)
    harness.choose_grid_with("WORLDS")
    assert harness.get_verdict().outcome is Outcome.VALID


def test_grid_that_remains_after_removal_is_questioned(harness):
    harness.mark_areas(A=Area(0, 0, 0.5, 1))
    call_on_grids(harness, "A", WORLDS=0.7, PEELS=0.1)
    harness.remove_grid_with("PEELS")
    assert harness.get_verdict().summary == "Is this grid A's?"


def test_seat_follows_last_choice_and_survives_rename(harness):
    call_on_grids(harness, "A", WORLDS=0.7, PEELS=0.1)
    harness.choose_grid_with("WORLDS")
    harness.choose_grid_with("PEELS")
    harness.record_event("resume")
    harness.record_event("rename A", name="Ann")
    assert call_on_grids(harness, "Ann", WORLDS=0.7, PEELS=0.1) == 1


def test_newly_marked_area_overrides_earlier_answer(harness):
    call_on_grids(harness, "A", WORLDS=0.7, PEELS=0.1)
    harness.choose_grid_with("PEELS")
    harness.record_event("resume")
    harness.mark_areas(A=Area(0.5, 0, 1, 1))
    assert call_on_grids(harness, "A", WORLDS=0.7, PEELS=0.1) == 0


def test_fault_is_published_until_next_frame(harness):
    assert harness.process_frame(CameraFault("Unplugged.")).fault_message == "Unplugged."
    assert harness.process_frame().fault_message is None


def test_unchanged_status_is_not_published_again(harness):
    harness.process_frame()
    first_update = harness.latest_update
    harness.process_frame()
    assert harness.latest_update is first_update


def test_preview_has_dictionary_only_in_practice_mode(harness):
    preview = harness.worker.get_preview()
    assert (preview.dictionary, preview.frame_size) == (None, (64, 48))
    harness.worker.set_practice_mode(True)
    assert harness.worker.get_preview().dictionary.name == "bundled"


def test_config_is_saved_once_for_each_change(harness):
    config = CameraConfig(bunch=Area(0, 0, 0.5, 1))
    harness.worker.set_config(config)
    harness.process_frame()
    harness.analyzer.config = config.flip()
    harness.process_frame()
    assert harness.saved_configs == [config, config.flip()]


def test_choosing_another_grid_restores_its_loose_tiles(harness):
    harness.mark_areas(A=Area(0, 0, 0.5, 1))
    call_on_grids(harness, "A", WORLDS=0.7, PEELS=0.1, loose_positions=[0.93])
    harness.choose_grid_with("PEELS")
    assert harness.get_verdict().outcome is Outcome.VALID
    harness.choose_grid_with("WORLDS")
    assert harness.get_verdict().summary == "Does the caller own the loose X?"


@pytest.mark.parametrize(
    ("areas", "expected_questions"),
    [
        ({}, ["Is the group with QXZ A's?", "Is the group with CAT A's?"]),
        ({"A": Area(0, 0, 0.5, 1)}, ["Is the group with QXZ A's?"]),
    ],
)
def test_pairs_outside_the_callers_area_are_questioned(games, areas, expected_questions):
    table = games.create_table(create_match(game="pairs-in-pears"))
    harness = WorkerHarness(games, table.id, StubAnalyzer())
    harness.mark_areas(**areas)
    harness.record_event("split")
    call_on_grids(harness, "A", QXZ=0.7, CAT=0.1)
    verdict = harness.get_verdict()
    assert (verdict.outcome, verdict.open_questions) == (Outcome.UNSURE, expected_questions)
