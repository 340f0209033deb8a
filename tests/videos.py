"""Small rendered scenes in even light, occluders for them, and a video builder."""

from functools import cache

import cv2
import numpy as np

from calibration.evaluate.live.video import Occluder, SyntheticVideo
from calibration.render import glyphs, surfaces
from calibration.render.camera import make_camera
from calibration.render.pieces import FACE_DOWN, PieceShape, Pose
from calibration.render.rasterizer import rasterize_scene
from calibration.render.scene_random import SceneRandom
from calibration.render.tile_sets import TileSet
from companion.rules.grid import Grid

TILE_PX = 30
IMAGE_SIZE = 720, 400
VALID_GRID = "PEEL A... N... SOFT"
MISSPELLED_GRID = "PEFL A... N... SOFT"
LEFT_ORIGIN, RIGHT_ORIGIN = (-9, -2), (4, -2)
"""The (x, y) of a grid's top left tile, in tiles from the center of the image."""


@cache
def render_surface(left="", right="", face_down_count=0, heaped=False):
    """Render the grids `left` and `right`, each given as space-separated rows.

    Face-down tiles are in rows of four from RIGHT_ORIGIN. `heaped` stacks a further tile on
    every second one.
    """
    cream, black = np.array([240, 224, 186], np.float32), np.full(3, 26, np.float32)
    font = glyphs.Font(glyphs.REAL_TILE_FAMILY, 500)
    tile_set = TileSet(SceneRandom("table"), 64, font, PieceShape(), cream, black)
    pieces = [
        tile_set.make_tile(letter, Pose(origin + np.array(cell[::-1]) * 1.04, 0))
        for rows, origin in ((left, LEFT_ORIGIN), (right, RIGHT_ORIGIN))
        for cell, letter in Grid.from_rows(rows.split()).letters.items()
    ]
    poses = [
        Pose(RIGHT_ORIGIN + np.array(divmod(index, 4)[::-1]) * 1.5, 0.4 * index)
        for index in range(face_down_count)
    ]
    if heaped:
        poses += [Pose(pose.center + 0.45, 0.7, layer=1) for pose in poses[::2]]
    pieces += [tile_set.make_tile(FACE_DOWN, pose) for pose in poses]
    centering = np.column_stack([np.eye(2), np.array(IMAGE_SIZE) / 2])
    camera = make_camera(TILE_PX, 85, 60).transform(centering, *IMAGE_SIZE)
    wood = cv2.GaussianBlur(surfaces.make_wood(SceneRandom(5)), (0, 0), 0.6)
    return rasterize_scene(SceneRandom("lamp"), camera, [wood], pieces, TILE_PX)[0]


def make_occluder(origin, render=Occluder.render_flat, seed=1):
    """Return an occluder over the third tile in the top row of the grid at `origin`."""
    fingertip = np.array(IMAGE_SIZE) / 2 + (np.array(origin) + np.array([2.1, 0])) * TILE_PX
    return render(SceneRandom(seed), render_surface(), fingertip, TILE_PX)


def make_video():
    return SyntheticVideo(SceneRandom("film"), shake_px=1, noise_level=3)
