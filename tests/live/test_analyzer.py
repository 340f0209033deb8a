"""The analyzer uses only frame timestamps, so these tests do not depend on CPU speed."""

import threading
from itertools import groupby, islice

import cv2
import numpy as np
import pytest

from calibration.evaluate.live.clips import render_game_clip
from calibration.evaluate.live.video import Occluder
from calibration.render.scene_random import SceneRandom
from companion.live.analyzer import (
    OCCLUSION_TIMEOUT_SECONDS,
    LiveAnalyzer,
    StableReading,
    WaitReason,
)
from companion.live.bunch_count import BunchCount
from companion.live.camera_config import Area, CameraConfig
from companion.rules.edition import ENGLISH
from companion.rules.reading import DoubtKind
from tests.videos import (
    IMAGE_SIZE,
    LEFT_ORIGIN,
    MISSPELLED_GRID,
    RIGHT_ORIGIN,
    TILE_PX,
    VALID_GRID,
    make_occluder,
    make_video,
    render_surface,
)


def analyze_video(video, query=LiveAnalyzer.read_grids, analyzer=None):
    """Return `query(analyzer)` after each frame that the analyzer requests, by timestamp."""
    analyzer, results, next_frame_time = analyzer or LiveAnalyzer(ENGLISH), {}, 0
    for frame in video.render_frames():
        if frame.timestamp >= next_frame_time:
            analyzer.process_frame(frame)
            results[frame.timestamp] = query(analyzer)
            next_frame_time = frame.timestamp + analyzer.get_frame_interval()
    return results


def select_results(results, start_time=0, end_time=np.inf):
    return [result for timestamp, result in results.items() if start_time <= timestamp < end_time]


def get_last_result(results, end_time=np.inf):
    return select_results(results, end_time=end_time)[-1]


def collect_grids(results, start_time=0, end_time=np.inf):
    """Return the text form of each grid that was read in the time range."""
    return {
        " ".join(grid_reading.grid.to_rows())
        for result in select_results(results, start_time, end_time)
        if isinstance(result, StableReading)
        for grid_reading in result.reading.grids
    }


def test_stationary_scene_is_read_once_after_300_ms():
    results = analyze_video(make_video().add_still(render_surface(VALID_GRID), 2))
    assert set(select_results(results, end_time=0.3)) == {WaitReason.MOVING}
    assert collect_grids(results, end_time=0.4) == {VALID_GRID}
    later_results = select_results(results, start_time=0.4)
    assert {type(result) for result in later_results} == {StableReading}
    assert len({id(result.image) for result in later_results}) == 1


def test_nothing_is_read_during_camera_pan():
    results = analyze_video(make_video().add_pan(render_surface(VALID_GRID), 1.5))
    assert set(results.values()) == {WaitReason.MOVING}


def test_pan_over_dim_textured_surface_is_not_treated_as_noise():
    noise = SceneRandom(0).sample_normal(120, 160, 1)
    texture = cv2.resize(noise, (640, 480), interpolation=cv2.INTER_CUBIC)
    image = np.dstack([90 + 9 * texture] * 3).astype(np.uint8)
    results = analyze_video(make_video().add_still(image, 0.5).add_pan(image))
    assert set(select_results(results, start_time=0.61)) == {WaitReason.MOVING}


def test_spotted_surface_is_not_an_occluder_after_real_occluder_leaves():
    clip = render_game_clip(517)
    del clip.video.frame_specs[45:]
    assert collect_grids(analyze_video(clip.video)) == {" ".join(clip.expected_grids[0].rows)}


@pytest.mark.parametrize("seed", [5, 13, 19])
def test_finger_at_edge_of_close_up_is_an_occluder(seed):
    occluder = make_occluder(LEFT_ORIGIN, Occluder.render_realistic, seed)
    image = occluder.composite(render_surface(VALID_GRID))
    close_up = cv2.resize(image[126:250, 74:240], None, None, 3, 3)
    results = analyze_video(make_video().add_still(close_up, 0.6))
    assert collect_grids(results) == set()
    assert get_last_result(results) is WaitReason.OCCLUDED


