import pytest

from calibration.evaluate.grids import CONFUSABLE_PAIRS, generate_valid_grid, misspell_grid
from calibration.render.scene_random import SceneRandom
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.grid import Grid


def find_invalid_words(grid):
    return [word for word in grid.find_words() if word.text not in load_bundled_dictionary()]


@pytest.mark.parametrize("seed", range(5))
def test_generated_grid_is_connected_and_valid_with_the_requested_tile_count(seed):
    grid = generate_valid_grid(SceneRandom(seed), 36)

    assert len(grid) == 36
    assert len(grid.find_components()) == 1
    assert find_invalid_words(grid) == []


@pytest.mark.parametrize("seed", range(5))
def test_misspelled_grid_differs_by_one_confusable_letter(seed):
    original = generate_valid_grid(SceneRandom(seed), 36)

    misspelled = misspell_grid(SceneRandom(seed), original)

    assert misspelled.letters.keys() == original.letters.keys()
    [(cell, letter)] = misspelled.letters.items() - original.letters.items()
    assert {letter, original.letters[cell]} in map(set, CONFUSABLE_PAIRS)
    assert {cell in word.cells for word in find_invalid_words(misspelled)} == {True}


def test_misspell_grid_raises_if_no_letter_is_confusable():
    with pytest.raises(ValueError, match=r"no confusable letter .* \['AS'\]"):
        misspell_grid(SceneRandom(0), Grid.from_rows(["AS"]))
