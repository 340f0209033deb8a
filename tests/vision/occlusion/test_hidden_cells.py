"""Runs the shipped models on rendered grids that are partly hidden."""

import cv2
import numpy as np
import pytest

from calibration.evaluate.live.video import Occluder
from calibration.render.occluders import draw_occluder
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import fit_camera, place_tiles, render_scene
from calibration.render.underlays import make_mat
from companion.rules.grid import Grid
from companion.rules.reading import DoubtKind
from companion.vision.tiles import TileBoxes
from tests.vision.rendered_grids import (
    BLUE_SURFACE,
    LAST_TILE_CELL,
    LAST_TILE_INDEX,
    ROWS,
    assert_read_without_doubt,
    get_unsure_doubts,
    make_easy_config,
    read_image,
    render_rows,
)


def assert_end_of_plants_is_doubted_as_covered(image):
    """The doubt is at the first hidden cell, or asks for a new photo if many are hidden."""
    doubts, grid = get_unsure_doubts(image), read_image(image).grids[0]
    visible = grid.grid.to_rows()[0].rstrip(".")
    if None in doubts:
        assert [doubt.sentence for doubt in grid.doubts] == [
            "Too much is unclear: please take another. "
            "Keep hands and other things clear of the grid."
        ]
    else:
        assert "PLANT".startswith(visible)
        assert doubts[0, len(visible)] is DoubtKind.COVERED


@pytest.mark.parametrize("offset_tiles", [-0.55, -0.2, 0.1])
def test_word_cut_by_image_border_raises_doubt(offset_tiles):
    scene = render_rows(ROWS)
    border = round(scene.tiles.centers[LAST_TILE_INDEX, 0] + offset_tiles * 40)

    assert DoubtKind.CUT_OFF in get_unsure_doubts(scene.image[:, :border]).values()


def test_quarter_tile_of_surface_beyond_word_raises_no_doubt():
    scene = render_rows(ROWS, surface=BLUE_SURFACE)
    border = round(scene.tiles.get_corners()[..., 0].max() + 0.25 * 40)

    assert_read_without_doubt(scene.image[:, :border], ROWS)


@pytest.mark.parametrize("seed", range(4))
def test_finger_on_tile_raises_covered_doubt(seed):
    scene = render_rows(ROWS, seed)
    draw_occluder(SceneRandom(seed), scene.image, scene.tiles.centers[LAST_TILE_INDEX], 40)

    assert_end_of_plants_is_doubted_as_covered(scene.image)


@pytest.mark.parametrize("seed", range(8))
def test_featureless_sleeve_on_tile_gives_unsure_verdict(seed):
    scene = render_rows(ROWS, seed)
    fingertip = scene.tiles.centers[LAST_TILE_INDEX]
    sleeve = Occluder.render_flat(SceneRandom(seed), scene.image, fingertip, 40)

    assert_end_of_plants_is_doubted_as_covered(sleeve.composite(scene.image))


@pytest.mark.parametrize("seed", range(4))
def test_finger_in_surface_color_raises_covered_doubt(seed):
    scene = render_rows(ROWS, seed, surface=np.full((64, 64, 3), (95, 35, 45), np.uint8))
    surface_color = np.median(scene.image, (0, 1))
    fingertip = scene.tiles.centers[LAST_TILE_INDEX]
    mask = draw_occluder(SceneRandom(seed), scene.image, fingertip, 40) > 127
    skin = scene.image[mask]
    scene.image[mask] = (skin * 1.25 * surface_color / np.median(skin, 0)).clip(0, 255)

    assert_end_of_plants_is_doubted_as_covered(scene.image)


def cover_last_tile(scene, color, length_tiles, width_tiles):
    """Paint a card, with a soft shadow, that hides the last tile of PLANTS and no other."""
    tile = scene.tiles[LAST_TILE_INDEX : LAST_TILE_INDEX + 1]
    center = tile.map_points(np.array([[length_tiles / 2 - 0.53, 0]]))[0]
    card = TileBoxes(center, tile.axes * (length_tiles, width_tiles), tile.scores)
    mask = card.draw_mask(1, scene.image.shape)
    shadow = cv2.blur(mask.astype(np.float32), (13, 13))[..., None]
    return np.where(mask[..., None], color, scene.image * (1 - 0.35 * shadow)).astype(np.uint8)


@pytest.mark.parametrize("color", [(245, 245, 245), (20, 20, 25), (230, 200, 40), (150, 40, 40)])
@pytest.mark.parametrize("size_tiles", [(3, 1.3), (1.3, 1.3)])
def test_object_on_end_of_word_raises_covered_doubt(color, size_tiles):
    image = cover_last_tile(render_rows(ROWS, surface=BLUE_SURFACE), color, *size_tiles)

    assert get_unsure_doubts(image) == {LAST_TILE_CELL: DoubtKind.COVERED}


@pytest.mark.parametrize("scale", [0.8, 0.9, 1.1, 1.2, 1.3, 1.5])
def test_black_card_raises_covered_doubt_at_any_image_size(scale):
    image = cover_last_tile(render_rows(ROWS, surface=BLUE_SURFACE), (20, 20, 25), 3, 1.3)

    doubts = get_unsure_doubts(cv2.resize(image, None, None, scale, scale))

    assert doubts[LAST_TILE_CELL] is DoubtKind.COVERED


def test_glare_that_erases_last_tile_raises_doubt_at_its_cell():
    scene = render_rows(ROWS, surface=BLUE_SURFACE)
    offsets = np.indices(scene.image.shape[1::-1]).T - scene.tiles.centers[LAST_TILE_INDEX]
    glare = 450 * np.exp(-(offsets**2).sum(2, keepdims=True) / (2 * 16**2))

    assert LAST_TILE_CELL in get_unsure_doubts((scene.image + glare).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize("seed", range(3))
def test_occluder_two_tiles_from_grid_raises_no_doubt(seed):
    scene = render_rows(ROWS, seed, surface=BLUE_SURFACE)
    image = np.pad(scene.image, ((0, 0), (0, 160), (0, 0)), "edge")
    fingertip = scene.tiles.centers[LAST_TILE_INDEX] + (3 * 40, 0)
    draw_occluder(SceneRandom(seed), image, fingertip, 40, angle=0)

    assert_read_without_doubt(image, ROWS)


@pytest.mark.parametrize("seed", range(3))
def test_mat_under_part_of_grid_raises_no_doubt(seed):
    rng = SceneRandom(f"mat {seed}")
    config = make_easy_config(rng, surface=BLUE_SURFACE)
    pieces = place_tiles(rng, config, [Grid.from_rows(ROWS)])
    camera, mat = fit_camera(rng, config, pieces), make_mat(rng, [pieces[0].pose])

    assert_read_without_doubt(render_scene(rng, config, [mat, *pieces], camera).image, ROWS)
