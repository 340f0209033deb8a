"""Enrolls rendered Cyrillic tiles from one image, and evaluates on other images of those tiles.

python -m calibration.evaluate.taught_sets
"""

from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np
from rich.progress import track

from calibration.evaluate.cyrillic import (
    RUSSIAN,
    RUSSIAN_CONFUSABLE_PAIRS,
    generate_russian_grid,
    make_russian_tile_set,
    render_enrollment_scene,
    render_grid_scene,
)
from calibration.evaluate.grids import (
    FINAL_TILE_COUNTS,
    collect_words,
    substitute_confusable_letter,
)
from calibration.evaluate.hands import MAX_MATCH_DISTANCE
from calibration.evaluate.metrics import AccuracyMetrics
from calibration.evaluate.options import model_directory_option
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import Scene
from companion.errors import InvalidInputError
from companion.rules.dictionary import Dictionary
from companion.vision.custom.enrollment import propose_examples
from companion.vision.custom.tile_set import TileSet
from companion.vision.models import Models, load_models
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo, read_photo

MIN_LETTER_ACCURACY = 0.995
_HALF_TURN_SYMMETRIC_LETTERS = "ЖИНОФХ"


def enroll_tile_set(scene: Scene, models: Models | None = None) -> tuple[TileSet, int]:
    """Enroll the tiles in `scene`, correcting each proposal from the ground truth as a user would.

    Return the tile set and the number of proposals that needed a correction.
    """
    analysis = analyze_photo(Photo.from_array(scene.image), RUSSIAN, models=models)
    examples, correction_count = [], 0
    for proposal in propose_examples(analysis, RUSSIAN).proposals:
        # The proposal's center and a point above it, in the coordinates of each ground-truth tile.
        [points] = proposal.box.map_points(np.array([[0, 0], [0, -1]]))
        centers, tops = scene.tiles.to_tile_coordinates(points).swapaxes(0, 1)
        tile_index = int(np.abs(centers).max(1).argmin())
        if np.abs(centers[tile_index]).max() > MAX_MATCH_DISTANCE:  # a false positive
            correction_count += 1
            continue
        up_x, up_y = tops[tile_index] - centers[tile_index]
        turns = round(np.arctan2(up_x, -up_y) / (np.pi / 2))
        letter = scene.letters[tile_index]
        examples.append(replace(proposal.example, letter=letter).rotate(turns))
        appears_upright = turns % (2 if letter in _HALF_TURN_SYMMETRIC_LETTERS else 4) == 0
        correction_count += letter != proposal.example.letter or not appears_upright
    return TileSet("Rendered", RUSSIAN, tuple(examples)), correction_count


@click.command(context_settings={"show_default": True})
@click.option("--sets", "set_count", default=10, help="The number of tile sets to enroll.")
@click.option("--hands", "hand_count", default=20, help="The number of hands for each set.")
@click.option("--first-seed", default=0)
@model_directory_option
def main(set_count: int, hand_count: int, first_seed: int, model_directory: Path) -> None:
    """Evaluate tile sets that are each enrolled from one rendered image.

    Exit with status 1 if a verdict is wrong, an enrollment fails, or letter accuracy is under
    99.5%.
    """
    cv2.setNumThreads(1)
    models = load_models(model_directory)
    metrics, correction_counts = AccuracyMetrics(), []
    for seed in track(range(first_seed, first_seed + set_count), "Reading", transient=True):
        rendered_set = make_russian_tile_set(seed)
        enrollment_scene = render_enrollment_scene(rendered_set, seed)
        try:
            enrolled_set, correction_count = enroll_tile_set(enrollment_scene, models)
        except InvalidInputError as error:
            click.echo(f"set {seed}: {error}")
            continue
        correction_counts.append(correction_count)
        for hand_index in range(hand_count):
            rng = SceneRandom(f"russian hand {seed} {hand_index}")
            grid = generate_russian_grid(rng, rng.choice(FINAL_TILE_COUNTS))
            dictionary = Dictionary("generated words", collect_words(grid), RUSSIAN)
            if hand_index % 2:
                grid = substitute_confusable_letter(rng, grid, RUSSIAN_CONFUSABLE_PAIRS)
            photo = Photo.from_array(render_grid_scene(rng, rendered_set, grid).image)
            reading = read_photo(photo, RUSSIAN, enrolled_set.classifier, models)
            if mismatch := metrics.record_reading([grid], reading, dictionary):
                click.echo(f"set {seed}, hand {hand_index}: {mismatch}")
    if not correction_counts:
        raise click.ClickException(f"Enrollment failed for all {set_count} tile sets.")
    click.echo(
        f"{len(correction_counts)}/{set_count} sets enrolled, "
        f"with a mean of {np.mean(correction_counts):.1f} corrected proposals"
    )
    click.echo(metrics)
    has_passed = (
        len(correction_counts) == set_count
        and metrics.wrong_verdict_count == 0
        and metrics.letter_accuracy >= MIN_LETTER_ACCURACY
    )
    raise SystemExit(not has_passed)


if __name__ == "__main__":
    main()
