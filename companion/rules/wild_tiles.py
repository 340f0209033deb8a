"""Tracks wild tiles through the edits that move, merge or split the grids of a reading.

During an edit, the letter of a wild tile has WILD_SUFFIX, so that it moves with its tile.
"""

from copy import replace

from companion.rules.grid import Cell, Grid
from companion.rules.submission import SubmittedReading

WILD_SUFFIX = "*"


def encode_wild_tiles(submission: SubmittedReading) -> SubmittedReading:
    """Return `submission` with WILD_SUFFIX after the letter in each of its `wild_cells`."""
    grids = list(submission.reading.grids)
    for grid_index, cell in submission.wild_cells:
        letters = dict(grids[grid_index].grid.letters)
        letters[cell] += WILD_SUFFIX
        grids[grid_index] = replace(grids[grid_index], grid=Grid(letters))
    reading = replace(submission.reading, grids=tuple(grids))
    return replace(submission, reading=reading, wild_cells=frozenset())


def decode_wild_tiles(submission: SubmittedReading) -> SubmittedReading:
    """Reverse `encode_wild_tiles`. A wild tile that is in no grid becomes an ordinary tile."""
    grids = []
    wild_cells: set[tuple[int, Cell]] = set()
    for grid_index, grid_reading in enumerate(submission.reading.grids):
        letters = dict(grid_reading.grid.letters)
        for cell, letter in grid_reading.grid.letters.items():
            if letter.endswith(WILD_SUFFIX):
                wild_cells.add((grid_index, cell))
                letters[cell] = letter.removesuffix(WILD_SUFFIX)
        grids.append(replace(grid_reading, grid=Grid(letters)))
    loose = tuple(
        replace(tile, letter=tile.letter.removesuffix(WILD_SUFFIX))
        for tile in submission.reading.loose
    )
    reading = replace(submission.reading, grids=tuple(grids), loose=loose)
    return replace(submission, reading=reading, wild_cells=frozenset(wild_cells))
