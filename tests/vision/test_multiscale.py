"""Tests which image sizes the coarse search passes to the shipped detector."""

from dataclasses import replace

import numpy as np
import pytest

from companion.vision.models import load_models
from companion.vision.multiscale import detect_multiscale
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from tests.vision.rendered_grids import BLUE_SURFACE, ROWS, render_rows


@pytest.mark.parametrize(
    ("width_tiles", "expected_ranges"),
    [
        (14, [(208, 208)]),
        (20, [(208, 208), (288, 400)]),
        (50, [(208, 208), (640, 640)]),
    ],
)
def test_search_stops_at_scale_that_suits_tiles(width_tiles, expected_ranges):
    scene, models, widths = render_rows(ROWS, surface=BLUE_SURFACE), load_models(), []
    padding = width_tiles * 40 - scene.image.shape[1]
    image = np.pad(scene.image, ((0, 0), (0, padding), (0, 0)), "edge")

    def record_width(batch):
        widths.append(batch.shape[3])
        return models.detector(batch)

    pyramid = ImagePyramid(Photo.from_array(image))
    detections = detect_multiscale(pyramid, replace(models, detector=record_width))

    assert len(detections.tiles) == len(scene.tiles)
    for width, (low, high) in zip(widths, expected_ranges, strict=True):
        assert low <= width <= high
