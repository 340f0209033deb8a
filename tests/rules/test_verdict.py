import json
from dataclasses import replace

import pytest

from companion.errors import InvalidInputError
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.reading import Doubt, DoubtKind, Reading
from companion.rules.verdict import compute_verdict
from tests.readings import make_outline, make_photo_reading, make_typed_reading

VALID_ROWS = "CAT ..O ..E"
INVALID_ROWS = "CAT ..I ..Z"


def make_letter_doubt(cell):
    return Doubt(DoubtKind.LETTER, "Is this an O or a Q?", cell, ("O", "Q"))


@pytest.mark.parametrize(
    ("reading", "expected_outcome", "expected_summary"),
    [
        (make_typed_reading("CAT"), "valid", "CAT is in the dictionary."),
        (make_photo_reading(VALID_ROWS), "valid", "Both words are in the dictionary."),
        (make_photo_reading(INVALID_ROWS), "invalid", "TIZ is not in the dictionary."),
        (make_typed_reading("CXT ..I ..Z"), "invalid", "CXT and TIZ are not in the dictionary."),
        (
            make_typed_reading("CATS.DOG"),
            "invalid",
            "The grid is in pieces: DOG is not joined to it.",
        ),
        (make_typed_reading("CAT.S"), "invalid", "The grid is in pieces: one S lies apart."),
        (
            make_photo_reading(VALID_ROWS, loose="QZ"),
            "unsure",
            "Does the caller own any of the 2 loose tiles?",
        ),
        (make_photo_reading(INVALID_ROWS, loose="Q"), "invalid", "TIZ is not in the dictionary."),
        (
            make_photo_reading(VALID_ROWS, "GO"),
            "unsure",
            "2 grids are in view: which is the caller's?",
        ),
        (
            make_photo_reading(VALID_ROWS, doubts=[make_letter_doubt((1, 2))]),
            "unsure",
            "Is this an O or a Q?",
        ),
        (Reading(), "no_grid", "No grid of letter tiles is in view."),
        (make_typed_reading("A.I"), "no_grid", "No grid of letter tiles is in view."),
    ],
)
def test_outcome_and_summary(reading, expected_outcome, expected_summary):
    verdict = compute_verdict(reading, load_bundled_dictionary())
    assert (verdict.outcome, verdict.summary) == (expected_outcome, expected_summary)


@pytest.mark.parametrize(
    ("cell", "expected_outcome"),
    [
        ((1, 2), "unsure"),
        ((-1, 2), "unsure"),
        ((3, 2), "unsure"),
        (None, "unsure"),
        ((0, 0), "invalid"),
        ((1, 3), "invalid"),
        ((4, 2), "invalid"),
    ],
)
def test_invalid_word_is_uncertain_if_a_doubt_is_in_it_or_at_either_end(cell, expected_outcome):
    reading = make_photo_reading(INVALID_ROWS, doubts=[make_letter_doubt(cell)])
    assert compute_verdict(reading, load_bundled_dictionary()).outcome == expected_outcome


@pytest.mark.parametrize(("other_rows", "expected_outcome"), [("DOG", "unsure"), ("GO", "invalid")])
def test_outcome_is_unsure_if_another_grid_is_at_least_half_the_size(other_rows, expected_outcome):
    reading = make_photo_reading("CATS ..I. ..Z.", other_rows)
    assert compute_verdict(reading, load_bundled_dictionary()).outcome == expected_outcome


@pytest.mark.parametrize(("other_rows", "expected"), [("DOGS", "invalid"), ("DOGGY", "unsure")])
def test_another_grid_of_five_tiles_may_be_the_callers(other_rows, expected):
    reading = make_photo_reading("PLANTATIONS ....I...... ....Z......", other_rows)
    assert compute_verdict(reading, load_bundled_dictionary()).outcome == expected


@pytest.mark.parametrize(
    ("rows", "held_count", "expected"),
    [
        ("HERO", 4, "valid"),
        ("HERO", 5, "unsure"),
        ("HERO", 11, "valid"),
        ("ERO", 3, "invalid"),
        ("ERO", 4, "unsure"),
    ],
)
def test_photo_with_few_tiles_missing_from_count_is_unsure(rows, held_count, expected):
    reading, dictionary = make_photo_reading(rows), load_bundled_dictionary()
    assert compute_verdict(reading, dictionary, held_count=held_count).outcome == expected


