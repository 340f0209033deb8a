import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules.events import EventType
from companion.services.bunch_synchronizer import (
    LATE_TAP_HOLD_SECONDS,
    MIN_BUNCH_TILES,
    ROTTEN_HOLD_SECONDS,
    BunchCountSynchronizer,
)

MAX_COUNT = 102
FRAME_SECONDS = 0.25


class Simulation:
    def __init__(self, *, has_marked_area=False):
        self.recorded_count, self.now = 60, 0.0
        self.synchronizer = BunchCountSynchronizer(self.recorded_count)
        self.has_marked_area = has_marked_area

    def record_tap(self, event_type, tile_count):
        self.recorded_count = tile_count
        self.synchronizer.update_recorded_count(tile_count, EventType(event_type), self.now)

    def observe_count(self, tile_count, seconds):
        """Observe `tile_count` in every frame for `seconds`. Return the counts that are set."""
        corrections = []
        for _ in range(round(seconds / FRAME_SECONDS)):
            self.now += FRAME_SECONDS
            correction = self.synchronizer.reconcile_count(
                tile_count, self.now, max_count=MAX_COUNT, has_marked_area=self.has_marked_area
            )
            if correction is not None:
                corrections.append(correction)
                self.recorded_count = correction
        return corrections

    def run_steps(self, steps):
        """Run the comma-separated `steps`, and return the simulation.

        "12" is an exact count that lasts 2 s, "?" is 2 s with none, and "peel 58" is an event
        with the count that it gives.
        """
        for step in steps.split(", "):
            match step.split():
                case [event_type, count_text]:
                    self.record_tap(event_type, int(count_text))
                case _:
                    self.observe_count(None if step == "?" else int(step), 2)
        return self


@pytest.mark.parametrize(
    ("steps", "expected_count"),
    [
        pytest.param("30, 28", 28, id="exact count is followed"),
        pytest.param("?, ?, ?", 60, id="inexact count is ignored"),
        pytest.param("7", 60, id="count below minimum is ignored"),
        pytest.param("8", 8, id="count at minimum is followed"),
        pytest.param("103", 60, id="count above maximum is ignored"),
        pytest.param("30, 0", 30, id="brief sudden zero is ignored"),
        pytest.param("30, 0, ?, 0", 30, id="interrupted sudden zero is ignored"),
        pytest.param("30, 0, 0", 0, id="steady sudden zero is followed"),
        pytest.param("9, 3, 0", 0, id="gradual zero is followed"),
        pytest.param("30, peel 28, 30", 30, id="late peel is corrected"),
        pytest.param("30, 30, 30, peel 28, 30", 28, id="early peel is held"),
        pytest.param("30, 30, 30, peel 28, 30, 30", 30, id="peel with no draw is corrected"),
        pytest.param("30, 28, peel 26, 28, 26, 24", 24, id="late peel is reconciled"),
        pytest.param("30, set_bunch 33, 30", 33, id="manual count is held"),
        pytest.param("30, set_bunch 33, 30, 30", 30, id="manual count is corrected"),
        pytest.param("30, set_bunch 33, 28", 28, id="changed observation ends a hold"),
        pytest.param("30, split 60, 30, 28", 28, id="undo does not stop following"),
        pytest.param("9, 1, rotten 22, 1, 1, 1", 22, id="rotten banana is held longer"),
        pytest.param("9, 1, rotten 22, 1, 20", 20, id="returned tiles are counted"),
        pytest.param("set_bunch 4, 4, 2", 2, id="small count is followed after agreement"),
    ],
)
def test_recorded_count(steps, expected_count):
    assert Simulation().run_steps(steps).recorded_count == expected_count


@pytest.mark.parametrize(("steps", "expected_count"), [("2", 2), ("0, 0, 0", 60)])
def test_marked_area_lowers_minimum_count_to_one(steps, expected_count):
    assert Simulation(has_marked_area=True).run_steps(steps).recorded_count == expected_count


@pytest.mark.parametrize(
    ("steps", "expected_reason"),
    [
        ("30", "Counted by the camera."),
        ("30, peel 28", None),
        ("30, dump 28, 30", "The camera had already counted that dump."),
        ("30, set_bunch 33, 30, 30", "The taps made it 33, but the camera counts 30."),
    ],
)
def test_reason_explains_latest_change(steps, expected_reason):
    assert Simulation().run_steps(steps).synchronizer.reason == expected_reason


TAPS = st.tuples(st.sampled_from(["peel", "dump", "set_bunch", "rotten"]), st.integers(0, 30))
OBSERVATIONS = st.tuples(
    st.none() | st.integers(0, 12) | st.just(MAX_COUNT + 1), st.sampled_from([0.25, 1, 5])
)


@given(st.lists(TAPS | OBSERVATIONS, max_size=20), st.integers(0, 30), st.booleans())
def test_steady_count_prevails_after_any_history(history, final_count, has_marked_area):
    simulation = Simulation(has_marked_area=has_marked_area)
    simulation.observe_count(MIN_BUNCH_TILES, 1)
    for kind, value in history:
        if isinstance(kind, str):
            simulation.record_tap(kind, value)
        else:
            is_valid = kind is not None and kind <= MAX_COUNT
            assert simulation.observe_count(kind, value) in ([], [kind] if is_valid else [])
    corrections = simulation.observe_count(final_count, ROTTEN_HOLD_SECONDS)
    assert corrections in ([], [final_count])
    assert simulation.recorded_count == final_count

    # A tap is never reverted at once, and is always reverted if the bunch does not change.
    simulation.record_tap("peel", final_count + 1)
    assert simulation.observe_count(final_count, LATE_TAP_HOLD_SECONDS - FRAME_SECONDS) == []
    assert simulation.observe_count(final_count, ROTTEN_HOLD_SECONDS) == [final_count]
