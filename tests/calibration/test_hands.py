from dataclasses import replace

import numpy as np
import pytest

from calibration.evaluate.hands import HandResult, evaluate_hand, render_hand
from calibration.render import surfaces
from calibration.render.scene_random import SceneRandom
from companion.rules.grid import Grid
from companion.rules.verdict import Outcome
from companion.vision.models import load_models


@pytest.fixture(scope="module")
def valid_hand():
    surface = surfaces.make_wood(SceneRandom(2))
    return render_hand(2, lambda config: replace(config, surface=surface))


def test_exact_reading_has_no_failed_stage(valid_hand):
    assert evaluate_hand(*valid_hand) == HandResult(Outcome.VALID, False, None, ())


def test_wrong_letter_is_attributed_to_classification(valid_hand):
    grid, scene = valid_hand
    expected_grid = Grid({**grid.letters, next(iter(grid.letters)): "Ø"})

    result = evaluate_hand(expected_grid, scene)

    assert result == HandResult(Outcome.VALID, True, "classification: wrong letter", ())


def test_detector_without_output_is_attributed_to_multiscale_detection(valid_hand):
    shipped_models = load_models()

    def detect_nothing(batch):
        return np.full_like(shipped_models.detector(batch), -10)

    result = evaluate_hand(*valid_hand, replace(shipped_models, detector=detect_nothing))

    assert result == HandResult(Outcome.NO_GRID, False, "multiscale detection: no tiles", ())
