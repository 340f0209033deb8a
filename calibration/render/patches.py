"""Renders training patches: small, dense and strongly degraded regions of a scene."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.render import compositions, distractors, glyphs, layouts, surfaces, tile_sets
from calibration.render.camera import Camera, make_camera
from calibration.render.captures import Capture, CaptureConfig, generate_captures, sample_textures
from calibration.render.optics import apply_motion_blur
from calibration.render.pieces import FACE_DOWN, Piece
from calibration.render.rasterizer import sample_half_plane_mask
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import BoolArray, FloatArray
from companion.vision.geometry import BORDER_GRAY, make_rotation
from companion.vision.models import BACK_TILE_PX, LATIN_LETTERS, OCCLUSION_TILE_PX

PATCH_PX = 208
_LAYER_COUNTS = (1, 1, 1, 1, 1, 2, 2, 2, 4)
"""The choices for a bunch."""
_LETTER_CAPTURES = CaptureConfig(occluder=0.05, glare=0.15, shadow=0.2, marks=0.4)
_BUNCH_CAPTURES = CaptureConfig(marks=0.03)
_OCCLUSION_CAPTURES = CaptureConfig(0.85, 0.15, 0.25, 0.15, 0.03, (0.2, 0.4, 0.7, 1, 1.3))


@dataclass(frozen=True)
class Patch(Capture):
    is_in_photo: BoolArray
    """False for the pixels that simulate the region beyond the photo's border."""


def render_tile_patches(rng: SceneRandom) -> Iterator[Patch]:
    """Render tiles and distractors, for the detector and the classifier."""
    is_rectified = rng.sample_bool(0.55)
    tile_px = rng.sample_log_uniform(17.5, 36) if is_rectified else rng.sample_log_uniform(10, 58)
    # Multiscale detection also sees enlarged pips and printed letters, which are not tiles.
    if is_close_up := not is_rectified and rng.sample_bool(0.08):
        tile_px = rng.sample_log_uniform(45, 140)
    sample_view = _sample_rectified_view if is_rectified else _sample_perspective_view
    camera, blur_px = sample_view(rng, tile_px)
    if is_close_up:
        pieces = rng.choice(distractors.GENERATORS)(rng, round(tile_px), rng.sample_point(1))
    else:
        max_offset = min(PATCH_PX / tile_px * 0.55, 9)
        pieces = compositions.sample_composition(rng, round(tile_px * 2.2), max_offset).pieces
    textures = sample_textures(rng)
    for capture in generate_captures(rng, camera, textures, pieces, tile_px, CaptureConfig()):
        yield _make_patch(rng, capture, tile_px, blur_px, 0.25 * is_rectified)


def render_letter_patches(rng: SceneRandom) -> Iterator[Patch]:
    """Render a patch that is dense with letters, large enough for a fill pattern to be visible."""
    tile_px = rng.sample_log_uniform(20, 48)
    camera, blur_px = _sample_rectified_view(rng, tile_px)
    letters, tile_set = compositions.sample_letters_and_tile_set(rng, round(tile_px * 2))
    if rng.sample_bool(0.15) and not tile_set.has_point_values:
        tile_set = tile_sets.add_letter_patterns(tile_set)
    cells = list(np.ndindex((min(int(PATCH_PX / tile_px), 7),) * 2))
    poses = layouts.sample_grid_poses(rng, cells, np.zeros(2), 0, rng.uniform(0, 0.8))
    poses = rng.sample(poses, round(len(poses) * rng.uniform(0.5, 0.9)))
    pieces = [tile_set.make_tile(rng.choice(letters), pose) for pose in poses]
    textures = sample_textures(rng)[:1]
    for capture in generate_captures(rng, camera, textures, pieces, tile_px, _LETTER_CAPTURES):
        yield _make_patch(rng, capture, tile_px, blur_px * 0.6, 0.1)


def render_occlusion_patches(rng: SceneRandom) -> Iterator[Patch]:
    """Render a grid or a bunch, often with an occluder, at the occlusion network's scale."""
    tile_px = OCCLUSION_TILE_PX * rng.uniform(0.92, 1.08)
    camera, blur_px = _sample_rectified_view(rng, tile_px)
    pieces = compositions.sample_composition(
        rng, 2 * OCCLUSION_TILE_PX, 4.5, 0.85, 0.06, False
    ).pieces
    textures = sample_textures(rng)
    for capture in generate_captures(rng, camera, textures, pieces, tile_px, _OCCLUSION_CAPTURES):
        yield _make_patch(rng, capture, tile_px, blur_px * 0.4, 0, border_probability=0.5)


