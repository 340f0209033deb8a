"""Latency, tracking rate, CPU load and memory use, on simulated 720p webcam streams."""

import resource
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice

import cv2
import numpy as np

from calibration.evaluate.grids import generate_valid_grid
from calibration.evaluate.live.clips import Clip, fit_720p_camera, render_game_clip
from calibration.evaluate.live.video import FRAMES_PER_SECOND, SIZE_720P, FrameSpec, SyntheticVideo
from calibration.render.optics import simulate_capture
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, place_tiles, render_scene
from companion.live.analyzer import GRID_SETTLE_SECONDS, LiveAnalyzer, StableReading
from companion.live.bunch_count import BunchCount
from companion.live.sources import Frame
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.verdict import compute_verdict
from companion.services.camera_worker import LOCAL_PACING
from companion.vision.arrays import FloatArray, ImageArray

MEMORY_FRAME_COUNT = 10_000
MEMORY_BASELINE_FRAME = MEMORY_FRAME_COUNT // 5
_SLIDE_START_SECONDS = 1
_SLIDE_SECONDS = 2
_SLIDE_DISTANCE_TILES = 6
_COUNT_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class TrackingResult:
    updates_per_second: float
    cpu_seconds_per_update: float
    """On the frame thread. Unlike the rate, it is valid on a loaded machine."""
    hit_rate: float
    """The fraction of updates that located the moving tile to within half a tile."""


def measure_verdict_latency(clip: Clip) -> float:
    """Return the seconds from GRID_SETTLE_SECONDS after the occluder's exit to the verdict."""
    expected, source = clip.expected_grids[-1], clip.video
    start_index = round((expected.exit_start_time - 0.2) * FRAMES_PER_SECOND)
    end_index = round(expected.exit_end_time * FRAMES_PER_SECOND)
    video = replace(source, frame_specs=source.frame_specs[start_index:end_index])
    exit_end_time = video.duration_seconds
    jpegs = _encode_frames(video.add_still(video.frame_specs[-1].image, 3))
    updates = _play_in_real_time(jpegs, LiveAnalyzer(ENGLISH), has_open_call=True)
    verdict_time = next((seconds for seconds, has_verdict in updates if has_verdict), np.inf)
    return verdict_time - exit_end_time - GRID_SETTLE_SECONDS


def measure_tracking(seed: int) -> TrackingResult:
    """Track a loose tile that slides back and forth next to a grid of 36 tiles."""
    rng = SceneRandom(f"slide {seed}")
    config = SceneConfig.sample_held_out(rng)
    pieces = place_tiles(rng, config, [generate_valid_grid(rng, 36)], loose_letters="E")
    config, camera = fit_720p_camera(rng, config, pieces)
    # Equal seeds give the images with and without the loose tile the same lighting.
    clean_config = replace(config, degradation=0)
    scene = render_scene(SceneRandom(seed), clean_config, pieces, camera)
    background_scene = render_scene(SceneRandom(seed), clean_config, pieces[:-1], camera)
    foreground = simulate_capture(SceneRandom(seed), scene.image, config.tile_px, 1)
    background = simulate_capture(SceneRandom(seed), background_scene.image, config.tile_px, 1)
    start_center = scene.tiles.centers[-1]
    tile_mask = scene.tiles[-1:].draw_mask(1, SIZE_720P[::-1]).astype(np.uint8)
    max_offset = start_center - scene.tiles.centers.mean(0)
    max_offset *= config.tile_px / np.hypot(*max_offset)

    def compute_offset(seconds: float) -> FloatArray:
        """Return a triangle wave with an amplitude of one tile, directed away from the grid."""
        distance = max(seconds - _SLIDE_START_SECONDS, 0) * _SLIDE_DISTANCE_TILES / _SLIDE_SECONDS
        offset: FloatArray = max_offset * (1 - abs(distance % 2 - 1))
        return offset

    video = SyntheticVideo(rng, shake_px=0.3)
    for index in range((_SLIDE_START_SECONDS + _SLIDE_SECONDS) * FRAMES_PER_SECOND):
        translation = np.column_stack([np.eye(2), compute_offset(index / FRAMES_PER_SECOND)])
        layer = cv2.warpAffine(foreground, translation, SIZE_720P)
        mask = cv2.warpAffine(tile_mask, translation, SIZE_720P)
        video.frame_specs.append(FrameSpec(cv2.copyTo(layer, mask, background.copy())))
    analyzer, hits, cpu_times = LiveAnalyzer(ENGLISH), [], []
    for _ in _play_in_real_time(_encode_frames(video), analyzer):
        if analyzer.frame.timestamp >= _SLIDE_START_SECONDS:
            cpu_times.append(time.thread_time())
            preview = analyzer.get_preview()
            outlines = [tile.outline for tile in preview.loose if tile.outline]
            outlines += [outline for grid in preview.grids for outline in grid.outlines.values()]
            centers = np.reshape(outlines, (-1, 4, 2)).mean(1) * SIZE_720P
            expected_center = start_center + compute_offset(analyzer.frame.timestamp)
            distances = np.hypot(*(centers - expected_center).T)
            hits.append(distances.min(initial=np.inf) < config.tile_px / 2)
    cpu_seconds = float(np.diff(cpu_times).mean())
    return TrackingResult(len(hits) / _SLIDE_SECONDS, cpu_seconds, float(np.mean(hits or [0])))


