"""Generates ground-truth grids: valid crosswords, and variants with one wrong letter."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from calibration.render.scene_random import SceneRandom
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.grid import ACROSS, DOWN, Cell, Grid, shift_cell

FINAL_TILE_COUNTS = (18, 20, 24, 28, 36, 48, 72)
"""Typical numbers of tiles in one player's grid at the end of a hand."""
CONFUSABLE_PAIRS = (
    *("OQ", "OD", "OC", "CG", "EF", "PR", "BR"),
    *("FP", "IT", "IL", "IJ", "UV", "VY", "MN"),
)
"""Pairs of visually similar letters."""
_MAX_WORD_LENGTH = 7
_MAX_ATTEMPTS_PER_TILE = 60


def generate_valid_grid(rng: SceneRandom, tile_count: int) -> Grid:
    """Return a connected grid of dictionary words that the English edition has the tiles for.

    It has `tile_count` tiles, or fewer if the attempts run out before the last letters fit.
    """
    grid = Grid({(0, 0): rng.choice("AEIORST")})
    for _ in range(tile_count * _MAX_ATTEMPTS_PER_TILE):
        if len(grid) == tile_count:
            break
        cell, letter = rng.choice(list(grid.letters.items()))
        word, direction = rng.choice(_index_words_by_letter()[letter]), rng.choice((ACROSS, DOWN))
        start = shift_cell(cell, direction, -word.index(letter))
        candidate = Grid({**place_word(word, start, direction), **grid.letters})
        if len(grid) < len(candidate) <= tile_count and _fits_edition(candidate):
            new_words = collect_words(candidate) - collect_words(grid)
            if all(new_word in load_bundled_dictionary() for new_word in new_words):
                grid = candidate
    return normalize_grid(grid)


def misspell_grid(rng: SceneRandom, grid: Grid) -> Grid:
    """Return `grid` with one letter replaced by a confusable one that makes a word invalid."""
    substitutions = _list_substitutions(grid, CONFUSABLE_PAIRS)
    rng.shuffle(substitutions)
    for substitution in substitutions:
        candidate = Grid({**grid.letters, **substitution})
        if _fits_edition(candidate) and not _has_only_valid_words(candidate):
            return candidate
    raise ValueError(f"no confusable letter invalidates a word of grid {grid.to_rows()}")


def substitute_confusable_letter(
    rng: SceneRandom, grid: Grid, confusable_pairs: Sequence[str]
) -> Grid:
    """Return `grid` with one letter replaced by its partner in `confusable_pairs`, if any has one.

    Unlike in `misspell_grid`, every word of the result may still be valid.
    """
    return Grid({**grid.letters, **rng.choice(_list_substitutions(grid, confusable_pairs) or [{}])})


def place_word(word: str, start: Cell, direction: Cell) -> dict[Cell, str]:
    """Return the letter in each cell that `word` occupies from `start` along `direction`."""
    return {shift_cell(start, direction, index): letter for index, letter in enumerate(word)}


def normalize_grid(grid: Grid) -> Grid:
    """Return `grid` with its first row and column at index 0, and its cells in row-major order."""
    return Grid.from_rows(grid.to_rows())


def collect_words(grid: Grid) -> set[str]:
    return {word.text for word in grid.find_words()}


@cache
def _index_words_by_letter() -> dict[str, list[str]]:
    """Map each letter to the words that contain it. Short words are repeated to oversample them."""
    words_by_letter: dict[str, list[str]] = defaultdict(list)
    for word in load_bundled_dictionary().words:
        if len(word) <= _MAX_WORD_LENGTH:
            for letter in set(word):
                words_by_letter[letter] += [word] * (1 if len(word) > 4 else 6)
    return dict(words_by_letter)


def _list_substitutions(grid: Grid, confusable_pairs: Sequence[str]) -> list[dict[Cell, str]]:
    return [
        {cell: pair.replace(letter, "")}
        for cell, letter in grid.letters.items()
        for pair in confusable_pairs
        if letter in pair
    ]


def _has_only_valid_words(grid: Grid) -> bool:
    return all(word.text in load_bundled_dictionary() for word in grid.find_words())


def _fits_edition(grid: Grid) -> bool:
    return Counter(grid.letters.values()) <= Counter(ENGLISH.counts)
