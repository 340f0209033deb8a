"""Corrections: the edits that players make to a submitted reading."""

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.errors import ConflictError, InvalidInputError
from companion.rules.edition import Edition
from companion.rules.grid import Cell, Grid, get_neighbors
from companion.rules.grid_editing import rotate_clockwise, set_cell, split_components
from companion.rules.reading import NO_TILE, Doubt, DoubtKind, GridReading, LooseTile, Reading
from companion.rules.submission import SubmittedReading
from companion.rules.typed_grid import MAX_GRID_SIDE
from companion.rules.wild_tiles import WILD_SUFFIX, decode_wild_tiles, encode_wild_tiles

_REMOVED_GRID_ADVICE = "Another player's does not count: show the caller's."


class CorrectionType(StrEnum):
    SET_TILE = "tile"
    DISMISS_DOUBT = "settle"
    ROTATE_GRID = "turn"
    CHOOSE_GRID = "choose"
    REMOVE_GRID = "leave_out"
    REMOVE_LOOSE_TILES = "leave_out_loose"


@dataclass(frozen=True)
class Correction:
    type: CorrectionType
    grid_index: int = 0
    cell: Cell | None = None
    """Required for SET_TILE. A row or column of -1 extends the grid upward or to the left."""
    letter: str | None = None
    """Required for SET_TILE. NO_TILE removes the tile."""
    doubt_index: int | None = None
    """For DISMISS_DOUBT, an index into the grid's `all_doubts`. None dismisses no doubt."""
    is_wild: bool = False
    """For SET_TILE, whether the tile is a wild tile that stands for `letter`."""


def apply_correction(
    submission: SubmittedReading,
    correction: Correction,
    edition: Edition,
    *,
    allows_wild_tiles: bool = False,
) -> SubmittedReading:
    """Return `submission` with `correction` applied.

    Raise InvalidInputError if an index or cell is out of range, or a letter is not in `edition`.
    """
    if correction.is_wild and not allows_wild_tiles:
        raise ConflictError("Wild tiles are not allowed here. A table chooses them at set-up.")
    if correction.is_wild and not correction.letter:
        raise InvalidInputError("A wild tile needs a letter: the caller names it.")
    return decode_wild_tiles(_edit_submission(encode_wild_tiles(submission), correction, edition))


def _edit_submission(
    submission: SubmittedReading, correction: Correction, edition: Edition
) -> SubmittedReading:
    reading, grid_index = submission.reading, correction.grid_index
    if correction.type is CorrectionType.REMOVE_LOOSE_TILES:
        return replace(submission, reading=replace(reading, loose=()))
    if not reading.grids:
        raise InvalidInputError("There is no grid to correct.")
    _validate_range("grid", grid_index, 0, len(reading.grids) - 1)
    grid_reading = reading.grids[grid_index]
    match correction.type:
        case CorrectionType.CHOOSE_GRID:
            if submission.caller != grid_index:
                submission = submission.clear_caller()
            return replace(submission, caller=grid_index)
        case CorrectionType.REMOVE_GRID:
            if not (remainder := _splice_grids(reading, grid_index)).grids:
                remainder = replace(remainder, advice=_REMOVED_GRID_ADVICE)
            return _replace_reading(submission, remainder)
        case CorrectionType.SET_TILE:
            cell = _validate_cell(correction.cell)
            letter = _normalize_letter(correction.letter, edition)
            suffix = WILD_SUFFIX if correction.is_wild else ""
            return _set_tile(submission, grid_index, cell, letter + suffix)
        case CorrectionType.ROTATE_GRID:
            edited_grid = rotate_clockwise(grid_reading)
        case CorrectionType.DISMISS_DOUBT:
            edited_grid = _dismiss_doubt(grid_reading, correction.doubt_index)
    return replace(submission, reading=_splice_grids(reading, grid_index, edited_grid))


def _validate_range(field_name: str, value: int, minimum: int, maximum: int) -> None:
    if not minimum <= value <= maximum:
        raise InvalidInputError(
            f"{field_name} must be a whole number from {minimum} to {maximum}; got {value}."
        )


