from types import SimpleNamespace

import numpy as np
import pytest

from companion.errors import InvalidInputError
from companion.rules.edition import parse_edition
from companion.vision.custom.enrollment import propose_examples
from companion.vision.tiles import TileBoxes

EDITION = parse_edition("A2 B2 C2", "small")
TILE_PX = 32
ROW_CENTERS = [(50, 50), (100, 50), (150, 50)]


def make_probabilities(letters, turns=0):
    probabilities = np.zeros((len(letters), len(EDITION.alphabet), 4))
    probabilities[range(len(letters)), list(map(EDITION.alphabet.index, letters)), turns] = 1
    return probabilities


def make_analysis(centers, probabilities):
    """Return a stub SceneAnalysis of upright tiles at `centers`."""
    axes = np.tile(np.eye(2) * TILE_PX, (len(centers), 1, 1))
    image = SimpleNamespace(to_photo=np.eye(3))
    return SimpleNamespace(
        view=SimpleNamespace(gray=np.zeros((200, 200), np.uint8), image=image),
        tiles=TileBoxes(np.array(centers, float), axes, np.ones(len(centers))),
        probabilities=SimpleNamespace(letters=probabilities),
    )


def summarize_proposals(enrollment):
    return [(proposal.example.letter, proposal.is_confident) for proposal in enrollment.proposals]


def test_proposals_are_in_row_major_order():
    analysis = make_analysis([(50, 120), (100, 47), (50, 53)], make_probabilities("ABC"))
    enrollment = propose_examples(analysis, EDITION)
    assert summarize_proposals(enrollment) == [("C", True), ("B", True), ("A", True)]
    assert enrollment.note == ""


def test_less_probable_duplicate_gets_the_unassigned_letter():
    probabilities = make_probabilities("AAC")
    probabilities[0, :2, 0] = 0.7, 0.3
    enrollment = propose_examples(make_analysis(ROW_CENTERS, probabilities), EDITION)
    assert summarize_proposals(enrollment) == [("B", False), ("A", True), ("C", True)]


def test_unclassified_tiles_get_letters_in_alphabet_order():
    enrollment = propose_examples(make_analysis(ROW_CENTERS, np.zeros((3, 3, 4))), EDITION)
    assert summarize_proposals(enrollment) == [("A", False), ("B", False), ("C", False)]


def test_letter_classifier_overrides_probabilities_in_analysis():
    analysis = make_analysis(ROW_CENTERS, make_probabilities("ABC"))
    enrollment = propose_examples(analysis, EDITION, lambda *_: make_probabilities("CAB"))
    assert summarize_proposals(enrollment) == [("C", True), ("A", True), ("B", True)]


def test_tile_with_ambiguous_rotation_follows_the_other_tiles():
    probabilities = make_probabilities("ABC", turns=2)
    probabilities[2, 2] = 0.6, 0, 0.4, 0
    enrollment = propose_examples(make_analysis(ROW_CENTERS, probabilities), EDITION)
    axes = np.concatenate([proposal.box.axes for proposal in enrollment.proposals])
    assert axes == pytest.approx(np.tile(-np.eye(2) * TILE_PX, (3, 1, 1)), abs=1e-6)


@pytest.mark.parametrize(
    ("analysis", "expected_message"),
    [
        (None, "No letter tiles are in view"),
        (make_analysis(ROW_CENTERS[:2], make_probabilities("AB")), "Only 2 tiles were found"),
    ],
)
def test_too_few_tiles_are_rejected(analysis, expected_message):
    with pytest.raises(InvalidInputError, match=expected_message):
        propose_examples(analysis, EDITION)