def render_bunch_patches(rng: SceneRandom) -> Iterator[Patch]:
    """Render mostly face-down tiles, flat or stacked, at the back detector's scale."""
    tile_px = BACK_TILE_PX * rng.triangular(0.86, 1.16, 1)
    camera, blur_px = _sample_rectified_view(rng, tile_px)
    face_px, max_offset = 2 * BACK_TILE_PX, PATCH_PX / tile_px * 0.55
    non_tiles = []
    if rng.sample_bool(0.15):
        non_tiles = rng.choice(distractors.GENERATORS)(rng, face_px, rng.sample_point(max_offset))
    sample_set = rng.choice((*(tile_sets.sample_plastic_set,) * 2, tile_sets.sample_tile_set))
    tile_set = sample_set(rng, face_px, glyphs.sample_font(rng))
    count = rng.randint(1, rng.choice((6, 30, 60))) * rng.sample_bool(0.94)
    poses = layouts.sample_bunch_poses(
        rng, count, rng.sample_point(1.5), rng.uniform(1, max_offset), rng.choice(_LAYER_COUNTS)
    )
    face_up_probability = rng.choice((0, 0, 0.1, 0.5))
    pieces = list(non_tiles)
    for pose in poses:
        if not compositions.overlaps_any_piece(pose, non_tiles):
            is_face_up = rng.sample_bool(face_up_probability)
            letter = rng.choice(LATIN_LETTERS) if is_face_up else FACE_DOWN
            pieces.append(_tilt_stacked_tile(rng, tile_set.make_tile(letter, pose)))
    texture = rng.choice(surfaces.BUNCH_TRAINING_SURFACES)(rng)
    if rng.sample_bool(0.45):  # Match the tiles' hue, so that only shape distinguishes them.
        gain = tile_set.body_color * rng.uniform(0.5, 1) / (np.median(texture, (0, 1)) + 8)
        texture = cv2.convertScaleAbs(texture * gain)
    for capture in generate_captures(rng, camera, [texture], pieces, tile_px, _BUNCH_CAPTURES):
        yield _make_patch(rng, capture, tile_px, blur_px * 0.6, 0.25)


def _tilt_stacked_tile(rng: SceneRandom, tile: Piece) -> Piece:
    """If `tile` is stacked, randomly simulate a tilt by foreshortening and reshading it."""
    if not tile.pose.layer or rng.sample_bool(0.7):
        return tile
    face = cv2.convertScaleAbs(tile.face, alpha=rng.uniform(0.75, 1.1))
    return replace(tile, face=face, shape=replace(tile.shape, length=rng.uniform(0.55, 1)))


def _make_patch(
    rng: SceneRandom,
    capture: Capture,
    tile_px: float,
    blur_px: FloatArray,
    upsampling_probability: float,
    border_probability: float = 0.12,
) -> Patch:
    """Add the effects of rectification: directional blur, upsampling, and the photo's border."""
    image = apply_motion_blur(capture.image, blur_px)
    if rng.sample_bool(upsampling_probability):
        reduced_size = (round(PATCH_PX * rng.uniform(13, 18) / tile_px),) * 2
        image = cv2.resize(image, reduced_size, interpolation=cv2.INTER_AREA)
        image = cv2.resize(image, (PATCH_PX, PATCH_PX))
    is_in_photo = np.ones((PATCH_PX, PATCH_PX), bool)
    for probability in (border_probability, border_probability**2):
        if rng.sample_bool(probability):
            is_in_photo &= _sample_photo_mask(rng, capture, tile_px)
    image[~is_in_photo] = BORDER_GRAY
    instance_map = np.where(is_in_photo, capture.instance_map, -1)
    is_occluded = capture.is_occluded & is_in_photo
    return Patch(image, capture.pieces, capture.boxes, instance_map, is_occluded, is_in_photo)


def _sample_photo_mask(rng: SceneRandom, capture: Capture, tile_px: float) -> BoolArray:
    """Return one side of a line that lies anywhere or, as players frame a grid, just past it."""
    tiles = capture.boxes[capture.is_tile]
    if not len(tiles) or rng.sample_bool(0.35):
        return np.asarray(sample_half_plane_mask(rng, PATCH_PX, PATCH_PX) == 0)
    # The last underlay is the edge of the surface, if there is one.
    aligned_with = max(int(capture.is_tile.argmax()) - 1, 0)
    turns = rng.choice((0, 0, 1, 2, 3)) + rng.gauss(0, 0.1)
    normal = make_rotation(turns * np.pi / 2) @ capture.boxes.axes[aligned_with, :, 0]
    normal /= np.hypot(*normal)
    limit = (tiles.centers @ normal).max() + tile_px * rng.triangular(0.1, 3, 0.6)
    return np.asarray(np.indices((PATCH_PX, PATCH_PX)).T @ normal < limit)


def _center_camera(camera: Camera, linear: FloatArray) -> Camera:
    """Apply the (2, 2) `linear` map to `camera`, and move its origin to the patch's center."""
    return camera.transform(np.column_stack([linear, [PATCH_PX / 2] * 2]), PATCH_PX, PATCH_PX)


def _sample_perspective_view(rng: SceneRandom, tile_px: float) -> tuple[Camera, FloatArray]:
    """Return a perspective camera and a zero blur vector."""
    elevation = rng.choice((rng.uniform(55, 90), rng.uniform(20 if tile_px > 16 else 35, 70)))
    distance = max(PATCH_PX / tile_px, 4) * rng.uniform(2.2, 6)
    camera = make_camera(tile_px, elevation, distance, rng.sample_angle(), rng.sample_angle())
    stretch = rng.sample_log_uniform(0.75, 1.33) if rng.sample_bool(0.25) else 1
    return _center_camera(camera, np.diag([stretch, 1 / stretch])), np.zeros(2)


def _sample_rectified_view(rng: SceneRandom, tile_px: float) -> tuple[Camera, FloatArray]:
    """Return a camera and a blur vector that simulate an oblique view after rectification.

    Faces are square, but the tile sides remain visible and the image has a directional blur.
    """
    parallax = rng.sample_direction() * rng.choice((rng.uniform(0, 0.7), rng.uniform(0, 2.3)))
    skew = np.eye(2) + rng.sample_normal(2, 2) * 0.035
    matrix = np.vstack([np.column_stack([skew, parallax, [0, 0]]) * tile_px, [0, 0, 0, 1]])
    camera = _center_camera(Camera(matrix, 0, 0), make_rotation(rng.sample_angle()))
    return camera, parallax * rng.uniform(0, 1.6)
