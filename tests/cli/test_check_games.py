"""Valid and invalid layouts of each game, checked from rendered photos."""

import json

import numpy as np
import pytest
from PIL import Image

from companion.rules.verdict import Mark
from companion.vision.annotation import MARK_COLORS
from tests.rendered import render_grids, save_scene

VALID_GRID = "CAT ..A ..P"
SECOND_VALID_GRID = "BAKE ...A ...R"
SHORT_WORD_GRID = "CAT ..A"
MISSPELLED_GRID = "CAT ..K ..P"
FOUR_PLAYER_PAIRS = ("pairs-in-pears", "--players", 4)


def render_game(grids, game_name):
    return render_grids(*grids, is_patterned=game_name == "pairs-in-pears", tile_px=56)


@pytest.fixture
def check_grids(run_companion, tmp_path):
    def render_and_check(grids, game_name, *options):
        photo_path = save_scene(render_game(grids, game_name), tmp_path / "photo.jpg")
        result = run_companion("check", photo_path, "--json", "--game", game_name, *options)
        return json.loads(result.stdout)

    return render_and_check


@pytest.mark.parametrize(
    ("game_arguments", "grids", "expected_faults"),
    [
        *(
            ((game_name,), [grid], faults)
            for game_name in ("bananagrams", "smoothie", "cafe", "solitaire")
            for grid, faults in ((SHORT_WORD_GRID, []), (MISSPELLED_GRID, ["bad_word"]))
        ),
        (("challenge",), [VALID_GRID], []),
        (("challenge",), [SHORT_WORD_GRID], ["short_word"]),
        (FOUR_PLAYER_PAIRS, [VALID_GRID, SECOND_VALID_GRID], []),
        (FOUR_PLAYER_PAIRS, [SHORT_WORD_GRID, SECOND_VALID_GRID], ["short_word"]),
        (FOUR_PLAYER_PAIRS, [MISSPELLED_GRID, SECOND_VALID_GRID], ["bad_word"]),
        (FOUR_PLAYER_PAIRS, ["CAT", SECOND_VALID_GRID], ["not_a_pair", "too_few_pairs"]),
        (("pairs-in-pears", "--players", 3), [VALID_GRID, SECOND_VALID_GRID], ["too_few_pairs"]),
        (("appletters",), ["CAT... ..A... ..PEAR"], []),
        (("appletters",), ["CATS ..A. ..P."], ["branch"]),
        (("appletters",), ["CAT A.A PEP"], ["loop"]),
        (("appletters",), [".CAT ...A RAEP"], ["bad_word"]),
        (("appletters", "--corners", "either-way"), [".CAT ...A RAEP"], []),
    ],
)
def test_verdict_follows_game_rules(check_grids, game_arguments, grids, expected_faults):
    output = check_grids(grids, *game_arguments)
    actual_grids = [" ".join(rows) for rows in (output["grid"], *output["other_grids"])]
    assert sorted(actual_grids) == sorted(grids)
    assert [fault["kind"] for fault in output["faults"]] == expected_faults
    assert output["verdict"] == ("invalid" if expected_faults else "valid")


@pytest.mark.parametrize(
    ("game_arguments", "grids", "expected_summary", "expected_marked_letters"),
    [
        (
            FOUR_PLAYER_PAIRS,
            [SHORT_WORD_GRID, SECOND_VALID_GRID],
            "TA (down from row 1, column 3) is too short",
            "TA",
        ),
        (("appletters",), ["CATS ..A. ..P."], "The worm branches at the T in row 1, column 3", "T"),
    ],
)
def test_shape_fault_is_reported_and_annotated(
    check_grids, tmp_path, game_arguments, grids, expected_summary, expected_marked_letters
):
    output_path = tmp_path / "annotated.png"
    output = check_grids(grids, *game_arguments, "--annotate", output_path)
    assert expected_summary in output["summary"]
    scene = render_game(grids, game_arguments[0])
    with Image.open(output_path) as image:
        scale = image.width / scene.image.shape[1]
        y, x = np.nonzero((np.asarray(image) == MARK_COLORS[Mark.BAD]).all(2))
    distances = np.abs(scene.tiles.to_tile_coordinates(np.column_stack([x, y]) / scale)).max(2)
    marked_pixel_counts = (distances < 0.42).sum(1)
    is_marked = marked_pixel_counts > marked_pixel_counts.max() / 3
    assert "".join(np.array(list(scene.letters))[is_marked]) == expected_marked_letters
