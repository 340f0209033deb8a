"""Classifies what each box shows, from its pixels alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from companion.vision.arrays import BoolArray, FloatArray, ImageArray, IndexArray
from companion.vision.geometry import make_rotation
from companion.vision.models import (
    BACKGROUND_CLASS,
    CLASSIFIER_LETTERS,
    CROP_PX,
    CROP_SPAN,
    FACE_DOWN_CLASS,
    FOREIGN_LETTER,
    HOMOGLYPHS,
    UNCLEAR_CLASS,
    Network,
)
from companion.vision.tiles import TileBoxes

type LetterClassifier = Callable[[ImageArray, TileBoxes], FloatArray]
"""An alternative to the built-in classifier, given a grayscale image and its face-up tiles.

It returns (N, alphabet length, 4): the probability of each letter at each quarter turn clockwise.
The remainder of a tile's probability is that of no letter of the alphabet.
"""

_BATCH_SIZE = 128
_CONFIDENT_PROBABILITY, _CONFIDENT_BACKGROUND_PROBABILITY = 0.995, 0.9
"""Above these, test-time augmentation is skipped."""
_AUGMENTATIONS = ((0.93, 0.04), (1.07, -0.04), (1, 0))
"""(scale, angle). Each also adds one more quarter turn."""
_FOREIGN_LETTER_PRIOR = 0.03
"""Ä is as frequent as Q in training, but in an English set a speck above an A is more likely."""


@dataclass(frozen=True)
class ClassProbabilities:
    """Probabilities that sum to 1 for each of N boxes."""

    letters: FloatArray
    """(N, alphabet length, 4), as a LetterClassifier returns them."""
    unclear: FloatArray
    face_down: FloatArray
    background: FloatArray

    def __getitem__(self, selection: IndexArray | BoolArray | slice) -> ClassProbabilities:
        return ClassProbabilities(*(values[selection] for values in vars(self).values()))

    def __add__(self, other: ClassProbabilities) -> ClassProbabilities:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return ClassProbabilities(*map(np.concatenate, pairs))

    @property
    def any_letter(self) -> FloatArray:
        total: FloatArray = self.letters.sum((1, 2))
        return total

    @property
    def best_letter(self) -> FloatArray:
        """The probability of each box's most likely letter."""
        best: FloatArray = self.letters.sum(2).max(1)
        return best

    @property
    def rotations(self) -> FloatArray:
        """(N, 4): the probability of each quarter turn, which is uniform where no letter shows."""
        rotations: FloatArray = self.letters.sum(1) + (1 - self.any_letter[:, None]) / 4
        return rotations


def classify_tiles(image: ImageArray, tiles: TileBoxes, classifier: Network) -> FloatArray:
    """Return the (N, class count) softmax output of `classifier` for `tiles` in an RGB `image`."""
    return _classify_crops(tiles.crop(image, CROP_PX, CROP_SPAN), classifier)


def classify_with_augmentation(
    image: ImageArray, tiles: TileBoxes, classifier: Network
) -> FloatArray:
    """Like `classify_tiles`, but average each unconfident output over augmented crops."""
    softmax = classify_tiles(image, tiles, classifier)
    best = np.maximum(sum_rotations(softmax).max(1), softmax[:, FACE_DOWN_CLASS:].max(1))
    is_unconfident = best < _CONFIDENT_PROBABILITY
    is_unconfident &= softmax[:, BACKGROUND_CLASS] < _CONFIDENT_BACKGROUND_PROBABILITY
    if is_unconfident.any():
        augmented = _classify_augmented(image, tiles[is_unconfident], classifier)
        softmax[is_unconfident] = _compute_geometric_mean(softmax[is_unconfident], *augmented)
    return softmax


def sum_rotations(softmax: FloatArray) -> FloatArray:
    """Return (N, len(CLASSIFIER_LETTERS)): the probability of each letter at any rotation."""
    letters: FloatArray = _get_letter_classes(softmax).sum(2)
    return letters