@pytest.mark.parametrize(
    ("rows", "cell", "expected_outcome", "expected_cells"),
    [
        ("HERO", (0, -1), "valid", []),
        ("ERO", (0, -1), "unsure", [(0, -1)]),
        ("ERO", (1, 1), "invalid", []),
    ],
)
def test_weak_doubt_is_asked_only_about_rejected_word(rows, cell, expected_outcome, expected_cells):
    [grid] = make_photo_reading(rows).grids
    reading = Reading((replace(grid, weak_doubts=(make_letter_doubt(cell),)),))
    verdict = compute_verdict(reading, load_bundled_dictionary())
    assert verdict.outcome == expected_outcome
    assert [doubt.cell for _, doubt in verdict.doubts] == expected_cells


def test_caller_index_selects_the_judged_grid():
    reading = make_photo_reading(INVALID_ROWS, "DOG")
    assert compute_verdict(reading, load_bundled_dictionary(), caller=0).outcome == "invalid"
    verdict_json = compute_verdict(reading, load_bundled_dictionary(), caller=1).to_json()
    assert (verdict_json["verdict"], verdict_json["grid"]) == ("valid", ["DOG"])
    assert verdict_json["other_grids"] == [INVALID_ROWS.split()]


@pytest.mark.parametrize("caller", [-1, 1])
def test_caller_index_out_of_range_is_rejected(caller):
    with pytest.raises(InvalidInputError, match="no such grid"):
        compute_verdict(make_photo_reading(VALID_ROWS), load_bundled_dictionary(), caller=caller)


def test_words_are_unchecked_without_a_dictionary():
    verdict_json = compute_verdict(make_typed_reading(INVALID_ROWS), None).to_json()
    assert verdict_json["verdict"] == "unsure"
    assert [word["valid"] for word in verdict_json["words"]] == [None, None]


def test_json_lists_every_fault_with_its_cells():
    reading = make_typed_reading("CXT ..I ..Z ... GO.")
    faults = compute_verdict(reading, load_bundled_dictionary()).to_json()["faults"]
    assert [(fault["kind"], fault["grid"], fault["cells"]) for fault in faults] == [
        ("bad_word", 0, [[0, 0], [0, 1], [0, 2]]),
        ("bad_word", 0, [[0, 2], [1, 2], [2, 2]]),
        ("in_pieces", 1, [[0, 0], [0, 1]]),
    ]


def test_json_lists_each_occurrence_of_a_word():
    reading = make_typed_reading("CAT A.. T..")
    words = compute_verdict(reading, load_bundled_dictionary()).to_json()["words"]
    assert [(word["word"], word["direction"]) for word in words] == [
        ("CAT", "across"),
        ("CAT", "down"),
    ]


def test_json_contains_every_field_of_a_doubt():
    doubt = Doubt(
        DoubtKind.MISSED_TILE, "Is there a tile here?", (0, 3), ("", "S"), make_outline(0, 3)
    )
    reading = make_photo_reading(VALID_ROWS, doubts=[doubt])
    verdict_json = compute_verdict(reading, load_bundled_dictionary()).to_json()
    assert json.loads(json.dumps(verdict_json)) == verdict_json
    assert [word["in_doubt"] for word in verdict_json["words"]] == [True, False]
    assert verdict_json["doubts"] == [
        {
            "kind": "missed_tile",
            "sentence": "Is there a tile here?",
            "grid": 0,
            "cell": [0, 3],
            "choices": ["", "S"],
            "outline": [[0.4, 0.1], [0.5, 0.1], [0.5, 0.2], [0.4, 0.2]],
        }
    ]


def test_whole_grid_doubt_marks_every_tile_unchecked():
    reading = make_photo_reading(VALID_ROWS, doubts=[make_letter_doubt(None)])
    verdict = compute_verdict(reading, load_bundled_dictionary())
    assert verdict.get_marks(0) == dict.fromkeys(reading.grids[0].grid.letters, "unchecked")