def _validate_cell(cell: Cell | None) -> Cell:
    if cell is None:
        raise InvalidInputError("cell must be a row and a column.")
    for coordinate in cell:
        _validate_range("A row or column", coordinate, -1, MAX_GRID_SIDE)
    return cell


def _normalize_letter(letter: str | None, edition: Edition) -> str:
    if letter is None:
        raise InvalidInputError("letter must be text.")
    letter = edition.to_uppercase(letter)
    if letter != NO_TILE and letter not in edition.counts:
        raise InvalidInputError(f"That is not a tile of the {edition.name} edition.")
    return letter


def _splice_grids(reading: Reading, grid_index: int, *replacements: GridReading) -> Reading:
    """Return `reading` with grid `grid_index` replaced by zero or more `replacements`."""
    grids = (*reading.grids[:grid_index], *replacements, *reading.grids[grid_index + 1 :])
    return replace(reading, grids=grids)


def _dismiss_doubt(grid_reading: GridReading, doubt_index: int | None) -> GridReading:
    if doubt_index is None:
        return grid_reading
    doubts = grid_reading.all_doubts
    _validate_range("doubt", doubt_index, 0, len(doubts) - 1)
    return grid_reading.filter_doubts(lambda doubt: doubt is not doubts[doubt_index])


def _set_tile(
    submission: SubmittedReading, grid_index: int, cell: Cell, letter: str
) -> SubmittedReading:
    """Set `cell` to `letter`, dismiss its doubts, and recompute which tiles are connected."""
    original_grid = submission.reading.grids[grid_index]
    remainder = _splice_grids(submission.reading, grid_index)
    edited_grid, remainder = set_cell(original_grid, cell, letter, remainder)
    # A merged grid may have its own doubt about `cell`.
    edited_grid = edited_grid.filter_doubts(lambda doubt: doubt.cell != cell)
    if letter != NO_TILE:
        new_doubts = _make_continuation_doubts(original_grid, cell, edited_grid.grid)
        edited_grid = replace(edited_grid, weak_doubts=(*edited_grid.weak_doubts, *new_doubts))

    components = list(split_components(edited_grid))
    new_grids = [component for component in components if len(component.grid) > 1]
    new_loose_tiles = [
        LooseTile(component.grid.letters[0, 0], component.outlines.get((0, 0)))
        for component in components
        if len(component.grid) == 1
    ]
    grids = sorted(
        [*new_grids, *remainder.grids],
        key=lambda grid_reading: len(grid_reading.grid),
        reverse=True,
    )
    reading = replace(remainder, grids=tuple(grids), loose=(*remainder.loose, *new_loose_tiles))
    return _replace_reading(submission, reading, new_grids[0] if len(new_grids) == 1 else None)


def _make_continuation_doubts(original: GridReading, cell: Cell, edited: Grid) -> list[Doubt]:
    """If `cell` was out of view in `original`, return a doubt for each empty cell beyond it.

    The reader checks only the cells beside a grid, so those may be out of view too.
    """
    known_cells = {
        *edited.letters,
        *(*get_neighbors(tile_cell) for tile_cell in original.grid.letters),
    }
    sentence = "The word may go on out of view. Is there a tile here?"
    return [
        Doubt(doubt.kind, sentence, neighbor, (NO_TILE,))
        for doubt in original.all_doubts
        if doubt.cell == cell and doubt.kind in (DoubtKind.COVERED, DoubtKind.CUT_OFF)
        for neighbor in get_neighbors(cell)
        if neighbor not in known_cells
    ]


def _replace_reading(
    submission: SubmittedReading, reading: Reading, edited_grid: GridReading | None = None
) -> SubmittedReading:
    """Return `submission` with `reading`, and with `caller` as the new index of the same grid.

    If that grid is not in `reading`, `edited_grid` replaces it. With None, `caller` is cleared.
    """
    updated = replace(submission, reading=reading)
    if submission.caller is not None:
        for candidate in (submission.reading.grids[submission.caller], edited_grid):
            for index, grid_reading in enumerate(reading.grids):
                if grid_reading is candidate:
                    return replace(updated, caller=index)
    return updated.clear_caller()
