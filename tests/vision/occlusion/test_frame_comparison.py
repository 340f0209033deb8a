"""Unit tests of the occlusion decision, on drawn images and without a model."""

import cv2
import numpy as np
import pytest

from companion.vision.occlusion.frame_comparison import (
    NetworkEvidence,
    Thumbnail,
    decide_occlusion,
)
from companion.vision.tiles import TileBoxes

IMAGE_SHAPE = 240, 320
TILE_PX = 16
TILES = TileBoxes(
    np.array([[100.0 + TILE_PX * column, 120] for column in range(4)]),
    np.tile(np.eye(2) * TILE_PX, (4, 1, 1)),
    np.ones(4),
)
TOUCHING_REGION, DISTANT_REGION = np.s_[:106, 90:140], np.s_[:106, 240:290]
GREEN, BLUE, CREAM = (60, 120, 70), (40, 60, 200), (240, 230, 170)


def draw_thumbnail(region=None, color=None, tile_color=CREAM):
    """Draw TILES on a plain surface, with `region` filled with `color`."""
    image = np.full((*IMAGE_SHAPE, 3), GREEN, np.uint8)
    image[TILES.draw_mask(1, IMAGE_SHAPE)] = tile_color
    if region:
        image[region] = color
    return Thumbnail.from_image(image, TILES)


def run_decision(current, background=None, detected_region=None):
    probability_map = np.zeros(IMAGE_SHAPE)
    if detected_region:
        probability_map[detected_region] = 0.999
    return decide_occlusion(
        current,
        NetworkEvidence(probability_map, TileBoxes.empty()),
        background=background,
        known_tiles=TileBoxes.empty(),
        visible_tiles=TILES,
    )


def assert_mask_matches_region(decision, region):
    expected = np.zeros(IMAGE_SHAPE, bool)
    expected[region] = True
    mask = decision.occlusion.mask
    assert (mask & expected).sum() / (mask | expected).sum() == pytest.approx(1, abs=0.1)


def test_unchanged_image_is_not_occluded():
    decision = run_decision(draw_thumbnail(), background=draw_thumbnail())
    assert (decision.occlusion, decision.has_scene_changed) == (None, False)


def test_new_object_touching_tiles_is_an_occluder():
    decision = run_decision(draw_thumbnail(TOUCHING_REGION, BLUE), background=draw_thumbnail())
    assert_mask_matches_region(decision, TOUCHING_REGION)


def test_new_object_far_from_tiles_is_ignored():
    decision = run_decision(draw_thumbnail(DISTANT_REGION, BLUE), background=draw_thumbnail())
    assert decision.occlusion is None


def test_removed_object_is_not_an_occluder():
    decision = run_decision(draw_thumbnail(), background=draw_thumbnail(TOUCHING_REGION, BLUE))
    assert decision.occlusion is None


def test_soft_shadow_is_not_an_occluder():
    background = draw_thumbnail()
    illumination = np.ones(IMAGE_SHAPE)
    illumination[TOUCHING_REGION] = 0.6
    shaded = (background.image * cv2.blur(illumination, (41, 41))[..., None]).astype(np.uint8)
    assert run_decision(Thumbnail.from_image(shaded, TILES), background).occlusion is None


def test_occluder_that_network_finds_needs_no_background():
    decision = run_decision(draw_thumbnail(), detected_region=TOUCHING_REGION)
    assert_mask_matches_region(decision, TOUCHING_REGION)


def test_detection_is_ignored_if_unoccluded_background_is_identical():
    current = draw_thumbnail()
    assert run_decision(current, current, detected_region=TOUCHING_REGION).occlusion is None


def test_background_of_different_scene_is_discarded():
    background = draw_thumbnail(np.s_[:, 200:], BLUE, tile_color=GREEN)
    decision = run_decision(draw_thumbnail(), background)
    assert (decision.occlusion, decision.has_scene_changed) == (None, True)