@pytest.mark.parametrize("render", [Occluder.render_flat, Occluder.render_realistic])
def test_tile_replaced_under_occluder_is_read_after_occluder_leaves(render):
    occluder = make_occluder(LEFT_ORIGIN, render)
    before, after = render_surface(VALID_GRID), render_surface(MISSPELLED_GRID)
    video = make_video().add_still(before, 0.5).add_occluder_entry(before, occluder, 0.5)
    video.add_still(after, 1, occluder).add_occluder_exit(after, occluder).add_still(after, 0.6)
    results = analyze_video(video)
    assert collect_grids(results, end_time=1) == {VALID_GRID}
    assert collect_grids(results, start_time=1, end_time=2) == set()
    assert get_last_result(results, end_time=2) is WaitReason.OCCLUDED
    assert collect_grids(results, start_time=2) == {MISSPELLED_GRID}


def test_change_of_one_letter_stroke_triggers_new_reading():
    video = make_video().add_still(render_surface(VALID_GRID), 1.5)
    results = analyze_video(video.add_still(render_surface(MISSPELLED_GRID), 0.8))
    assert collect_grids(results, end_time=1.5) == {VALID_GRID}
    assert collect_grids(results, start_time=1.7) == {MISSPELLED_GRID}


def test_object_touching_grid_raises_doubt_after_timeout():
    image = render_surface(VALID_GRID)
    occluded = cv2.rectangle(image.copy(), (168, 0), (330, 175), (90, 130, 200), cv2.FILLED)
    video = make_video().add_still(image, 0.5).add_still(occluded, OCCLUSION_TIMEOUT_SECONDS + 0.5)
    results = analyze_video(video)
    waiting = select_results(results, start_time=1.1, end_time=OCCLUSION_TIMEOUT_SECONDS + 0.5)
    assert collect_grids(results, start_time=0.6, end_time=1.1) == set()
    assert set(waiting) == {WaitReason.OCCLUDED}
    doubt = get_last_result(results).reading.grids[0].doubts[0]
    assert doubt.kind is DoubtKind.COVERED
    assert doubt.sentence == "Something lies against the grid. Is every tile in view?"


def test_shadow_is_not_an_occluder():
    image = render_surface(VALID_GRID)
    illumination = np.ones(image.shape[:2], np.float32)
    illumination[:, :170] = 0.6
    shaded = (image * cv2.blur(illumination, (25, 25))[..., None]).astype(np.uint8)
    results = analyze_video(make_video().add_still(image, 0.5).add_still(shaded, 0.6))
    assert collect_grids(results, start_time=1) == {VALID_GRID}


def test_former_position_of_occluder_is_not_occluded():
    video = make_video().add_still(render_surface(VALID_GRID), 0.5, make_occluder(RIGHT_ORIGIN))
    results = analyze_video(video.add_still(render_surface(VALID_GRID, "AT"), 0.6))
    assert collect_grids(results, start_time=1) == {VALID_GRID, "AT"}


def test_scene_change_is_not_an_occlusion():
    other_scene = np.ascontiguousarray(render_surface(right=MISSPELLED_GRID)[..., ::-1])
    video = make_video().add_still(render_surface(VALID_GRID), 0.5).add_still(other_scene, 0.6)
    assert collect_grids(analyze_video(video), start_time=0.6) == {MISSPELLED_GRID}


def test_motion_far_from_tiles_does_not_delay_reading():
    image, occluder, video = render_surface(VALID_GRID), make_occluder(RIGHT_ORIGIN), make_video()
    for _ in range(3):
        video.add_occluder_entry(image, occluder, 0.3).add_occluder_exit(image, occluder, 0.3)
    results = analyze_video(video)
    assert collect_grids(results, end_time=0.4) == {VALID_GRID}
    assert collect_grids(results) == {VALID_GRID}


def test_invalidated_reading_is_replaced_from_later_frames():
    analyzer = LiveAnalyzer(ENGLISH)
    frames = make_video().add_still(render_surface(VALID_GRID), 1).render_frames()
    for frame in islice(frames, 15):
        analyzer.process_frame(frame)
    first_result = analyzer.read_grids()
    analyzer.invalidate_reading()
    results = []
    for frame in islice(frames, 3):
        analyzer.process_frame(frame)
        results.append(analyzer.read_grids())
    assert results[:2] == [WaitReason.MOVING] * 2
    assert not np.array_equal(results[2].image, first_result.image)
    assert results[2].reading.grids[0].grid.to_rows() == VALID_GRID.split()


