from unittest.mock import Mock

import numpy as np
import pytesseract
import pytest

from calibration.evaluate.cyrillic import RUSSIAN
from companion.rules.edition import ENGLISH
from companion.vision.custom.tesseract import TesseractClassifier
from tests.rendered import needs_tesseract
from tests.vision.custom.ground_truth import decode_letters, perturb_boxes, render_letters

pytestmark = needs_tesseract


@pytest.mark.parametrize(
    ("language", "alphabet", "letters"),
    [
        ("eng", ENGLISH.alphabet, "IQGRBZC"),
        ("rus", RUSSIAN.alphabet, "БДЖЙЛЮЯ"),
        ("ell", "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", "ΓΔΘΛΣΦΩ"),
    ],
)
def test_all_tiles_are_classified_in_one_process(language, alphabet, letters, monkeypatch):
    image_to_data = Mock(wraps=pytesseract.image_to_data)
    monkeypatch.setattr(pytesseract, "image_to_data", image_to_data)
    gray, tiles = render_letters(letters)
    classifier = TesseractClassifier(language, alphabet)
    probabilities = classifier(gray, perturb_boxes(tiles, angle=-np.pi / 2))
    assert decode_letters(probabilities[:, :, 1], alphabet) == letters
    assert image_to_data.call_count == 1


def test_blank_tile_has_low_confidence():
    probabilities = TesseractClassifier("eng", ENGLISH.alphabet)(*render_letters("A ")).sum(2)
    assert decode_letters(probabilities[:1], ENGLISH.alphabet) == "A"
    assert probabilities[1].max() < 0.93
