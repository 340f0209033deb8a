"""Video clips with ground truth, made from rendered grids and from real photos."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from calibration.evaluate.grids import FINAL_TILE_COUNTS, generate_valid_grid, misspell_grid
from calibration.evaluate.live.video import SIZE_720P, Occluder, SyntheticVideo
from calibration.render.camera import Camera
from calibration.render.pieces import Piece
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, fit_camera, place_tiles, render_scene
from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid
from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.photo import Photo
from companion.vision.pipeline import read_photo

PHOTO_DIRECTORY = Path(__file__).parents[4] / "shared" / "photos"
UNOCCLUDED_SECONDS = 0.8
"""How long each grid stays stationary and unoccluded."""


@dataclass(frozen=True)
class LabeledImage:
    image: ImageArray
    rows: list[str]


@dataclass(frozen=True)
class ExpectedGrid:
    """A grid that must be reported once, within UNOCCLUDED_SECONDS of `exit_end_time`."""

    rows: list[str]
    exit_start_time: float
    """When the occluder starts to leave."""
    exit_end_time: float
    """When the occluder has left the image."""


@dataclass(frozen=True)
class Clip:
    name: str
    video: SyntheticVideo
    expected_grids: list[ExpectedGrid]


def build_clip(
    name: str, labeled_images: list[LabeledImage], fingertip: FloatArray, tile_px: float
) -> Clip:
    """Show each of `labeled_images` in turn, switching while an occluder rests at `fingertip`.

    The clip ends with one more occlusion and a camera pan, neither of which may cause a report.
    """
    rng = SceneRandom(f"story {name}")
    video = SyntheticVideo(rng, shake_px=rng.uniform(0.3, 2), noise_level=rng.uniform(2, 6))
    expected_grids = []

    def sample_occluder(image: ImageArray) -> Occluder:
        render = rng.choice((Occluder.render_realistic, Occluder.render_flat))
        return render(rng, image, fingertip, tile_px)

    for previous, current in zip([None, *labeled_images], labeled_images, strict=False):
        occluder = sample_occluder(current.image)
        if previous:
            video.add_occluder_entry(previous.image, occluder)
        exit_start_time = video.add_still(current.image, 0.6, occluder).duration_seconds
        exit_end_time = video.add_occluder_exit(current.image, occluder).duration_seconds
        expected_grids.append(ExpectedGrid(current.rows, exit_start_time, exit_end_time))
        video.add_still(current.image, UNOCCLUDED_SECONDS)
    last_image = labeled_images[-1].image
    occluder = sample_occluder(last_image)
    video.add_occluder_entry(last_image, occluder).add_still(last_image, 0.5, occluder)
    video.add_occluder_exit(last_image, occluder).add_still(last_image, 0.5)
    video.add_pan(last_image).add_still(last_image, 0.5)
    return Clip(name, video, expected_grids)


def fit_720p_camera(
    rng: SceneRandom, config: SceneConfig, pieces: list[Piece]
) -> tuple[SceneConfig, Camera]:
    """Return `config`, with `tile_px` reduced if necessary, and a camera that shows `pieces`."""
    camera = fit_camera(rng, config, pieces)
    scale = min(SIZE_720P[0] / camera.width, SIZE_720P[1] / camera.height, 1)
    padding = (np.array(SIZE_720P) - scale * np.array([camera.width, camera.height])) / 2
    camera = camera.transform(np.column_stack([scale * np.eye(2), padding]), *SIZE_720P)
    return replace(config, tile_px=config.tile_px * scale), camera


def render_game_clip(seed: int) -> Clip:
    """Render a valid grid in which one tile is then replaced by a confusable letter."""
    rng = SceneRandom(f"game {seed}")
    valid_grid = generate_valid_grid(rng, rng.choice(FINAL_TILE_COUNTS))
    misspelled_grid, config = misspell_grid(rng, valid_grid), SceneConfig.sample_held_out(rng)
    pieces = place_tiles(rng, config, [valid_grid], face_down_count=rng.choice((0, 1, 3)))
    config, camera = fit_720p_camera(rng, config, pieces)
    changed_index, new_letter = next(
        (index, misspelled_grid.letters[cell])
        for index, cell in enumerate(valid_grid.letters)
        if valid_grid.letters[cell] != misspelled_grid.letters[cell]
    )
    new_pieces = pieces.copy()
    new_pieces[changed_index] = config.tile_set.make_tile(new_letter, pieces[changed_index].pose)
    valid_scene = render_scene(SceneRandom(f"light {seed}"), config, pieces, camera)
    misspelled_scene = render_scene(SceneRandom(f"light {seed}"), config, new_pieces, camera)
    labeled_images = [
        LabeledImage(valid_scene.image, valid_grid.to_rows()),
        LabeledImage(misspelled_scene.image, misspelled_grid.to_rows()),
    ]
    fingertip = valid_scene.tiles.centers[changed_index]
    return build_clip(f"game {seed}", labeled_images, fingertip, config.tile_px)


def build_photo_clips() -> Iterator[Clip]:
    """Yield a clip for each real photo of a grid, followed by any misspelled copies of it."""
    labels = load_photo_labels()
    for name in (name for name in labels if name.startswith("grids/")):
        copy_prefix = f"misspelt/{Path(name).stem.split('-')[0]}-"
        copy_names = [other for other in labels if other.startswith(copy_prefix)]
        labeled_images = [
            LabeledImage(
                load_video_image(PHOTO_DIRECTORY / photo_name),
                Grid.from_rows(labels[photo_name]["grid"]).to_rows(),
            )
            for photo_name in (name, *copy_names)
        ]
        image = labeled_images[0].image
        # This reading only positions the occluder; the ground truth comes from the labels.
        grid_reading = read_photo(Photo.from_array(image), ENGLISH).grids[0]
        corners = np.array(list(grid_reading.outlines.values())) * image.shape[1::-1]
        fingertip = SceneRandom(name).choice(list(corners.mean(1)))
        if copy_names:
            difference = cv2.blur(cv2.absdiff(image, labeled_images[1].image).max(2), (9, 9))
            fingertip = np.array(cv2.minMaxLoc(difference)[3], float)
        tile_px = float(np.median(np.hypot(*(corners[:, 1] - corners[:, 0]).T)))
        yield build_clip(name, labeled_images, fingertip, tile_px)


def load_photo_labels() -> dict[str, dict[str, Any]]:
    """Return the label of each real photo, by its path within PHOTO_DIRECTORY."""
    return dict(json.loads((PHOTO_DIRECTORY / "labels.json").read_text("utf-8")))


def load_video_image(path: Path) -> ImageArray:
    """Load the photo at `path`, resized to the pixel count of 720p at its own aspect ratio."""
    photo = Photo.open(path.read_bytes())
    scale = np.sqrt(np.prod(SIZE_720P) / np.prod(photo.size))
    width, height = (round(side * scale / 2) * 2 for side in photo.size)
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(photo.decode(scale), (width, height), interpolation=interpolation)
