"""Rendered tiles with their true boxes, so that classifier tests need no detector."""

import cv2

from companion.vision.geometry import make_rotation
from companion.vision.tiles import TileBoxes
from tests.rendered import render_enrollment_rows


def render_letters(letters, **config_changes):
    """Return a gray image of `letters` in rows, and their TileBoxes."""
    scene = render_enrollment_rows(letters, tile_px=32, **config_changes)
    return cv2.cvtColor(scene.image, cv2.COLOR_RGB2GRAY), scene.tiles


def perturb_boxes(tiles, angle=0, scale=1, shift_px=0):
    axes = tiles.axes @ make_rotation(angle) * scale
    return TileBoxes(tiles.centers + shift_px, axes, tiles.scores)


def decode_letters(probabilities, alphabet):
    """Return the most probable letter for each row of the (N, letters) `probabilities`."""
    return "".join(alphabet[index] for index in probabilities.argmax(1))
