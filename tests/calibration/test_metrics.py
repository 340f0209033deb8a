import pytest

from calibration.evaluate.metrics import AccuracyMetrics, is_wrong_verdict
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.grid import Grid
from companion.rules.reading import GridReading, Reading
from companion.rules.verdict import compute_verdict


def make_reading(row):
    return Reading((GridReading(Grid.from_rows([row])),) if row else ())


@pytest.mark.parametrize(
    ("true_row", "read_row", "expected"),
    [
        pytest.param("CAT", "CAT", False, id="correct-valid"),
        pytest.param("CQT", "CQT", False, id="correct-invalid"),
        pytest.param("CAT", "", False, id="no-grid"),
        pytest.param("CQT", "COT", True, id="false-valid"),
        pytest.param("COT", "CQT", True, id="false-invalid"),
        pytest.param("CAT", "COT", True, id="valid-with-inexact-reading"),
        pytest.param("CQT", "GQT", True, id="invalid-for-an-absent-word"),
    ],
)
def test_is_wrong_verdict_compares_with_ground_truth(true_row, read_row, expected):
    dictionary = load_bundled_dictionary()
    verdict = compute_verdict(make_reading(read_row), dictionary)

    assert is_wrong_verdict(verdict, [Grid.from_rows([true_row])], dictionary) is expected


def test_metrics_count_scenes_and_letter_errors():
    metrics, expected_grids = AccuracyMetrics(), [Grid.from_rows(["CAT"])]

    mismatches = [
        metrics.record_reading(expected_grids, make_reading(row), load_bundled_dictionary())
        for row in ("CAT", "COT", "")
    ]

    assert mismatches == [
        None,
        "WRONG valid: expected CAT; got COT",
        "no_grid: expected CAT; got no grid",
    ]
    assert metrics == AccuracyMetrics(
        scene_count=3, exact_count=1, wrong_verdict_count=1, letter_count=9, letter_error_count=4
    )