def test_mirrored_camera_is_detected_and_areas_are_flipped():
    analyzer = LiveAnalyzer(ENGLISH, config=CameraConfig(bunch=Area(0, 0, 0.25, 1)))
    video = make_video().add_still(render_surface(VALID_GRID)[:, ::-1].copy(), 1.2)
    assert collect_grids(analyze_video(video, analyzer=analyzer)) == {VALID_GRID}
    assert analyzer.config == CameraConfig(mirrored=True, bunch=Area(0.75, 0, 1, 1))


def test_preview_is_constant_during_motion_elsewhere():
    def read_and_get_preview(analyzer):
        analyzer.read_grids()
        return analyzer.get_preview()

    image = render_surface(VALID_GRID)
    video = make_video().add_still(image, 0.5)
    video.add_occluder_entry(image, make_occluder(RIGHT_ORIGIN), 0.6)
    first, *later = select_results(analyze_video(video, read_and_get_preview), start_time=0.4)
    assert [grid_reading.grid.to_rows() for grid_reading in first.grids] == [VALID_GRID.split()]
    assert later
    assert [preview.grids for preview in later] == [first.grids] * len(later)


def test_preview_tracks_tiles_without_full_reading():
    video = make_video().add_still(render_surface(VALID_GRID), 0.2)
    video.add_still(render_surface(right=VALID_GRID), 0.6)
    (grid_reading,) = get_last_result(analyze_video(video, LiveAnalyzer.get_preview)).grids
    assert grid_reading.grid.to_rows() == VALID_GRID.split()
    center_px = np.mean(grid_reading.outlines[0, 0], axis=0) * IMAGE_SIZE
    expected_px = np.array(IMAGE_SIZE) / 2 + np.array(RIGHT_ORIGIN) * TILE_PX
    assert center_px == pytest.approx(expected_px, abs=TILE_PX / 6)


def test_occluder_over_bunch_produces_no_intermediate_count():
    image, occluder = render_surface(face_down_count=10), make_occluder(RIGHT_ORIGIN)
    video = make_video().add_still(image, 0.8).add_occluder_entry(image, occluder)
    video.add_still(image, 1, occluder).add_occluder_exit(image, occluder)
    video.add_still(render_surface(face_down_count=8), 0.9)
    counts = [
        (result.tile_count, result.obstacle)
        for result in analyze_video(video, LiveAnalyzer.count_bunch).values()
        if isinstance(result, BunchCount)
    ]
    assert [count for count, _ in groupby(counts)] == [(10, None), (8, None)]


def test_bunch_is_counted_during_motion_at_grid():
    image = render_surface(VALID_GRID, face_down_count=10)
    occluder, video = make_occluder(LEFT_ORIGIN, seed=0), make_video()
    for _ in range(3):
        video.add_occluder_entry(image, occluder, 0.25).add_occluder_exit(image, occluder, 0.25)
    count = get_last_result(analyze_video(video, LiveAnalyzer.count_bunch))
    assert (count.tile_count, count.obstacle) == (10, None)


def test_frames_are_processed_while_bunch_is_counted(monkeypatch):
    may_finish = threading.Event()

    def count_slowly(*_):
        assert may_finish.wait(30)
        return BunchCount()

    monkeypatch.setattr("companion.live.analyzer.count_bunch_tiles", count_slowly)
    analyzer, video = LiveAnalyzer(ENGLISH), make_video().add_still(render_surface(VALID_GRID), 2)

    def poll_count(analyzer):
        analyzer.read_grids()
        return analyzer.count_bunch(should_wait=False)

    assert set(analyze_video(video, poll_count, analyzer).values()) == {WaitReason.MOVING}
    assert not analyzer.is_idle
    may_finish.set()
    assert (analyzer.count_bunch(), analyzer.is_idle) == (BunchCount(), True)


@pytest.mark.parametrize(
    ("render_image", "expected_advice"),
    [
        pytest.param(lambda: render_surface(VALID_GRID), [], id="good"),
        pytest.param(lambda: render_surface(VALID_GRID) // 9, ["Add light."], id="dark"),
        pytest.param(
            render_surface, ["If there are tiles, they are too far away: move closer."], id="empty"
        ),
        pytest.param(
            lambda: render_surface(VALID_GRID)[:, 70:].copy(),
            ["The picture's edge cuts the tiles off: leave table showing all round."],
            id="cropped",
        ),
    ],
)
def test_advice_names_image_defect(render_image, expected_advice):
    analyzer = LiveAnalyzer(ENGLISH)
    analyze_video(make_video().add_still(render_image(), 0.5), analyzer=analyzer)
    assert analyzer.get_advice() == expected_advice
