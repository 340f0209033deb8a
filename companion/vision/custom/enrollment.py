"""Enrollment: proposes a letter and an upright crop for each tile in a photo of a new tile set."""

from dataclasses import dataclass

import numpy as np

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.vision.arrays import FloatArray, ImageArray, IndexArray
from companion.vision.classification import LetterClassifier
from companion.vision.custom.glyphs import crop_tiles
from companion.vision.custom.tile_set import TileExample, validate_example_count
from companion.vision.geometry import make_rotation
from companion.vision.models import CLASSIFIER_LETTERS
from companion.vision.scene import SceneAnalysis
from companion.vision.tiles import TileBoxes
lazy from companion.vision.custom.tesseract import TesseractClassifier
lazy from companion.vision.custom.tesseract_program import get_default_language

_CONFIDENCE_THRESHOLD = 0.9
"""A proposal whose letter has a higher probability than this is confident."""
_PROBABILITY_FLOOR = 1e-6
"""Added to each class, so that an unclassified tile has a uniform distribution."""
_MIN_ROW_GAP = 0.4
"""A vertical gap between tile centers of more than this many tile widths starts a new row."""

_LAYOUT_BEARINGS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
"""Hypotheses for the direction in which most tiles face, clockwise from the top of the photo."""
_SCATTERED_FRACTIONS = np.array([0.03, 0.3, 1])
"""Hypotheses for the fraction of tiles that face in a random direction instead."""
_BEARING_CONCENTRATION = 6
"""The von Mises concentration of the other tiles about the layout's bearing."""
_ROTATION_LIKELIHOOD_FLOOR = 0.01
"""Limits the evidence of any one tile against a hypothesis."""
_UPRIGHT_LAYOUT_BIAS = 0.1
"""The log prior that breaks ties in favor of aligned tiles that face the camera."""


@dataclass(frozen=True)
class Proposal:
    example: TileExample
    is_confident: bool
    box: TileBoxes
    """The single tile in photo coordinates, with its axes rotated to match `example`."""


@dataclass(frozen=True)
class Enrollment:
    proposals: list[Proposal]
    """In row-major order of the tiles in the photo."""
    note: str = ""
    """A message for the player, if no classifier could read the tiles."""


def propose_examples(
    analysis: SceneAnalysis | None,
    edition: Edition,
    letter_classifier: LetterClassifier | None = None,
) -> Enrollment:
    """Propose an example for each face-up tile in `analysis`, covering the letters of `edition`.

    Without `letter_classifier`, use the probabilities in `analysis`, or Tesseract if the
    built-in classifier lacks some of the letters.
    """
    if analysis is None or not len(analysis.tiles):
        raise InvalidInputError(
            "No letter tiles are in view. Lay out one tile of each letter, face up."
        )
    _validate_tile_count(len(analysis.tiles), edition)
    gray, to_photo = analysis.view.gray, analysis.view.image.to_photo
    photo_tiles = analysis.tiles.transform(to_photo)
    order = _sort_row_major(photo_tiles)
    tiles, probabilities, note = analysis.tiles[order], analysis.probabilities.letters[order], ""
    if letter_classifier:
        probabilities = letter_classifier(gray, tiles)
    elif not set(edition.alphabet) <= set(CLASSIFIER_LETTERS):
        probabilities, note = _classify_with_tesseract(gray, tiles, edition)

    rotation_priors = _estimate_rotation_priors(photo_tiles[order], probabilities)
    probabilities = (probabilities + _PROBABILITY_FLOOR) * rotation_priors[:, None]
    probabilities /= probabilities.sum((1, 2), keepdims=True)
    letter_indices = _assign_letters(probabilities.sum(2))
    assigned_probabilities = probabilities[np.arange(len(tiles)), letter_indices]
    is_confident = assigned_probabilities.sum(1) > _CONFIDENCE_THRESHOLD
    rotations = make_rotation(assigned_probabilities.argmax(1) * np.pi / 2)
    upright_tiles = TileBoxes(tiles.centers, tiles.axes @ rotations, tiles.scores)
    boxes = upright_tiles.transform(to_photo)
    proposals = [
        Proposal(
            TileExample(edition.alphabet[letter_indices[index]], crop),
            bool(is_confident[index]),
            boxes[np.array([index])],
        )
        for index, crop in enumerate(crop_tiles(gray, upright_tiles))
    ]
    return Enrollment(proposals, note)


