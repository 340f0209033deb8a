"""Plain values and fake networks, for unit tests of the stages."""

import numpy as np

from companion.rules.edition import ENGLISH
from companion.vision.classification import restrict_to_alphabet
from companion.vision.detection import DetectorOutput
from companion.vision.geometry import make_rotation
from companion.vision.models import BACKGROUND_CLASS, CLASSIFIER_LETTERS
from companion.vision.rectification import TILE_PX, RectifiedImage
from companion.vision.scorers import Scorers
from companion.vision.tiles import TileBoxes
from companion.vision.view import make_view

CLASS_COUNT = BACKGROUND_CLASS + 1
SURFACE_COLOR, TILE_COLOR = (60, 90, 140), (230, 220, 190)


def make_boxes(centers, angles=0, scores=1.0):
    """Return boxes of TILE_PX, with `centers` (x, y) given in tiles."""
    zeros = np.zeros(len(centers))
    axes = make_rotation(zeros + angles) * TILE_PX
    return TileBoxes(np.reshape(centers, (-1, 2)) * float(TILE_PX), axes, zeros + scores)


def get_class_index(letter, turns=0):
    return 4 * CLASSIFIER_LETTERS.index(letter) + turns


def make_softmax(letters, turns=0):
    return np.eye(CLASS_COUNT)[[get_class_index(letter, turns) for letter in letters]]


def make_probabilities(letters, turns=0):
    return restrict_to_alphabet(make_softmax(letters, turns), ENGLISH.alphabet)


def draw_tiles(boxes, size_tiles=10):
    """Return a plain surface with a tile at each of `boxes`, printed with a dark block."""
    pixels = np.full((size_tiles * TILE_PX, size_tiles * TILE_PX, 3), SURFACE_COLOR, np.uint8)
    pixels[boxes.draw_mask(0.96, pixels.shape)] = TILE_COLOR
    pixels[boxes.draw_mask(0.35, pixels.shape)] = 20
    return pixels


def make_fake_view(pixels, detected):
    """Return a view that equals the photo, in which the detector found `detected`."""
    empty_map = np.zeros((pixels.shape[0] // 4, pixels.shape[1] // 4), np.float32)
    image = RectifiedImage(pixels, np.eye(3), pixels.shape[1::-1])
    return make_view(image, DetectorOutput(detected, empty_map, None))


def make_fake_scorers():
    """Return scorers that each follow one obvious feature."""
    return Scorers(
        tile=lambda features: -features["background_logit"],
        side=lambda features: 20 * features["darkening"] - 4,
        cubes=lambda features: features["log_side_fraction"] + 2,
        letter_error=lambda features: -features["best_letter_logit"],
        hidden_cell=lambda features: features["min_non_surface_logit"],
        back=lambda features: features["face_down_logit"],
        count_error=lambda features: np.array([features["heap_logit"]]),
    )


def classify_block_as_a(batch):
    """Fake a classifier: a crop with a dark center is an upright A, and any other is background."""
    is_dark = batch[:, :, 18:22, 18:22].mean((1, 2, 3)) < 40
    return 20.0 * np.eye(CLASS_COUNT)[np.where(is_dark, get_class_index("A"), BACKGROUND_CLASS)]
