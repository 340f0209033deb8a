"""Simulated hand-held clips, and how soon and how exactly the scanner and `watch` read them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.evaluate.grids import FINAL_TILE_COUNTS, generate_valid_grid, misspell_grid
from calibration.evaluate.live.clips import (
    PHOTO_DIRECTORY,
    fit_720p_camera,
    load_photo_labels,
    load_video_image,
)
from calibration.evaluate.live.handheld_camera import HandheldCamera
from calibration.evaluate.live.video import FRAMES_PER_SECOND
from calibration.evaluate.metrics import is_wrong_verdict
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, place_tiles, render_scene
from companion.live.scanner import GridScanner
from companion.live.sources import Frame
from companion.live.watcher import GridWatcher
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid
from companion.rules.reading import Reading
from companion.rules.verdict import Outcome, compute_verdict
from companion.vision.arrays import FloatArray, ImageArray

DEADLINE_SECONDS = 1.0
_CLIP_SECONDS = 1.6
_SCANNER_INTERVAL_SECONDS = 0.25
"""The time between a phone's uploads."""
_GLARE_PROBABILITY = 0.3


@dataclass(frozen=True)
class HandheldClip:
    name: str
    expected_grid: Grid
    render_image: Callable[[float], ImageArray]
    """Returns the scene at a timestamp."""

    def render_frames(self, get_interval: Callable[[], float]) -> Iterator[Frame]:
        """Yield frames that are at least `get_interval()` apart. No other frame is rendered."""
        rng, index = SceneRandom(f"camera {self.name}"), 0
        camera = HandheldCamera(rng, strength=rng.sample_log_uniform(0.15, 1))
        while (timestamp := index / FRAMES_PER_SECOND) < _CLIP_SECONDS:
            yield camera.capture_frame(self.render_image(timestamp), timestamp)
            index += math.ceil(get_interval() * FRAMES_PER_SECOND)


@dataclass(frozen=True)
class HandheldResult:
    name: str
    seconds: float
    """The timestamp of the first reading, or infinity."""
    is_exact: bool
    """Whether the first reading's largest grid is the expected one."""
    is_doubted: bool
    reading_count: int
    wrong_verdict_count: int

    @property
    def is_correct(self) -> bool:
        return self.is_exact and self.seconds <= DEADLINE_SECONDS


def render_handheld_clip(seed: int) -> HandheldClip:
    """Render a grid, misspelled if `seed` is odd. A highlight may cross it."""
    rng = SceneRandom(f"handheld {seed}")
    grid = generate_valid_grid(rng, rng.choice(FINAL_TILE_COUNTS))
    grid = misspell_grid(rng, grid) if seed % 2 else grid
    config = SceneConfig.sample_held_out(rng)
    pieces = place_tiles(rng, config, [grid], face_down_count=rng.choice((0, 1, 3)))
    config, camera = fit_720p_camera(rng, config, pieces)
    scene = render_scene(rng, config, pieces, camera)
    if not rng.sample_bool(_GLARE_PROBABILITY):
        return HandheldClip(f"grid {seed}", grid, lambda _: scene.image)
    start = rng.choice(list(scene.tiles.centers))
    velocity = rng.sample_direction() * config.tile_px * rng.uniform(3, 8)
    radius_px = config.tile_px * rng.uniform(0.4, 0.9)

    def render_image(seconds: float) -> ImageArray:
        return add_highlight(scene.image, start + velocity * seconds, radius_px)

    return HandheldClip(f"grid {seed} with glare", grid, render_image)


def add_highlight(image: ImageArray, center: FloatArray, radius_px: float) -> ImageArray:
    """Return a copy of `image` that is saturated within `radius_px` of `center`."""
    x, y = (
        np.exp(-(((np.arange(length) - position) / radius_px) ** 2) / 0.8)
        for length, position in zip(image.shape[1::-1], center, strict=True)
    )
    level = cv2.convertScaleAbs(np.outer(y, x), alpha=900)
    return cv2.add(image, cv2.cvtColor(level, cv2.COLOR_GRAY2RGB))


def build_handheld_photo_clip(name: str) -> HandheldClip:
    """Film the real photo that has `name` in the labels."""
    label, image = load_photo_labels()[name], load_video_image(PHOTO_DIRECTORY / name)
    return HandheldClip(name, Grid.from_rows(label["grid"]), lambda _: image)


def evaluate_watcher(clip: HandheldClip) -> HandheldResult:
    watcher = GridWatcher(ENGLISH)
    readings = {
        frame.timestamp: reading
        for frame in clip.render_frames(watcher.get_frame_interval)
        if (reading := watcher.process_frame(frame))
    }
    return _score_readings(clip, readings)


def evaluate_scanner(clip: HandheldClip) -> HandheldResult:
    scanner = GridScanner(ENGLISH)
    for frame in clip.render_frames(lambda: _SCANNER_INTERVAL_SECONDS):
        if stable := scanner.process_frame(frame).stable:
            return _score_readings(clip, {frame.timestamp: stable.reading})
    return _score_readings(clip, {})


def _score_readings(clip: HandheldClip, readings: dict[float, Reading]) -> HandheldResult:
    """Compare `readings`, by timestamp, with the expected grid of `clip`."""
    dictionary, expected = load_bundled_dictionary(), clip.expected_grid
    # Other grids and loose tiles are dropped, since their questions would mask a wrong verdict.
    verdicts = [
        compute_verdict(Reading(reading.grids[:1]), dictionary) for reading in readings.values()
    ]
    return HandheldResult(
        clip.name,
        seconds=min(readings, default=math.inf),
        is_exact=any(
            verdict.reading.grids[0].grid.to_rows() == expected.to_rows()
            for verdict in verdicts[:1]
        ),
        is_doubted=any(verdict.outcome is Outcome.UNSURE for verdict in verdicts[:1]),
        reading_count=len(readings),
        wrong_verdict_count=sum(
            is_wrong_verdict(verdict, [expected], dictionary) for verdict in verdicts
        ),
    )
