import numpy as np
import pytest

from companion.vision.tiles import TileBoxes, compute_nearest_distance
from tests.vision.fakes import make_boxes


def test_outlines_are_fractions_of_image_size_and_invertible():
    boxes = TileBoxes(np.array([[49.5, 24.5]]), np.eye(2)[None] * 20, np.ones(1))

    [outline] = boxes.to_outlines((200, 100))
    restored = TileBoxes.from_outlines([outline], (200, 100))

    assert outline == ((0.2, 0.15), (0.3, 0.15), (0.3, 0.35), (0.2, 0.35))
    assert restored.centers == pytest.approx(boxes.centers)
    assert restored.axes == pytest.approx(boxes.axes)


def test_nearest_distance_is_in_tiles():
    tiles, queries = make_boxes([(1, 1), (5, 1)]), make_boxes([(1, 3), (4.5, 1.25)])

    assert compute_nearest_distance(tiles, queries) == pytest.approx([2, 0.5])
