import numpy as np
import pytest

from companion.vision.mirroring import estimate_mirror_logit
from companion.vision.rectification import RectifiedImage
from companion.vision.tile_scoring import Candidates
from tests.vision.fakes import make_boxes, make_softmax

IMAGE = RectifiedImage(np.zeros((320, 320, 3), np.uint8), np.eye(3), (320, 320))
TILES = make_boxes([(2, 4), (3, 4), (4, 4), (5, 4)])


def make_output(letters):
    """A lowercase letter is upside down, and "?" is a letter that the classifier lacks."""
    return np.vstack([make_softmax(letter.upper(), 2 * letter.islower()) for letter in letters])


def make_candidates(letters):
    return Candidates(TILES, make_output(letters), None, {}, -8, {}, np.full(len(TILES), 9.0))


@pytest.mark.parametrize(
    ("as_seen", "flipped", "alphabet", "is_mirrored"),
    [
        ("?AT?", "RATS", "ARST", True),
        ("dATe", "DATE", "ADET", True),
        ("RAT?", "?AT?", "ARST", False),
        ("DATe", "dATE", "ADET", False),
        ("RAT?", "?AT?", "АТЯЖ", True),
    ],
)
def test_more_consistent_reading_decides(as_seen, flipped, alphabet, is_mirrored):
    def classify(_):
        return 20 * make_output(flipped)

    logit = estimate_mirror_logit(IMAGE, make_candidates(as_seen), alphabet, classify)

    assert (logit > 0) is is_mirrored


def test_upright_letters_skip_classifier():
    assert estimate_mirror_logit(IMAGE, make_candidates("RATS"), "ARST", None) == -np.inf
