from dataclasses import replace

import numpy as np
import pytest

from companion.rules.doubts import Uncertainty, UncertaintyKind
from companion.rules.edition import ENGLISH
from companion.vision.layout import assemble_groups, make_layout, select_tiles
from companion.vision.neighbor_search import classify_neighbors
from companion.vision.occlusion.still_image import estimate_occlusion
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from companion.vision.tile_scoring import score_tiles
from companion.vision.uncertainty import find_uncertainties, score_grid
from tests.vision.fakes import (
    classify_block_as_a,
    draw_tiles,
    make_boxes,
    make_fake_scorers,
    make_fake_view,
    make_softmax,
)

TILES = make_boxes([(5, 6), (6, 6), (7, 6)])


def segment_red_as_occluder(batch):
    """Fake the occlusion network."""
    is_red = (batch[:, 0] - batch[:, 1])[:, ::4, ::4] > 1
    return np.stack([np.where(is_red, 10.0, -10), np.full(is_red.shape, -10.0)], 1)


def make_view(red_center=None, photo_width=384):
    pixels = draw_tiles(TILES, size_tiles=12)
    if red_center:
        pixels[make_boxes([red_center]).draw_mask(1.1, pixels.shape)] = 255, 0, 0
    view = make_fake_view(pixels, TILES)
    return replace(view, image=replace(view.image, photo_size=(photo_width, 384)))


def segment_view(view, network=segment_red_as_occluder):
    photo = Photo.from_array(view.image.pixels[:, : view.image.photo_size[0]].copy())
    return estimate_occlusion(ImagePyramid(photo), view.image, TILES, network)


def list_uncertainties(view):
    scorers, alphabet = make_fake_scorers(), ENGLISH.alphabet
    candidates = score_tiles(view, TILES, make_softmax("CAT"), alphabet, scorers)
    selected = select_tiles(candidates, alphabet)
    groups = assemble_groups(TILES, selected.classes)
    [cells] = classify_neighbors(view, groups, TILES, alphabet, classify_block_as_a)
    layout = make_layout(groups[0], TILES, selected.classes, alphabet)
    maps = segment_view(view)
    scores = score_grid(view, maps, candidates, selected, layout, cells, scorers)
    return find_uncertainties(layout, cells, scores, selected, -np.inf, ENGLISH)


@pytest.mark.parametrize(
    ("red_center", "expected_cells"),
    [(None, []), ((8.04, 6), [(0, 3)]), ((6, 4.96), [(-1, 1)]), ((9.5, 6), []), ((8.1, 7.1), [])],
)
def test_only_occluded_cells_beside_word_are_questioned(red_center, expected_cells):
    expected = [Uncertainty(UncertaintyKind.OCCLUDED_CELL, cell, ("",)) for cell in expected_cells]

    assert list_uncertainties(make_view(red_center)) == expected


def test_cell_outside_photo_is_questioned_as_cut_off():
    expected = Uncertainty(UncertaintyKind.CUT_OFF_CELL, (0, 3), ("",))

    assert list_uncertainties(make_view(photo_width=241)) == [expected]


def test_network_input_masks_tiles_and_pixels_outside_photo():
    batches = []

    def record_input(batch):
        batches.append(batch)
        return segment_red_as_occluder(batch)

    segment_view(make_view(photo_width=256), record_input)

    [[(*colors, tile_mask, photo_mask)]] = batches
    assert tile_mask.sum() == pytest.approx(3 * 16**2, rel=0.1)
    assert photo_mask[80].tolist() == [0] * 8 + [1] * 128 + [0] * 88
    assert not np.any(np.array(colors)[:, :, 136:])
