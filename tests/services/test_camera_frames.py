"""The camera worker with the real analyzer, on the rendered frames in tests/frames.

A's grid, which is valid, is on the left of each frame. B's, which is invalid, is on the right.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.live.analyzer import LiveAnalyzer
from companion.live.camera_config import Area, CameraConfig
from companion.live.sources import Frame
from companion.rules.edition import ENGLISH
from companion.rules.verdict import Outcome
from tests.camera_harness import WorkerHarness

pytestmark = pytest.mark.slow

FRAME_SECONDS = 0.25
LEFT_AREA, RIGHT_AREA = Area(0, 0.3, 0.4, 1), Area(0.6, 0.3, 1, 1)


@cache
def load_frame(name):
    return cv2.imread(Path(__file__).parents[1] / "frames" / f"{name}.jpg", cv2.IMREAD_COLOR_RGB)


class BlockingAnalyzer(LiveAnalyzer):
    """Always waits for the pipeline, so that a test can run on a simulated clock."""

    def read_grids(self, *, should_wait=True):
        return super().read_grids()

    def count_bunch(self, *, should_wait=True):
        return super().count_bunch()


class FrameHarness(WorkerHarness):
    timestamp = 0

    def show_image(self, image, seconds=2):
        """Hold `image`, an array or a frame's name, for `seconds`. Return the last status."""
        image = load_frame(image) if isinstance(image, str) else image
        for _ in range(round(seconds / FRAME_SECONDS)):
            self.timestamp += FRAME_SECONDS
            status = self.process_frame(Frame(self.timestamp, image))
        return status

    def call_bananas(self, player, frame_name):
        self.record_event(f"bananas {player}", timestamp=self.timestamp)
        self.show_image(frame_name)
        return self.get_verdict()


@pytest.fixture
def harness(games, table_id):
    return FrameHarness(games, table_id, BlockingAnalyzer(ENGLISH))


def test_counter_follows_table_after_undo(harness):
    harness.show_image("scattered-20")
    harness.record_event("peel")
    harness.record_event("undo")
    for tile_count in (12, 6):
        harness.show_image(f"scattered-{tile_count}")
        assert harness.hand.bunch_count == tile_count


def test_late_peel_is_counted_once(harness):
    harness.show_image("scattered-20")
    harness.show_image("scattered-12")
    held_counts = harness.hand.held_counts
    harness.record_event("peel")
    status = harness.show_image("scattered-12")
    assert (harness.hand.bunch_count, harness.hand.held_counts) == (12, held_counts)
    assert status.bunch.reason == "The camera had already counted that peel."


@pytest.mark.parametrize("area", [None, Area(0.35, 0, 0.65, 0.5)], ids=["unmarked", "marked"])
def test_bare_bunch_area_sets_counter_to_zero(harness, area):
    harness.worker.set_config(CameraConfig(bunch=area))
    harness.show_image("scattered-12")
    assert harness.hand.bunch_count == 12
    harness.show_image("two-grids", 7)
    assert (harness.hand.bunch_count, harness.hand.remaining_peel_count) == (0, 0)


def cover_bunch(image, color):
    return cv2.ellipse(image.copy(), (640, 60), (230, 170), 0, 0, 360, color, cv2.FILLED)


@pytest.mark.parametrize(
    "hide_bunch",
    [
        pytest.param(lambda image: cover_bunch(image, (205, 130, 115)), id="skin color"),
        pytest.param(lambda image: cover_bunch(image, cv2.mean(image)), id="surface color"),
        pytest.param(lambda image: image // 40, id="darkness"),
        pytest.param(lambda image: np.full_like(image, cv2.mean(image)[:3]), id="covered lens"),
    ],
)
def test_hidden_bunch_is_not_counted_as_zero(harness, hide_bunch):
    harness.show_image("scattered-6", 0.5)
    harness.record_event("set_bunch 6")
    assert harness.show_image("scattered-6").bunch.is_following
    harness.show_image(hide_bunch(load_frame("scattered-6")), 11)
    assert harness.hand.bunch_count == 6


@pytest.mark.parametrize("areas", [{}, {"A": LEFT_AREA}], ids=["unmarked", "marked"])
def test_playing_on_does_not_seat_caller_at_only_grid(harness, areas):
    harness.mark_areas(**areas)
    first_verdict = harness.call_bananas("B", "one-grid")
    expected_question = "This grid is in A's place. Is it B's?" if areas else "Is this grid B's?"
    assert first_verdict.summary == expected_question
    harness.record_event("resume")
    verdict = harness.call_bananas("B", "two-grids")
    if areas:
        assert {word.text for word in verdict.words} == {"WORLD", "WATER", "EXQ"}
    else:
        assert (verdict.outcome, harness.get_submission().caller) == (Outcome.UNSURE, None)


def test_undone_choice_is_forgotten(harness):
    harness.call_bananas("B", "two-grids")
    harness.choose_grid_with("PEEL")
    harness.show_image("two-grids", 0.5)
    harness.record_event("undo")
    harness.record_event("resume")
    assert harness.call_bananas("B", "two-grids").outcome is Outcome.UNSURE
    assert harness.get_submission().caller is None


def test_caller_is_identified_by_elimination(harness):
    harness.mark_areas(B=RIGHT_AREA)
    verdict = harness.call_bananas("A", "small-good-large-bad")
    assert verdict.outcome is Outcome.VALID
    assert {word.text for word in verdict.words} == {"PEEL", "PANS", "SOFT"}


def test_piece_outside_marked_area_raises_question(harness):
    harness.mark_areas(A=Area(0.08, 0.3, 0.26, 0.6))
    verdict = harness.call_bananas("A", "two-grids-one-in-pieces")
    assert verdict.outcome is Outcome.UNSURE
    assert verdict.summary == "The tiles DOG lie apart from this grid. Are they A's too?"


def test_seats_are_forgotten_when_camera_is_turned(harness):
    harness.call_bananas("A", "two-grids")
    harness.choose_grid_with("PEEL")
    harness.record_event("resume")
    assert harness.call_bananas("A", "two-grids").outcome is Outcome.VALID
    harness.record_event("resume")
    harness.call_bananas("A", cv2.rotate(load_frame("two-grids"), cv2.ROTATE_180))
    assert harness.get_submission().caller is None
