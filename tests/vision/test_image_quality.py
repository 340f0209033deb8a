from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.rules.doubts import ImageDefect
from companion.vision.image_quality import find_defects, find_photo_defects
from companion.vision.photo import Photo
from tests.vision.fakes import draw_tiles, make_boxes, make_fake_view

TILES = make_boxes([(2, 2), (3, 2)])


@pytest.mark.parametrize(
    ("degrade", "expected"),
    [
        (lambda pixels: pixels, []),
        (lambda pixels: pixels // 5, [ImageDefect.DARK]),
        (lambda pixels: pixels // 5 + 195, [ImageDefect.GLARE]),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 3), [ImageDefect.BLURRED]),
    ],
)
def test_pixel_defects_are_named(degrade, expected):
    assert find_defects(make_fake_view(degrade(draw_tiles(TILES)), TILES), TILES) == expected


@pytest.mark.parametrize(
    ("scales", "expected"), [((0.4, 0.4), ImageDefect.DISTANT), ((1, 0.4), ImageDefect.LOW_ANGLE)]
)
def test_viewpoint_defects_are_named(scales, expected):
    view = make_fake_view(draw_tiles(TILES), TILES)
    view = replace(view, image=replace(view.image, to_photo=np.diag([*scales, 1])))

    assert find_defects(view, TILES) == [expected]


@pytest.mark.parametrize(
    ("degrade", "expected"),
    [
        (lambda pixels: pixels, []),
        (lambda pixels: np.full_like(pixels, 150), []),
        (lambda pixels: pixels // 12, [ImageDefect.DARK]),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 5), [ImageDefect.BLURRED]),
    ],
)
def test_defects_are_named_without_tiles(degrade, expected):
    assert find_photo_defects(Photo.from_array(degrade(draw_tiles(TILES, 20)))) == expected
