"""Tests the stages that decide what is a tile, on a drawn row of four."""

from dataclasses import replace

import numpy as np
import pytest

from companion.rules.edition import ENGLISH
from companion.vision.classification import classify_tiles
from companion.vision.layout import assemble_groups, select_tiles
from companion.vision.neighbor_search import classify_neighbors, propose_missed_tiles
from companion.vision.scorers import Perceptron
from companion.vision.tile_scoring import score_tiles
from tests.vision.fakes import (
    classify_block_as_a,
    draw_tiles,
    make_boxes,
    make_fake_scorers,
    make_fake_view,
    make_probabilities,
)

ROW = make_boxes([(2, 4), (3, 4), (4, 4), (5, 4)])


def score_boxes(boxes, pixels=None):
    view = make_fake_view(draw_tiles(ROW) if pixels is None else pixels, boxes)
    softmax = classify_tiles(view.image.pixels, boxes, classify_block_as_a)
    return score_tiles(view, boxes, softmax, ENGLISH.alphabet, make_fake_scorers())


def test_perceptron_adds_linear_and_hidden_terms_and_broadcasts_scalars():
    scorer = Perceptron(["a", "b"], [[1, 1], [10, 0], [100, -2]], [3])

    assert scorer({"b": 0.5, "a": np.array([1, 4])}).tolist() == [106, 115]


def test_box_on_bare_surface_is_rejected_and_differs_from_references():
    candidates = score_boxes(ROW + make_boxes([(7, 7)], scores=0.6))

    assert (
        select_tiles(candidates, ENGLISH.alphabet).face_up.centers.tolist() == ROW.centers.tolist()
    )
    assert candidates.features["chroma_distance"] == pytest.approx([0, 0, 0, 0, 0.5])
    assert candidates.features["aligned_neighbor_count"] == pytest.approx([1, 2, 2, 1, 0], abs=0.01)


def test_rejected_box_with_clear_letter_still_guides_rectification():
    boxes = ROW + make_boxes([(7, 7)])
    candidates = replace(score_boxes(boxes), logits=np.array([9, 9, 9, -2, -2]))

    assert candidates.guides_rectification.tolist() == [True, True, True, True, False]


def test_no_boxes_give_no_tiles():
    assert score_boxes(ROW[:0]).is_tile.tolist() == []


def test_darker_adjacent_box_scores_as_cube_side():
    pixels = draw_tiles(ROW)
    pixels[ROW[3:].draw_mask(1, pixels.shape)] //= 2

    assert (score_boxes(ROW, pixels).features["side_logit"] > 0).tolist() == [False] * 3 + [True]


def test_undetected_tile_at_end_of_word_is_proposed():
    view = make_fake_view(draw_tiles(ROW), detected := ROW[:3])
    groups = assemble_groups(detected, make_probabilities("AAA"))

    neighbors = classify_neighbors(view, groups, detected, ENGLISH.alphabet, classify_block_as_a)
    proposals = propose_missed_tiles(view, neighbors, detected, classify_block_as_a)

    assert [len(cells.cells) for cells in neighbors] == [8]
    assert proposals.centers == pytest.approx(ROW.centers[3:], abs=5)