def restrict_to_alphabet(softmax: FloatArray, alphabet: str) -> ClassProbabilities:
    """Down-weight the letters that `alphabet` lacks, and count them as unclear."""
    classes = _get_letter_classes(softmax)
    selector = np.array([[letter == known for known in CLASSIFIER_LETTERS] for letter in alphabet])
    total, foreign = classes.sum((1, 2)), classes[:, ~selector.any(0)].sum((1, 2))
    rescale = total / (total - foreign * (1 - _FOREIGN_LETTER_PRIOR) + 1e-30)
    return ClassProbabilities(
        letters=selector @ classes * rescale[:, None, None],
        unclear=softmax[:, UNCLEAR_CLASS] + foreign * _FOREIGN_LETTER_PRIOR * rescale,
        face_down=softmax[:, FACE_DOWN_CLASS],
        background=softmax[:, BACKGROUND_CLASS],
    )


def reclassify_letters(
    probabilities: ClassProbabilities,
    gray: ImageArray,
    tiles: TileBoxes,
    letter_classifier: LetterClassifier,
) -> ClassProbabilities:
    """Redistribute each tile's face-up probability by `letter_classifier`."""
    face_up = probabilities.any_letter + probabilities.unclear
    letters = letter_classifier(gray, tiles) * face_up[:, None, None]
    return replace(probabilities, letters=letters, unclear=(face_up - letters.sum((1, 2))).clip(0))


def find_unsupported_letters(alphabet: str) -> list[str]:
    """Return the letters of `alphabet` for which the built-in classifier has no class."""
    return [letter for letter in alphabet if letter not in CLASSIFIER_LETTERS]


def compute_rotation_likelihoods(softmax: FloatArray, alphabet: str) -> FloatArray:
    """Return (N, 4): the probability that each box is consistent with `alphabet` at each turn."""
    shapes = {
        letter if letter in CLASSIFIER_LETTERS else FOREIGN_LETTER
        for letter in alphabet.translate(HOMOGLYPHS)
    }
    letters = _get_letter_classes(softmax)[:, [letter in shapes for letter in CLASSIFIER_LETTERS]]
    likelihoods: FloatArray = letters.sum(1) + softmax[:, FACE_DOWN_CLASS:].sum(1)[:, None] / 4
    return likelihoods


def _get_letter_classes(softmax: FloatArray) -> FloatArray:
    return softmax[:, :FACE_DOWN_CLASS].reshape(-1, len(CLASSIFIER_LETTERS), 4)


def _classify_crops(crops: ImageArray, classifier: Network) -> FloatArray:
    logits = [np.zeros((0, BACKGROUND_CLASS + 1))]
    for start in range(0, len(crops), _BATCH_SIZE):
        batch = crops[start : start + _BATCH_SIZE].transpose(0, 3, 1, 2)
        logits.append(classifier(batch.astype(np.float32, order="C")))
    odds = np.exp(np.concatenate(logits))
    softmax: FloatArray = odds / odds.sum(1, keepdims=True)
    return softmax


def _classify_augmented(image: ImageArray, tiles: TileBoxes, classifier: Network) -> FloatArray:
    """Return (augmentation count, N, class count), with each augmentation's rotation undone."""
    crops = []
    for turns, (scale, angle) in enumerate(_AUGMENTATIONS, 1):
        axes = tiles.axes @ make_rotation(turns * np.pi / 2 + angle) * scale
        crops.append(replace(tiles, axes=axes).crop(image, CROP_PX, CROP_SPAN))
    outputs = _classify_crops(np.concatenate(crops), classifier).reshape(len(crops), len(tiles), -1)
    for turns, softmax in enumerate(outputs, 1):
        unrotated = np.roll(_get_letter_classes(softmax), turns, 2)
        softmax[:, :FACE_DOWN_CLASS] = unrotated.reshape(-1, FACE_DOWN_CLASS)
    return outputs


def _compute_geometric_mean(*outputs: FloatArray) -> FloatArray:
    mean: FloatArray = np.exp(np.log(np.array(outputs) + 1e-12).mean(0))
    mean /= mean.sum(1, keepdims=True)
    return mean
