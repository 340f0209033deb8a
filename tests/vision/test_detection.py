import numpy as np
import pytest

from companion.vision import models
from companion.vision.detection import detect_tiles
from companion.vision.multiscale import detect_multiscale
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from tests.vision.fakes import classify_block_as_a, draw_tiles, make_boxes


def make_detector(peaks, tile_px=20, input_width=None):
    """Fake a detector with logits at `peaks`, keyed by (x, y), for inputs of `input_width`."""

    def detect(batch):
        maps = np.zeros((1, 8, batch.shape[2] // 4, batch.shape[3] // 4), np.float32)
        maps[:, models.TILE_CHANNEL] = -20
        maps[:, 3], maps[:, 6] = np.log(tile_px) - models.MEAN_LOG_SIZE, 1
        for (x, y), logit in peaks.items() if input_width in (None, batch.shape[3]) else ():
            maps[0, models.TILE_CHANNEL, y // 4, x // 4] = logit
        return maps

    return detect


def test_peaks_are_decoded_to_image_pixels_by_descending_score():
    detector = make_detector({(16, 16): 0, (48, 32): 3, (8, 48): -3})

    tiles = detect_tiles(np.zeros((128, 128, 3), np.uint8), detector, scale=0.5).tiles

    assert tiles.centers.tolist() == [[96.5, 64.5], [32.5, 32.5]]
    assert tiles.sizes == pytest.approx([40, 40])
    assert tiles.scores == pytest.approx([0.953, 0.5], abs=0.001)


def test_weaker_of_two_overlapping_detections_is_suppressed():
    detector = make_detector({(16, 16): 1, (24, 16): 2})

    tiles = detect_tiles(np.zeros((64, 64, 3), np.uint8), detector).tiles

    assert tiles.centers.tolist() == [[24, 16]]


def detect_in_photo(detector):
    pyramid = ImagePyramid(Photo.from_array(draw_tiles(make_boxes([(4, 4)]), size_tiles=20)))
    fakes = dict.fromkeys(models.Models.__dataclass_fields__)
    fakes |= {"detector": detector, "classifier": classify_block_as_a}
    return detect_multiscale(pyramid, models.Models(**fakes))


def test_multiscale_detection_returns_scale_with_letters():
    coarse = detect_in_photo(make_detector({(128, 128): 5}, tile_px=32, input_width=640))

    assert (coarse.scale, coarse.tiles.centers.tolist()) == (1, [[128, 128]])


def test_multiscale_detection_rejects_boxes_classified_as_background():
    assert detect_in_photo(make_detector({(400, 400): 5}, tile_px=32, input_width=640)) is None
