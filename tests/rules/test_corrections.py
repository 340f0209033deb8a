import pytest

from companion.errors import InvalidInputError
from companion.rules.corrections import Correction, CorrectionType, apply_correction
from companion.rules.dictionary import load_bundled_dictionary
from companion.rules.edition import ENGLISH
from companion.rules.reading import NO_TILE, Doubt, DoubtKind, Reading
from companion.rules.submission import SubmittedReading
from companion.rules.verdict import Outcome, compute_verdict
from tests.readings import make_outline, make_photo_reading, make_typed_reading


def apply_corrections(submission, *corrections):
    for correction in corrections:
        submission = apply_correction(submission, correction, ENGLISH)
    return submission


def make_tile_correction(row, column, letter):
    return Correction(CorrectionType.SET_TILE, cell=(row, column), letter=letter)


def format_grids(submission):
    return [" ".join(grid_reading.grid.to_rows()) for grid_reading in submission.reading.grids]


def compute_outcome(submission):
    dictionary = load_bundled_dictionary()
    return compute_verdict(submission.reading, dictionary, caller=submission.caller).outcome


def test_setting_a_tile_dismisses_only_the_doubt_on_its_cell():
    doubts = [Doubt(DoubtKind.LETTER, "?", cell, ("A", "O")) for cell in [(0, 1), (0, 2)]]
    submission = SubmittedReading(make_photo_reading("CAT", doubts=doubts))
    corrected = apply_corrections(submission, make_tile_correction(0, 1, "o"))
    assert format_grids(corrected) == ["COT"]
    assert corrected.reading.grids[0].doubts == (doubts[1],)


def test_prepending_a_tile_shifts_outlines_and_doubts():
    doubt = Doubt(DoubtKind.LETTER, "?", (0, 0))
    submission = SubmittedReading(make_photo_reading("CAT", doubts=[doubt]))
    (grid_reading,) = apply_corrections(submission, make_tile_correction(0, -1, "S")).reading.grids
    assert (grid_reading.grid.to_rows(), grid_reading.doubts[0].cell) == (["SCAT"], (0, 1))
    assert grid_reading.outlines[0, 0] == tuple(map(pytest.approx, make_outline(0, -1)))
    assert grid_reading.outlines[0, 1] == make_outline(0, 0)


def test_removing_a_tile_splits_the_grid_and_clears_the_caller():
    submission = SubmittedReading(make_photo_reading("BANANAS"), caller=0)
    corrected = apply_corrections(submission, make_tile_correction(0, 2, NO_TILE))
    assert (format_grids(corrected), corrected.caller) == (["ANAS", "BA"], None)


@pytest.mark.parametrize(("removed_cell", "added_cell"), [((0, 2), (0, -1)), ((0, 5), (0, 5))])
def test_adding_a_tile_merges_adjacent_grids_and_loose_tiles(removed_cell, added_cell):
    reading = make_photo_reading("BANANAS")
    corrected = apply_corrections(
        SubmittedReading(reading),
        make_tile_correction(*removed_cell, NO_TILE),
        make_tile_correction(*added_cell, reading.grids[0].grid.letters[removed_cell]),
    )
    assert (format_grids(corrected), corrected.reading.loose) == (["BANANAS"], ())


def test_caller_index_follows_its_grid_when_grids_are_reordered():
    corrected = apply_corrections(
        SubmittedReading(make_photo_reading("CATS", "DOGS")),
        Correction(CorrectionType.CHOOSE_GRID),
        make_tile_correction(0, 3, NO_TILE),
    )
    assert (format_grids(corrected), corrected.caller) == (["DOGS", "CAT"], 1)


@pytest.mark.parametrize(
    ("correction", "expected_caller"),
    [
        (Correction(CorrectionType.SET_TILE, 0, (0, 0), "Z"), 2),
        (Correction(CorrectionType.SET_TILE, 0, (0, 6), NO_TILE), 3),
        (Correction(CorrectionType.REMOVE_GRID, 1), 1),
    ],
)
def test_editing_another_grid_keeps_the_caller(correction, expected_caller):
    reading = make_photo_reading("QXZQXZQXZQXZQ", "DOGS", "AT")
    corrected = apply_corrections(SubmittedReading(reading, caller=2), correction)
    assert (corrected.caller, compute_outcome(corrected)) == (expected_caller, Outcome.VALID)


