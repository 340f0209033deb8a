"""Factories that build readings from a grid's text form, with a space between rows."""

from dataclasses import replace

from companion.rules.edition import ENGLISH
from companion.rules.grid import Grid
from companion.rules.reading import GridReading, LooseTile, Reading
from companion.rules.typed_grid import parse_typed_grid

TILE_SIZE = 0.1
"""The side length of a tile, as a fraction of the photo."""
SMALL_TILE_SIZE = 0.03


def make_typed_reading(rows, edition=ENGLISH):
    return parse_typed_grid(rows.replace(" ", "\n"), edition)


def make_outline(row, column):
    """Return the outline of the cell at `row` and `column`, in a photo with a one-tile margin."""
    left, top = (column + 1) * TILE_SIZE, (row + 1) * TILE_SIZE
    right, bottom = left + TILE_SIZE, top + TILE_SIZE
    return (left, top), (right, top), (right, bottom), (left, bottom)


def make_photo_reading(*grids, doubts=(), loose=""):
    """Return a reading with outlines: `grids`, `doubts` on the first, and the `loose` letters."""
    grid_readings = []
    for rows in grids:
        grid = make_typed_reading(rows).grids[0].grid
        outlines = {cell: make_outline(*cell) for cell in grid.letters}
        grid_readings.append(GridReading(grid, outlines))
    grid_readings[0] = replace(grid_readings[0], doubts=tuple(doubts))
    loose_tiles = tuple(LooseTile(letter, make_outline(7, 7)) for letter in loose)
    return Reading(tuple(grid_readings), loose_tiles)


def make_small_outline(left):
    right, bottom = left + SMALL_TILE_SIZE, 0.5 + SMALL_TILE_SIZE
    return (left, 0.5), (right, 0.5), (right, bottom), (left, bottom)


def make_spaced_reading(loose_positions=(), **word_positions):
    """Make a grid of each word. Positions are left edges, in fractions of the image width."""
    grids = [
        GridReading(
            Grid.from_rows([word]),
            {
                (0, column): make_small_outline(left + column * SMALL_TILE_SIZE)
                for column in range(len(word))
            },
        )
        for word, left in word_positions.items()
    ]
    loose_tiles = tuple(LooseTile("X", make_small_outline(left)) for left in loose_positions)
    return Reading(tuple(grids), loose_tiles)
