"""Hand-held video. tests/cli/test_watch.py covers a fixed camera."""

import pytest

from calibration.evaluate.live.handheld_camera import HandheldCamera
from calibration.evaluate.live.video import FRAMES_PER_SECOND
from calibration.render.scene_random import SceneRandom
from companion.live.watcher import GridWatcher
from companion.rules.edition import ENGLISH
from tests.videos import (
    LEFT_ORIGIN,
    MISSPELLED_GRID,
    VALID_GRID,
    make_occluder,
    make_video,
    render_surface,
)


def watch_handheld(video, strength):
    """Return the timestamp, grid and doubts of each report on `video`, filmed by hand."""
    watcher, camera = GridWatcher(ENGLISH), HandheldCamera(SceneRandom("hand"), strength)
    reports, next_frame_time = [], 0
    for index, spec in enumerate(video.frame_specs):
        if (timestamp := index / FRAMES_PER_SECOND) < next_frame_time:
            continue
        frame = camera.capture_frame(spec.composite()[:, :440], timestamp)
        if reading := watcher.process_frame(frame):
            largest = reading.grids[0]
            reports.append((timestamp, " ".join(largest.grid.to_rows()), largest.doubts))
        next_frame_time = timestamp + watcher.get_frame_interval()
    return reports


def test_grid_is_reported_once_within_a_second():
    video = make_video().add_still(render_surface(VALID_GRID), 1.5)
    [(timestamp, grid, doubts)] = watch_handheld(video, strength=1.5)
    assert (grid, doubts) == (VALID_GRID, ())
    assert 0.3 <= timestamp <= 1


@pytest.mark.slow
@pytest.mark.parametrize("strength", [0.1, 0.4, 1.5])
def test_tile_replaced_under_occluder_is_reported_after_occluder_leaves(strength):
    before, after = render_surface(VALID_GRID), render_surface(MISSPELLED_GRID)
    occluder = make_occluder(LEFT_ORIGIN)
    video = make_video().add_still(before, 1).add_occluder_entry(before, occluder)
    exit_start_time = video.add_still(after, 1.5, occluder).duration_seconds
    exit_end_time = video.add_occluder_exit(after, occluder).duration_seconds
    first, second = watch_handheld(video.add_still(after, 1.5), strength)
    assert (first[1:], second[1:]) == ((VALID_GRID, ()), (MISSPELLED_GRID, ()))
    assert exit_start_time < second[0] <= exit_end_time + 1