@pytest.mark.parametrize("word", ["BANANAS", "BANANAZ"])
def test_merged_loose_tile_is_in_doubt_until_its_letter_is_set(word):
    doubt = Doubt(DoubtKind.LETTER, "?", (0, 6), ("S", "Z"))
    corrected = apply_corrections(
        SubmittedReading(make_photo_reading(word, doubts=[doubt])),
        make_tile_correction(0, 5, NO_TILE),
        make_tile_correction(0, 5, "A"),
    )
    assert compute_outcome(corrected) is Outcome.UNSURE
    assert compute_outcome(apply_corrections(corrected, make_tile_correction(0, 6, "S"))) is (
        Outcome.VALID
    )


@pytest.mark.parametrize("kind", [DoubtKind.COVERED, DoubtKind.CUT_OFF])
@pytest.mark.parametrize(
    ("letters", "expected_outcome"),
    [
        (["N"], Outcome.UNSURE),
        (["N", "A"], Outcome.VALID),
        (["N", NO_TILE], Outcome.INVALID),
        ([NO_TILE], Outcome.INVALID),
    ],
)
def test_word_is_not_rejected_while_it_may_continue_out_of_view(kind, letters, expected_outcome):
    reading = make_photo_reading("BANA", doubts=[Doubt(kind, "?", (0, 4), (NO_TILE,))])
    corrections = (make_tile_correction(0, *item) for item in enumerate(letters, 4))
    corrected = apply_corrections(SubmittedReading(reading), *corrections)
    assert compute_outcome(corrected) is expected_outcome


def test_rotation_keeps_each_letter_on_its_outline():
    submission = SubmittedReading(make_photo_reading("T A C"))
    corrected = apply_corrections(submission, Correction(CorrectionType.ROTATE_GRID))
    (grid_reading,) = corrected.reading.grids
    top_left, top_right, bottom_right, bottom_left = make_outline(2, 0)
    assert grid_reading.grid.to_rows() == ["CAT"]
    assert grid_reading.outlines[0, 0] == (bottom_left, top_left, top_right, bottom_right)


def test_doubts_grids_and_loose_tiles_can_be_removed():
    reading = make_photo_reading("CATS", "DOG", doubts=[Doubt(DoubtKind.WAY_UP, "?")], loose="X")
    corrected = apply_corrections(
        SubmittedReading(reading),
        Correction(CorrectionType.DISMISS_DOUBT, doubt_index=0),
        Correction(CorrectionType.REMOVE_GRID, grid_index=1),
        Correction(CorrectionType.REMOVE_LOOSE_TILES),
    )
    assert corrected.reading == make_photo_reading("CATS")


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        (make_tile_correction(0, 0, "Ä"), "not a tile of the english edition"),
        (make_tile_correction(0, 0, "AB"), "not a tile"),
        (make_tile_correction(0, 0, None), "letter must be text"),
        (make_tile_correction(0, 201, "A"), "A row or column .* from -1 to 200; got 201"),
        (make_tile_correction(-2, 0, "A"), "A row or column .* from -1 to 200; got -2"),
        (Correction(CorrectionType.SET_TILE, letter="A"), "a row and a column"),
        (Correction(CorrectionType.CHOOSE_GRID, grid_index=1), "grid must be .* 0 to 0; got 1"),
        (Correction(CorrectionType.CHOOSE_GRID, grid_index=-1), "grid must be .* 0 to 0; got -1"),
        (Correction(CorrectionType.DISMISS_DOUBT, doubt_index=0), "doubt must be .*; got 0"),
    ],
)
def test_invalid_correction_is_rejected(correction, message):
    with pytest.raises(InvalidInputError, match=message):
        apply_corrections(SubmittedReading(make_typed_reading("CAT")), correction)


def test_correction_is_rejected_if_the_reading_has_no_grid():
    with pytest.raises(InvalidInputError, match="no grid"):
        apply_corrections(SubmittedReading(Reading()), make_tile_correction(0, 0, "A"))
