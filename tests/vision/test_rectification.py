import numpy as np
import pytest

from calibration.render.camera import make_camera
from companion.vision.geometry import encode_axes, make_rotation
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from companion.vision.rectification import (
    TILE_PX,
    RectifiedImage,
    estimate_homography,
    is_rectification_final,
    rectify_image,
)
from companion.vision.tiles import TileBoxes
from tests.vision.fakes import make_boxes


@pytest.mark.parametrize("elevation", [90, 50, 25])
def test_homography_removes_perspective_despite_outlier(elevation):
    rng = np.random.default_rng(elevation)
    axes = make_rotation(rng.uniform(0, 7, 60))
    axes[0] *= 2.5
    camera = make_camera(40, elevation, 25, bearing=0.4, roll=0.2)
    tiles = TileBoxes(rng.uniform(-8, 8, (60, 2)), axes, np.ones(60))
    tiles = tiles.transform(camera.get_homography())

    homography, weights = estimate_homography(tiles)

    assert weights[0] < 0.1
    assert np.abs(encode_axes(tiles.transform(homography).axes)[1:, :3]).max() < 0.02


def test_rectified_image_has_tiles_of_standard_size_and_requested_margin():
    pyramid = ImagePyramid(Photo.from_array(np.zeros((900, 900, 3), np.uint8)))
    tiles = make_boxes([(4, 4), (7, 4), (4, 7), (7, 7)]).transform(np.diag([2, 1.5, 1]))

    image = rectify_image(pyramid, tiles, margin_tiles=2)

    assert image.pixels.shape[:2] == pytest.approx((7 * TILE_PX, 7 * TILE_PX), abs=1)
    assert tiles.transform(np.linalg.inv(image.to_photo)).sizes == pytest.approx([TILE_PX] * 4)


@pytest.mark.parametrize(("center", "expected"), [((5, 5), True), ((9, 5), False), ((1, 5), True)])
def test_rectification_is_repeated_only_if_it_crops_photo_near_tile(center, expected):
    image = RectifiedImage(np.zeros((320, 320, 3), np.uint8), np.eye(3), (640, 320))

    assert is_rectification_final(image, make_boxes([center])) is expected
