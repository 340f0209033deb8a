import cv2
import numpy as np
import pytest

from calibration.evaluate.cyrillic import RUSSIAN
from companion.vision.custom.glyphs import crop_tiles
from companion.vision.custom.template import TemplateClassifier
from tests.rendered import BLACK, CREAM
from tests.vision.custom.ground_truth import decode_letters, perturb_boxes, render_letters

CONFUSABLE_LETTERS = "ШЩИЙЕЁЬЪЫБВЗЭЛПЦ"


def build_classifier(letters, alphabet, **config_changes):
    crops = crop_tiles(*render_letters(letters, **config_changes))
    return TemplateClassifier(crops, letters, alphabet)


@pytest.fixture(scope="module")
def russian_classifier():
    return build_classifier(RUSSIAN.alphabet, RUSSIAN.alphabet)


def add_shadow_stripes(gray):
    is_shadow = np.indices(gray.shape).sum(0) // 45 % 2
    return (gray * np.where(is_shadow, 0.45, 1)).astype(np.uint8)


@pytest.mark.parametrize(
    ("box_error", "degrade_image"),
    [
        pytest.param({"angle": 0.12}, np.copy, id="rotated box"),
        pytest.param({"scale": 1.1}, np.copy, id="large box"),
        pytest.param({"scale": 0.92, "shift_px": 2}, np.copy, id="small shifted box"),
        pytest.param({}, lambda gray: cv2.GaussianBlur(gray, (0, 0), 0.9), id="blur"),
        pytest.param({}, lambda gray: gray // 4 + 180, id="low contrast"),
        pytest.param({}, add_shadow_stripes, id="shadows"),
    ],
)
def test_confusable_letters_are_distinguished(russian_classifier, box_error, degrade_image):
    gray, tiles = render_letters(CONFUSABLE_LETTERS)
    boxes = perturb_boxes(tiles, **box_error)
    probabilities = russian_classifier(degrade_image(gray), boxes).sum(2)
    assert decode_letters(probabilities, RUSSIAN.alphabet) == CONFUSABLE_LETTERS
    assert np.median(probabilities.max(1)) > 0.985


@pytest.mark.parametrize("turns", range(4))
def test_rotation_is_classified(russian_classifier, turns):
    gray, tiles = render_letters("БДЯ")
    probabilities = russian_classifier(gray, perturb_boxes(tiles, angle=-turns * np.pi / 2))
    assert probabilities.sum(1).argmax(1).tolist() == [turns] * 3
    assert decode_letters(probabilities[:, :, turns], RUSSIAN.alphabet) == "БДЯ"


def test_glyphs_without_examples_have_low_confidence(russian_classifier):
    probabilities = russian_classifier(*render_letters("&%@S#"))
    assert probabilities.sum(2).max() < 0.93


def test_light_letters_on_dark_tiles_are_classified():
    colors = {"body_color": BLACK + 20, "ink_color": CREAM}
    classifier = build_classifier("CEFGOQ", "CEFGOQ", **colors)
    probabilities = classifier(*render_letters("QOGFEC", **colors))
    assert decode_letters(probabilities.sum(2), "CEFGOQ") == "QOGFEC"


def test_many_examples_of_one_letter_do_not_exclude_other_candidates():
    classifier = build_classifier("E" * 12 + "F", "EF")
    assert decode_letters(classifier(*render_letters("FEF")).sum(2), "EF") == "FEF"
