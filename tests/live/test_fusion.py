import numpy as np
import pytest

from companion.live.fusion import combine_error_probabilities


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        pytest.param([0.3, 0.3, 0.3, 0.3], 0.3, id="repeated doubt is not multiplied away"),
        pytest.param([0.6, 0.5, 0.4, 0.1], 0.6, id="one chance value does not dismiss a doubt"),
        pytest.param([1, 0.1], 0.4, id="weak evidence does not overrule an occluded frame"),
        pytest.param([1, 1, 1, 0.001], 0.016, id="strong evidence overrules occluded frames"),
        pytest.param([np.nan, 0.1, np.nan], 0.1, id="frames without evidence are ignored"),
        pytest.param([np.nan, np.nan], np.nan, id="no evidence"),
    ],
)
def test_error_probabilities_are_combined_conservatively(probabilities, expected):
    [combined] = combine_error_probabilities(np.array(probabilities, float)[:, None])
    assert combined == pytest.approx(expected, nan_ok=True)
