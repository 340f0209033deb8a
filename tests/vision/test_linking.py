import numpy as np
import pytest

from calibration.render import layouts
from calibration.render.scene_random import SceneRandom
from companion.vision.linking import link_tiles
from tests.vision.fakes import make_boxes


def link_centers(centers, angles=0, letter_turns=None):
    """Link tiles at `centers`. Without `letter_turns`, every rotation is equally likely."""
    rotations = (
        np.full((len(centers), 4), 0.25) if letter_turns is None else np.eye(4)[letter_turns]
    )
    return link_tiles(make_boxes(centers, angles), rotations)


@pytest.mark.parametrize("seed", range(40))
def test_bent_crossword_with_rotated_axes_is_recovered(seed):
    rng = SceneRandom(seed)
    cells = layouts.sample_crossword_cells(rng, rng.randint(2, 144))
    poses = layouts.sample_grid_poses(rng, cells, np.zeros(2), rng.sample_angle(), jitter=0.8)
    angles = [pose.angle + rng.randrange(4) * np.pi / 2 for pose in poses]

    [group] = link_centers([pose.center for pose in poses], angles)

    rotated = [[group.rotate(turns).cells[n] for n in range(len(cells))] for turns in range(4)]
    assert [tuple(cell) for cell in np.array(cells) - np.min(cells, axis=0)] in rotated


@pytest.mark.parametrize(
    ("center", "angle", "expected_sizes", "is_ambiguous"),
    [
        ((4.05, 0), 0, [5], False),
        ((4.1, 0.25), 0.15, [5], False),
        ((4.02, 0.45), 0, [5], True),
        ((4.4, 0), 0, [4, 1], True),
        ((4.7, 0), 0, [4, 1], False),
        ((4.2, 0), np.pi / 4, [4, 1], False),
        ((4, 1), 0, [4, 1], False),
    ],
)
def test_fifth_tile_joins_row_only_edge_to_edge(center, angle, expected_sizes, is_ambiguous):
    groups = link_centers([(0, 0), (1, 0), (2, 0), (3, 0), center], [0, 0, 0, 0, angle])

    assert [len(group.cells) for group in groups] == expected_sizes
    assert bool(groups[0].ambiguous_links) == is_ambiguous


@pytest.mark.parametrize("axes_turns", range(4))
@pytest.mark.parametrize(
    ("gap", "letter_turns", "expected_sizes", "is_ambiguous"),
    [(0.27, 0, [5], False), (0.27, 1, [4, 1], True), (0.27, 2, [4, 1], True), (0.1, 1, [5], False)],
)
def test_rotated_letter_needs_smaller_gap(
    axes_turns, gap, letter_turns, expected_sizes, is_ambiguous
):
    centers = [(0, 0), (1, 0), (2, 0), (3, 0), (4 + gap, 0)]
    angles = [0, 0, 0, 0, axes_turns * np.pi / 2]

    groups = link_centers(centers, angles, [0, 0, 0, 0, (letter_turns - axes_turns) % 4])

    assert [len(group.cells) for group in groups] == expected_sizes
    assert bool(groups[0].ambiguous_links) == is_ambiguous


def test_evenly_spaced_row_is_one_group():
    [group] = link_centers([(1.38 * index, 0) for index in range(5)])

    assert group.ambiguous_links == set()


def test_no_tiles_give_no_groups():
    assert link_centers([]) == []
