"""Evaluates the pipeline on rendered scenes of Pairs in Pears and Appletters.

python -m calibration.evaluate.sister_games
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import cv2
from rich.progress import track

from calibration.evaluate.grids import (
    CONFUSABLE_PAIRS,
    normalize_grid,
    place_word,
    substitute_confusable_letter,
)
from calibration.evaluate.metrics import AccuracyMetrics
from calibration.evaluate.options import model_directory_option
from calibration.render import tile_sets
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import Scene, SceneConfig, place_tiles, render_scene
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.game import APPLETTERS, PAIRS_IN_PEARS, Game, Shape
from companion.rules.grid import ACROSS, DOWN, Cell, Grid, get_neighbors, shift_cell
from companion.vision.models import load_models
from companion.vision.photo import Photo
from companion.vision.pipeline import read_photo

MIN_EXACT_FRACTION = 0.98
_MAX_WORD_LENGTH = 6


@cache
def _list_short_words() -> list[str]:
    return [word for word in load_bundled_dictionary().words if len(word) <= _MAX_WORD_LENGTH]


def _sample_word(rng: SceneRandom, predicate: Callable[[str], bool]) -> str:
    return rng.choice([word for word in _list_short_words() if predicate(word)])


def _generate_pair(rng: SceneRandom, has_two_letter_word: bool = False) -> Grid:
    """Return a grid of two words that cross."""
    across_word = _sample_word(rng, lambda word: (len(word) == 2) == has_two_letter_word)
    column, letter = rng.choice(list(enumerate(across_word)))
    down_word = _sample_word(rng, lambda word: len(word) > 2 and letter in word)
    down_start = -down_word.index(letter), column
    letters = place_word(across_word, (0, 0), ACROSS) | place_word(down_word, down_start, DOWN)
    return normalize_grid(Grid(letters))


def generate_pairs_hand(rng: SceneRandom) -> tuple[Game, list[Grid]]:
    """Return a Pairs in Pears game and one player's grids, which win with probability 0.5.

    Otherwise the first pair has a two-letter word, a confusable letter or one word, or is absent.
    """
    player_count = rng.choice(list(PAIRS_IN_PEARS.deal_sizes))
    pair_count = PAIRS_IN_PEARS.pairs_to_win[player_count]
    first_pair, *other_pairs = (_generate_pair(rng) for _ in range(pair_count))
    faulty_replacements = [
        [_generate_pair(rng, has_two_letter_word=True)],
        [substitute_confusable_letter(rng, first_pair, CONFUSABLE_PAIRS)],
        [Grid.from_rows([next(first_pair.find_words()).text])],
        [],
    ]
    first_grids = [first_pair] if rng.sample_bool(0.5) else rng.choice(faulty_replacements)
    return PAIRS_IN_PEARS.with_options(player_count=player_count), first_grids + other_pairs


def _count_neighbors(letters: dict[Cell, str], cell: Cell) -> int:
    return sum(neighbor in letters for neighbor in get_neighbors(cell))


def _generate_worm(rng: SceneRandom, word_count: int) -> dict[Cell, str]:
    """Return an unbranched path of up to `word_count` words, each perpendicular to the last."""
    letters, end = {(0, 0): rng.choice("AEST")}, (0, 0)
    direction = rng.choice((ACROSS, DOWN))
    for _ in range(word_count * 2):
        # With a step of -1 the path grows left or up, so the word is placed from its last letter.
        step = rng.choice((1, -1))
        candidates = [word for word in _list_short_words() if word[::step][0] == letters[end]]
        run = place_word(rng.choice(candidates)[::step], end, shift_cell((0, 0), direction, step))
        extended = letters | run
        has_overlap = len(extended) != len(letters) + len(run) - 1
        degree_sum = sum(_count_neighbors(extended, cell) for cell in extended)
        if not has_overlap and degree_sum == 2 * (len(extended) - 1):
            letters, end, direction = extended, list(run)[-1], direction[::-1]
        if len(list(Grid(letters).find_words())) == word_count:
            break
    return letters


def generate_worm_hand(rng: SceneRandom) -> tuple[Game, list[Grid]]:
    """Return Appletters and a worm. With probability 0.5 it has a branch or a confusable letter."""
    letters = _generate_worm(rng, rng.randint(3, 9))
    fault = rng.choice((None, None, "branch", "spelling"))
    if fault == "branch":
        inner_cells = [cell for cell in letters if _count_neighbors(letters, cell) == 2]
        neighbors = [neighbor for cell in inner_cells for neighbor in get_neighbors(cell)]
        empty_cells = [cell for cell in neighbors if cell not in letters]
        letters[rng.choice(empty_cells)] = rng.choice("AEIOS")
    grid = normalize_grid(Grid(letters))
    if fault == "spelling":
        grid = substitute_confusable_letter(rng, grid, CONFUSABLE_PAIRS)
    return APPLETTERS, [grid]


def render_game_scene(
    rng: SceneRandom, config: SceneConfig, game: Game, grids: Sequence[Grid]
) -> Scene:
    """Render `grids` in the tile style of `game`, with a few random loose tiles."""
    if game.shape is Shape.PAIRS:
        config = replace(config, tile_set=tile_sets.add_letter_patterns(config.tile_set))
    loose_letters = "".join(rng.choices(ENGLISH.alphabet, k=rng.choice((0, 0, 1))))
    pieces = place_tiles(rng, config, grids, loose_letters, rng.choice((0, 0, 3)))
    return render_scene(rng, config, pieces)


@click.command(context_settings={"show_default": True})
@click.option("--tables", "scene_count", default=200, help="The number of scenes of each game.")
@click.option("--first-seed", default=0)
@model_directory_option
def main(scene_count: int, first_seed: int, model_directory: Path) -> None:
    """Evaluate the pipeline on Pairs in Pears and Appletters.

    Exit with status 1 if any verdict is wrong, or under 98% of either game's scenes are exact.
    """
    cv2.setNumThreads(1)
    models, dictionary = load_models(model_directory), load_bundled_dictionary()
    has_passed = True
    for seed_prefix, generate_hand in ("pairs", generate_pairs_hand), ("worm", generate_worm_hand):
        metrics = AccuracyMetrics()
        for seed in track(range(first_seed, first_seed + scene_count), "Reading", transient=True):
            rng = SceneRandom(f"{seed_prefix} {seed}")
            game, grids = generate_hand(rng)
            scene = render_game_scene(rng, SceneConfig.sample_held_out(rng), game, grids)
            reading = read_photo(Photo.from_array(scene.image), ENGLISH, models=models)
            if mismatch := metrics.record_reading(grids, reading, dictionary, game):
                click.echo(f"{game.name} {seed}: {mismatch}")
        click.echo(f"{game.title}: {metrics}")
        has_passed &= metrics.wrong_verdict_count == 0
        has_passed &= metrics.exact_count >= MIN_EXACT_FRACTION * scene_count
    raise SystemExit(not has_passed)


if __name__ == "__main__":
    main()
