"""The whole reader, on rendered scenes with held-out fonts and surfaces."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.evaluate.grids import generate_valid_grid
from calibration.evaluate.hands import evaluate_hand, render_hand
from calibration.render import distractors, surfaces, tile_sets
from calibration.render.glyphs import Font
from calibration.render.pieces import FACE_DOWN
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import place_tiles, render_scene
from calibration.render.underlays import make_board
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import FINNISH
from companion.rules.grid import Grid
from companion.rules.reading import DoubtKind
from companion.rules.verdict import Outcome, compute_verdict
from tests.vision.rendered_grids import (
    BLUE_SURFACE,
    LAST_TILE_CELL,
    ROWS,
    assert_read_without_doubt,
    get_unsure_doubts,
    make_easy_config,
    read_image,
    render_rows,
)


@pytest.mark.slow
def test_held_out_hands_are_read_exactly_with_no_wrong_verdict():
    results = [evaluate_hand(*render_hand(seed)) for seed in range(5000, 5040)]

    assert [result.is_wrong_verdict for result in results] == [False] * 40
    assert sum(result.failed_stage is None for result in results) >= 39
    assert sum(result.outcome is Outcome.UNSURE for result in results) <= 4


@pytest.mark.parametrize(
    "changes",
    [
        *({"bearing": bearing} for bearing in (0.65, np.pi / 2, np.pi, 4)),
        {"elevation": 30, "tile_px": 60},
        {"tile_px": 16},
        {"tile_px": 220},
        {"jitter": 1},
        {"rotated_fraction": 0.2},
    ],
    ids=str,
)
def test_grid_is_read_at_any_pose_and_size(changes):
    assert_read_without_doubt(render_rows(ROWS, **changes).image, ROWS)


def test_grid_is_read_from_25_degrees():
    assert_read_without_doubt(render_rows(ROWS, elevation=25, tile_px=60).image, ROWS)


def test_photo_from_16_degrees_is_rejected_with_advice():
    [doubt] = read_image(render_rows(ROWS, elevation=16, tile_px=60).image).grids[0].doubts

    assert doubt.kind is DoubtKind.POOR_PHOTO
    assert "Hold the camera higher" in doubt.sentence


def test_grid_of_nearly_144_tiles_is_read_from_40_degrees():
    grid = generate_valid_grid(SceneRandom(0), 144)
    assert len(grid) > 130

    assert_read_without_doubt(render_rows(grid.to_rows(), elevation=40).image, grid.to_rows())


def test_small_grid_is_found_in_48_megapixel_image():
    small = render_rows(ROWS, surface=surfaces.make_plain(SceneRandom(1))).image
    margins = (4000, 2000 - small.shape[0]), (1000, 7000 - small.shape[1]), (0, 0)

    assert_read_without_doubt(np.pad(small, margins, "edge"), ROWS)


@pytest.mark.parametrize("style", ["dark", "wooden", "patterned", "thick"])
def test_other_tile_styles_are_read(style):
    plastic = make_easy_config(SceneRandom(style)).tile_set
    tile_set = {
        "dark": replace(plastic, body_color=plastic.ink_color, ink_color=plastic.body_color),
        "wooden": replace(plastic, has_wood_grain=True, has_point_values=True, cap_height=0.5),
        "patterned": tile_sets.add_letter_patterns(plastic),
        "thick": replace(plastic, shape=replace(plastic.shape, thickness=0.7)),
    }[style]

    assert_read_without_doubt(render_rows(ROWS, tile_set=tile_set, elevation=55).image, ROWS)


def test_cube_sides_are_excluded_and_raise_doubt():
    plastic = make_easy_config(SceneRandom("cubes")).tile_set
    cubes = replace(plastic, shape=replace(plastic.shape, thickness=1))

    [oblique] = read_image(render_rows(ROWS, tile_set=cubes, elevation=55).image).grids

    assert oblique.grid.to_rows() == ROWS
    assert "side" in oblique.doubts[0].sentence
    assert_read_without_doubt(render_rows(ROWS, tile_set=cubes, elevation=85).image, ROWS)


@pytest.mark.parametrize("seed", range(3))
def test_bold_letters_that_fill_their_tiles_are_read(seed):
    rows = ["WOMEN", "H.A..", "I.W..", "M...."]
    patterned = tile_sets.add_letter_patterns(make_easy_config(SceneRandom(seed)).tile_set)

    reading = read_image(render_rows(rows, seed, tile_set=replace(patterned, cap_height=0.7)).image)

    assert [grid.grid.to_rows() for grid in reading.grids] == [rows]


def test_accented_letters_are_read_in_their_edition_and_doubted_in_another():
    rows = ["PÖYTÄ", "A...I", "L...T", "O...I"]
    image = render_rows(rows).image

    assert_read_without_doubt(image, rows, FINNISH)
    assert {doubt.cell for doubt in read_image(image).grids[0].doubts} == {(0, 1), (0, 4)}


def test_main_grid_is_separated_from_other_grid_loose_tile_and_bunch():
    rng, other_rows = SceneRandom("table"), ["FIG", "..U", "..M"]
    config = make_easy_config(rng)
    pieces = place_tiles(rng, config, [Grid.from_rows(ROWS), Grid.from_rows(other_rows)], "K", 7)

    reading = read_image(render_scene(rng, config, pieces).image)

    assert [grid.grid.to_rows() for grid in reading.grids] == [ROWS, other_rows]
    assert [tile.letter for tile in reading.loose] == ["K"]
    assert len(reading.face_down) == 7


@pytest.mark.parametrize(
    "generate", dict.fromkeys(distractors.GENERATORS), ids=lambda generate: generate.__name__
)
@pytest.mark.parametrize("seed", range(2))
def test_distractors_are_not_detected(generate, seed):
    rng = SceneRandom(f"decoy {seed}")
    config = make_easy_config(rng)

    reading = read_image(render_scene(rng, config, generate(rng, 80, np.zeros(2))).image)

    assert (reading.grids, reading.loose, reading.face_down) == ((), (), ())


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (3000, 2), (480, 640)])
def test_blank_image_of_any_shape_has_no_grid(shape):
    assert read_image(np.full((*shape, 3), 200, np.uint8)).grids == ()


@pytest.mark.parametrize("seed", [41242, 41377, 41402, 42448, 43859])
def test_glare_or_shadow_on_strokes_gives_exact_reading_or_doubt(seed):
    grid, scene = render_hand(seed)

    result = evaluate_hand(grid, scene)

    assert not result.is_wrong_verdict
    assert result.outcome is not Outcome.NO_GRID
    assert result.failed_stage is None or result.doubt_kinds


def test_several_weak_detections_give_unsure_verdict():
    result = evaluate_hand(*render_hand(50407, lambda config: replace(config, degradation=1.5)))

    assert (result.outcome, result.is_wrong_verdict) == (Outcome.UNSURE, False)


def test_face_down_tile_in_word_raises_doubt():
    rows = [ROWS[0].replace("S", FACE_DOWN), *ROWS[1:]]

    assert get_unsure_doubts(render_rows(rows).image) == {LAST_TILE_CELL: DoubtKind.FACE_DOWN}


def test_tiles_with_point_values_on_printed_board_are_read():
    rng, grid = SceneRandom("board"), Grid.from_rows(ROWS)
    config = make_easy_config(rng, surface=BLUE_SURFACE)
    tile_set = tile_sets.add_point_values(rng, replace(config.tile_set, font=Font("pt-serif", 700)))
    board, poses = make_board(rng, list(grid.letters), np.zeros(2), 0)
    pieces = map(tile_set.make_tile, grid.letters.values(), poses, strict=True)

    reading = read_image(render_scene(rng, config, [board, *pieces]).image)

    assert ([grid.grid.to_rows() for grid in reading.grids], reading.loose) == ([ROWS], ())


@pytest.mark.parametrize("flip_code", [0, 1])
@pytest.mark.parametrize("rows", [ROWS, ["DATE", "A...", "M..."]])
def test_mirror_image_is_read_like_original(rows, flip_code):
    image = render_rows(rows).image
    mirrored = cv2.flip(image, flip_code)

    assert_read_without_doubt(mirrored, rows)
    original, flipped = (np.array(read_image(i).grids[0].outlines[0, 0]) for i in (image, mirrored))
    flipped[:, 1 - flip_code] = 1 - flipped[:, 1 - flip_code]
    assert flipped == pytest.approx(original, abs=0.01)


@pytest.mark.parametrize("color", [(190, 40, 40), (140, 90, 50), (30, 60, 150)])
def test_colored_speck_does_not_change_letter(color):
    rows = ["OIL", "F..", "F.."]
    scene = render_rows(rows, surface=BLUE_SURFACE)
    for center in scene.tiles.map_points(np.array([[0.22, 0.24]]))[:, 0]:
        cv2.circle(scene.image, np.rint(center).astype(int).tolist(), 3, color, -1, cv2.LINE_AA)

    assert read_image(scene.image).grids[0].grid.to_rows() == rows


@pytest.mark.parametrize(
    ("degrade", "expected_advice"),
    [
        (
            lambda image: (
                image // 100 + np.random.default_rng(0).integers(12, size=image.shape, dtype="u1")
            ),
            "Add light.",
        ),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 14), "let the camera focus."),
        (
            lambda image: np.pad(image[::9, ::9], ((200, 200), (300, 300), (0, 0)), "edge"),
            "closer.",
        ),
    ],
)
def test_unreadable_photo_gets_advice_that_names_cause(degrade, expected_advice):
    reading = read_image(degrade(render_rows(ROWS, surface=BLUE_SURFACE).image))

    assert expected_advice in compute_verdict(reading, load_bundled_dictionary()).summary


@pytest.mark.parametrize(
    "make_surface", [surfaces.make_patchwork, surfaces.make_paved, surfaces.make_scalloped]
)
def test_bold_pattern_is_neither_tiles_nor_occluder(make_surface):
    assert_read_without_doubt(render_rows(ROWS, surface=make_surface(SceneRandom(2))).image, ROWS)


def test_one_cell_gap_between_groups_is_doubted_in_both():
    reading = read_image(render_rows(["PLANTATION.AT", "E............"]).image)

    doubted_cells = [[doubt.cell for doubt in grid.doubts] for grid in reading.grids]
    assert doubted_cells == [[(0, 10)], [(0, -1)]]


def test_third_z_raises_doubt_but_is_not_changed():
    rows = ["PIZZAZ", "E.....", "A....."]
    image = render_rows(rows).image

    assert read_image(image).grids[0].grid.to_rows() == rows
    assert list(get_unsure_doubts(image).values()) == [DoubtKind.TOO_MANY]


def test_rotationally_symmetric_letters_raise_orientation_doubt():
    assert get_unsure_doubts(render_rows(["OH"]).image) == {None: DoubtKind.WAY_UP}


def test_many_doubts_are_replaced_by_one_request_for_new_photo():
    rows = generate_valid_grid(SceneRandom(1), 48).to_rows()

    [doubt] = read_image(render_rows(rows, tile_px=9).image).grids[0].doubts

    assert doubt.kind is DoubtKind.POOR_PHOTO
    assert "Move closer." in doubt.sentence