def measure_longest_pause(seed: int) -> float:
    """Return the longest interval between updates while a bunch of 60 is read and counted."""
    rng = SceneRandom(f"count {seed}")
    config = SceneConfig.sample_held_out(rng)
    pieces = place_tiles(rng, config, [generate_valid_grid(rng, 24)], face_down_count=60)
    config, camera = fit_720p_camera(rng, config, pieces)
    video = SyntheticVideo(rng, shake_px=0.3)
    jpegs = _encode_frames(video.add_still(render_scene(rng, config, pieces, camera).image, 1))
    analyzer, update_times = LiveAnalyzer(ENGLISH), []
    for seconds, _ in _play_in_real_time(jpegs * _COUNT_TIMEOUT_SECONDS, analyzer):
        update_times.append(seconds)
        if isinstance(analyzer.count_bunch(should_wait=False), BunchCount):
            return float(np.diff(update_times).max())
    return np.inf


def measure_idle_load(clip: Clip) -> float:
    """Return the fraction of a core used while the last image of `clip` is stationary."""
    video = SyntheticVideo(clip.video.rng).add_still(clip.video.frame_specs[-1].image, 8)
    analyzer = LiveAnalyzer(ENGLISH)
    updates = _play_in_real_time(_encode_frames(video), analyzer)
    # The pipeline and the bunch count run before the analyzer becomes idle.
    samples = [
        (seconds, time.process_time()) for seconds, _ in updates if seconds > 2 and analyzer.is_idle
    ]
    wall_seconds, cpu_seconds = np.subtract(samples[-1], samples[0])
    return float(cpu_seconds / wall_seconds)


def measure_memory_growth(seed: int) -> float:
    """Return the relative growth in peak memory after MEMORY_BASELINE_FRAME. Use a new process.

    A clip repeats, with 30 stationary seconds between repetitions, as fast as it is processed.
    """
    jpegs = _encode_frames(render_game_clip(seed).video)
    jpegs += list(islice(cycle(jpegs[-10:]), 30 * FRAMES_PER_SECOND))
    analyzer, peaks, next_frame_time = LiveAnalyzer(ENGLISH), [], 0.0
    for index in range(MEMORY_FRAME_COUNT):
        if (timestamp := index / FRAMES_PER_SECOND) >= next_frame_time:
            analyzer.process_frame(_decode_frame(jpegs, index))
            analyzer.read_grids()
            analyzer.count_bunch()
            analyzer.get_preview()
            next_frame_time = timestamp + LOCAL_PACING.get_interval(is_idle=analyzer.is_idle)
        if index in (MEMORY_BASELINE_FRAME, MEMORY_FRAME_COUNT - 1):
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return peaks[1] / peaks[0] - 1


def _encode_frames(video: SyntheticVideo) -> list[ImageArray]:
    return [cv2.imencode(".jpg", frame.image)[1] for frame in video.render_frames()]


def _decode_frame(jpegs: list[ImageArray], index: int) -> Frame:
    """Return frame `index` of a stream that repeats `jpegs`."""
    image = np.asarray(cv2.imdecode(jpegs[index % len(jpegs)], cv2.IMREAD_COLOR))
    return Frame(index / FRAMES_PER_SECOND, image)


def _play_in_real_time(
    jpegs: list[ImageArray], analyzer: LiveAnalyzer, *, has_open_call: bool = False
) -> Iterator[tuple[float, bool]]:
    """Do the camera worker's work for each frame that is due by the wall clock.

    Yield the elapsed seconds, and whether the frame produced a verdict.
    """
    start_time, index = time.perf_counter(), -1
    while True:
        # A camera delivers each frame only once.
        time.sleep(max(start_time + (index + 1) / FRAMES_PER_SECOND - time.perf_counter(), 0))
        frame_time = time.perf_counter()
        index = max(int((frame_time - start_time) * FRAMES_PER_SECOND), index + 1)
        if index >= len(jpegs):
            return
        analyzer.process_frame(_decode_frame(jpegs, index))
        result = analyzer.read_grids(should_wait=has_open_call)
        has_verdict = has_open_call and (
            isinstance(result, StableReading)
            and bool(compute_verdict(result.reading, load_bundled_dictionary()).judged_indices)
        )
        analyzer.get_preview()
        yield time.perf_counter() - start_time, has_verdict
        if not has_open_call:  # The camera worker does not count the bunch during a call.
            analyzer.count_bunch(should_wait=False)
        interval = LOCAL_PACING.get_interval(is_idle=analyzer.is_idle and not has_open_call)
        time.sleep(max(frame_time + interval - time.perf_counter(), 0))
