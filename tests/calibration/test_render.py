import numpy as np
import pytest

from calibration.render import glyphs, layouts, surfaces
from calibration.render.pieces import FACE_DOWN, Pose
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import SceneConfig, place_tiles, render_scene
from companion.rules.grid import Grid


def test_held_out_fonts_and_surfaces_are_not_used_in_training():
    training_surfaces = surfaces.TRAINING_SURFACES + surfaces.BUNCH_TRAINING_SURFACES

    assert set(glyphs.HELD_OUT_FAMILIES).isdisjoint(glyphs.TRAINING_FAMILIES)
    assert set(surfaces.HELD_OUT_SURFACES).isdisjoint(training_surfaces)


@pytest.mark.parametrize(
    ("distance", "angle", "clearance", "expected"),
    [
        (1.01, 0, 0, True),
        (0.99, 0, 0, False),
        (1.22, np.pi / 4, 0, True),
        (1.2, np.pi / 4, 0, False),
        (1.51, 0, 0.5, True),
        (1.49, 0, 0.5, False),
    ],
)
def test_collision_check_accounts_for_rotation_and_clearance(distance, angle, clearance, expected):
    pose, obstacle = Pose(np.array([distance, 0]), angle), Pose(np.zeros(2), 0)

    assert layouts.is_collision_free(pose, [obstacle], clearance) is expected


def test_ground_truth_lists_grid_then_loose_then_face_down_tiles():
    rng = SceneRandom(0)
    config = SceneConfig.sample_held_out(rng)
    pieces = place_tiles(rng, config, [Grid.from_rows(["CAT"])], "XY", face_down_count=2)

    scene = render_scene(rng, config, pieces)

    assert scene.letters == "CATXY" + FACE_DOWN * 2
    assert len(scene.tiles) == 7
