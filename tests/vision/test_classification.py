import numpy as np
import pytest

from companion.vision.classification import (
    classify_tiles,
    reclassify_letters,
    restrict_to_alphabet,
)
from companion.vision.models import BACKGROUND_CLASS
from tests.vision.fakes import (
    classify_block_as_a,
    draw_tiles,
    get_class_index,
    make_boxes,
    make_fake_view,
    make_softmax,
)


def test_each_box_is_classified_from_its_own_crop():
    tiles = make_boxes([(2, 2)])
    view = make_fake_view(draw_tiles(tiles), tiles)

    softmax = classify_tiles(view.image.pixels, make_boxes([(5, 5), (2, 2)]), classify_block_as_a)

    assert softmax.argmax(1).tolist() == [BACKGROUND_CLASS, get_class_index("A")]
    assert softmax.sum(1) == pytest.approx([1, 1])


def test_letter_outside_alphabet_is_down_weighted_and_counts_as_unclear():
    softmax = 0.5 * make_softmax("A") + 0.5 * make_softmax("Ä")

    classes = restrict_to_alphabet(softmax, "AB")

    assert classes.letters.sum(2)[0] == pytest.approx([1 / 1.03, 0])
    assert classes.unclear == pytest.approx([0.03 / 1.03])


def test_letter_classifier_redistributes_only_face_up_probability():
    softmax = 0.8 * make_softmax("A")
    softmax[:, BACKGROUND_CLASS] = 0.2
    mostly_b = np.array([[[0, 0, 0, 0], [0.75, 0, 0, 0]]])

    classes = reclassify_letters(
        restrict_to_alphabet(softmax, "AB"), None, make_boxes([(0, 0)]), lambda *_: mostly_b
    )

    assert classes.letters.sum(2)[0] == pytest.approx([0, 0.6])
    assert (classes.unclear[0], classes.background[0]) == pytest.approx((0.2, 0.2))