def _validate_tile_count(tile_count: int, edition: Edition) -> None:
    validate_example_count(tile_count)
    if tile_count < len(edition.alphabet):
        raise InvalidInputError(
            f"Only {tile_count} tiles were found, and the {edition.name} edition has "
            f"{len(edition.alphabet)} letters. Lay out one of each, and take it from above."
        )


def _classify_with_tesseract(
    gray: ImageArray, tiles: TileBoxes, edition: Edition
) -> tuple[FloatArray, str]:
    """Return the probabilities for `tiles`, or zeros and a note if Tesseract is unavailable."""
    try:
        classifier = TesseractClassifier(get_default_language(edition), edition.alphabet)
        return classifier(gray, tiles), ""
    except InvalidInputError as error:
        note = f"Nothing could read these tiles, so they are named in alphabet order. {error}"
        return np.zeros((len(tiles), len(edition.alphabet), 4)), note


def _sort_row_major(tiles: TileBoxes) -> IndexArray:
    """Return the indices that order `tiles` by row, and from left to right in each row."""
    x, y = tiles.centers.T
    y_order = np.argsort(y)
    starts_row = np.diff(y[y_order], prepend=0) > _MIN_ROW_GAP * np.median(tiles.sizes)
    order: IndexArray = y_order[np.lexsort((x[y_order], starts_row.cumsum()))]
    return order


def _estimate_rotation_priors(tiles: TileBoxes, probabilities: FloatArray) -> FloatArray:
    """Return the (N, 4) prior of each rotation of `tiles`, which are in photo coordinates.

    The prior comes from the layout bearing and scattered fraction that best explain the
    (N, letters, 4) `probabilities`.
    """
    up_vectors = tiles.axes @ (make_rotation(np.arange(4) * np.pi / 2) @ [0, -1]).T
    bearings = np.arctan2(up_vectors[:, 0], -up_vectors[:, 1])
    deviations = bearings - _LAYOUT_BEARINGS[:, None, None]
    aligned_priors = np.exp(_BEARING_CONCENTRATION * np.cos(deviations))
    aligned_priors /= aligned_priors.sum(2, keepdims=True)
    scattered_fractions = _SCATTERED_FRACTIONS[:, None, None, None]
    # The axes are scattered fraction, layout bearing, tile and rotation.
    priors = (1 - scattered_fractions) * aligned_priors + scattered_fractions / 4
    likelihoods = probabilities.sum(1) + _ROTATION_LIKELIHOOD_FLOOR
    scores = np.log((priors * likelihoods).sum(3)).sum(2)
    scores += _UPRIGHT_LAYOUT_BIAS * (np.cos(_LAYOUT_BEARINGS) - _SCATTERED_FRACTIONS[:, None])
    best_priors: FloatArray = priors.reshape(-1, len(tiles), 4)[scores.argmax()]
    return best_priors


def _assign_letters(probabilities: FloatArray) -> IndexArray:
    """Match letters to tiles greedily by the (N, letters) `probabilities`, using each once.

    Each remaining tile gets its most probable letter.
    """
    letter_indices: IndexArray = probabilities.argmax(1)
    # Rounding makes unclassified tiles tie, so that they take the letters in alphabet order.
    scores = np.log(probabilities).round(3)
    for _ in range(min(probabilities.shape)):
        tile_index, letter_index = np.unravel_index(scores.argmax(), scores.shape)
        letter_indices[tile_index] = letter_index
        scores[tile_index] = scores[:, letter_index] = -np.inf
    return letter_indices
