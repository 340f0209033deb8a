"""Duplicate suppression, so that each grid in a video is reported once."""

from companion.rules.grid import Cell, shift_cell
from companion.rules.reading import NO_TILE, DoubtKind, GridReading, Reading


def has_new_grid(reading: Reading, previous_grid: GridReading | None) -> bool:
    """Return whether the largest grid of `reading` differs from `previous_grid`.

    A difference that one of the grid's doubts explains is ignored.
    """
    if not reading.grids:
        return False
    if previous_grid is None:
        return True
    largest_grids = list_largest_grids(reading)
    return not any(_matches_at_any_offset(current, previous_grid) for current in largest_grids)


def list_largest_grids(reading: Reading) -> list[GridReading]:
    """Return every grid of `reading` that has the most tiles. Their order is arbitrary."""
    return [grid for grid in reading.grids if len(grid.grid) == len(reading.grids[0].grid)]


def _matches_at_any_offset(current: GridReading, previous: GridReading) -> bool:
    """Try every alignment, because a missed tile at the top or left edge shifts every cell."""
    first_row, first_column = next(iter(current.grid.letters))
    previous_letters = previous.grid.letters
    offsets = {(0, 0)} | {(first_row - row, first_column - col) for row, col in previous_letters}
    return any(
        _matches_letters(
            current, {shift_cell(cell, offset): letter for cell, letter in previous_letters.items()}
        )
        for offset in offsets
    )


def _matches_letters(current: GridReading, previous_letters: dict[Cell, str]) -> bool:
    """Return whether each previous letter is the current letter or one of a doubt's choices."""
    letters = current.grid.letters
    choices = {doubt.cell: doubt.choices for doubt in current.doubts}
    # In a low-quality image, any tile may have been missed.
    is_low_quality = any(doubt.kind is DoubtKind.POOR_PHOTO for doubt in current.doubts)
    cells = letters.keys() if is_low_quality else letters.keys() | previous_letters.keys()
    return all(
        previous_letters.get(cell, NO_TILE) in (letters.get(cell, NO_TILE), *choices.get(cell, ()))
        for cell in cells
    )
