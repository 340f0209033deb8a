import numpy as np
import pytest

from calibration.train import examples
from calibration.train.detector_targets import make_target_maps
from companion.vision.detection import detect_tiles
from tests.vision.fakes import make_boxes


@pytest.mark.parametrize(
    "generate",
    [
        examples.generate_detector_examples,
        examples.generate_back_examples,
        examples.generate_occlusion_examples,
        examples.generate_classifier_examples,
    ],
)
def test_shard_is_determined_by_its_index(generate):
    first, repeated, other = (examples.render_shard(generate, 3, index) for index in (7, 7, 8))

    assert [len(array) for array in first] == [3] * len(first)
    assert all(map(np.array_equal, first, repeated, strict=True))
    assert not np.array_equal(first[0], other[0])


def test_target_maps_decode_to_their_boxes():
    tiles = make_boxes([(2.1, 3.3)], angles=0.3)
    maps = make_target_maps(tiles)[None, :8].astype(np.float32)
    maps[:, 0] = 20 * maps[:, 0] - 10

    detected = detect_tiles(np.zeros((208, 208, 3), np.uint8), lambda _: maps).tiles

    assert detected.centers == pytest.approx(tiles.centers, abs=0.05)
    assert detected.axes == pytest.approx(tiles.axes, abs=0.05)
