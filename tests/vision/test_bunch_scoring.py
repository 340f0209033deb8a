from dataclasses import replace

import numpy as np
import pytest

from companion.vision.bunch_detection import Bunch, measure_back_features
from companion.vision.bunch_scoring import measure_count_features
from companion.vision.models import FACE_DOWN_CLASS
from companion.vision.occlusion.still_image import NO_OCCLUSION
from companion.vision.tiles import TileBoxes
from tests.vision.fakes import CLASS_COUNT, draw_tiles, make_boxes, make_fake_view

ROW = make_boxes([(3, 5), (4.05, 5), (5.1, 5)], scores=8)


def make_bunch(tiles, drawn=ROW, **fields):
    view = make_fake_view(draw_tiles(drawn), drawn)
    return replace(Bunch(view, tiles, np.zeros(len(tiles)), {}, TileBoxes.empty()), **fields)


def measure_bunch(bunch):
    return measure_count_features(bunch, np.ones(len(bunch.tiles), bool))


def test_isolation_is_distance_to_nearest_confident_back():
    backs = make_boxes([(1, 1), (2, 1), (9, 9)], scores=0.95)
    view, softmax = (
        make_fake_view(draw_tiles(backs), backs),
        np.eye(CLASS_COUNT)[[FACE_DOWN_CLASS] * 3],
    )

    features = measure_back_features(view, backs, softmax, np.zeros(3))

    assert np.exp(features["log_isolation"]) == pytest.approx([1, 1, 4])


def test_improbable_and_overlapping_boxes_are_not_counted():
    extra = make_boxes([(5.6, 5), (8, 8)], scores=np.array([2, -1]))

    counted, features = measure_bunch(make_bunch(ROW + extra))

    assert counted.centers == pytest.approx(ROW.centers)
    assert features["max_overlap"] == pytest.approx(0.5)
    assert features["max_rejected_logit"] == 2


def test_legible_letter_is_not_counted():
    counted, _ = measure_bunch(make_bunch(ROW, face_up=replace(ROW[:1], scores=np.ones(1))))

    assert counted.centers == pytest.approx(ROW.centers[1:])


def test_missed_tile_shows_as_adjacent_cell_in_tile_color():
    _, complete = measure_bunch(make_bunch(ROW))
    _, incomplete = measure_bunch(make_bunch(ROW[:2]))

    assert incomplete["min_surface_distance"] < complete["min_surface_distance"] - 2


@pytest.mark.parametrize(("left_tiles", "expected"), [(5.6, True), (7, False)])
def test_only_adjacent_occluder_is_measured(left_tiles, expected):
    occluder = np.zeros((80, 80))
    occluder[:, round(left_tiles * 8) :] = 1

    _, features = measure_bunch(make_bunch(ROW, occlusion=replace(NO_OCCLUSION, occluder=occluder)))

    assert (features["occluder_logit"] > 0) is expected
