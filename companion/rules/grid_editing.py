"""Geometric operations on a GridReading that keep its letters, outlines and doubts aligned."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from companion.rules.grid import Cell, Grid, get_neighbors, shift_cell
from companion.rules.reading import NO_TILE, Doubt, DoubtKind, GridReading, Outline, Point, Reading

MAX_LATTICE_OFFSET_TILES = 0.4
"""The maximum distance between the centers of a tile and its lattice cell, in tile widths."""


def estimate_outline(grid_reading: GridReading, cell: Cell) -> Outline | None:
    """Return the outline of `cell` in the photo, extrapolated from a neighbor if it has none.

    Return None if no neighbor has an outline either.
    """
    outlines = grid_reading.outlines
    if cell in outlines:
        return outlines[cell]
    neighbor = next((neighbor for neighbor in get_neighbors(cell) if neighbor in outlines), None)
    if neighbor is None:
        return None
    top_left, top_right, _, bottom_left = outlines[neighbor]
    row_offset, column_offset = cell[0] - neighbor[0], cell[1] - neighbor[1]
    dx, dy = (
        column_offset * (top_right[axis] - top_left[axis])
        + row_offset * (bottom_left[axis] - top_left[axis])
        for axis in (0, 1)
    )
    top_left, top_right, bottom_right, bottom_left = (
        (x + dx, y + dy) for x, y in outlines[neighbor]
    )
    return top_left, top_right, bottom_right, bottom_left


def set_cell(
    grid_reading: GridReading, cell: Cell, letter: str, remainder: Reading
) -> tuple[GridReading, Reading]:
    """Set `cell` to `letter` or NO_TILE, and merge the tiles of `remainder` that a new tile joins.

    Return the new `grid_reading`, which may be disconnected, and the new `remainder`.
    """
    letters, outlines = dict(grid_reading.grid.letters), dict(grid_reading.outlines)
    if letter == NO_TILE:
        letters.pop(cell, None)
    else:
        letters[cell] = letter
        if outline := estimate_outline(grid_reading, cell):
            outlines[cell] = outline
    edited_grid = replace(grid_reading, grid=Grid(letters), outlines=outlines)
    if cell in outlines and cell not in grid_reading.grid.letters:
        return _merge_adjacent_tiles(edited_grid, cell, remainder)
    return edited_grid, remainder


def _merge_adjacent_tiles(
    grid_reading: GridReading, added_cell: Cell, remainder: Reading
) -> tuple[GridReading, Reading]:
    """Move the grids and loose tiles that touch `added_cell` from `remainder` to `grid_reading`.

    An undetected tile splits a grid, so adding that tile must reconnect the components. A loose
    tile in `added_cell` itself is discarded. Return the new `grid_reading` and `remainder`.
    """
    added_outline = grid_reading.outlines[added_cell]
    grids = remainder.grids
    loose = tuple(tile for tile in remainder.loose if not _is_aligned(tile.outline, added_outline))
    for cell in get_neighbors(added_cell):
        cell_outline = estimate_outline(grid_reading, cell)
        if cell in grid_reading.grid.letters or cell_outline is None:
            continue
        for tile in loose:
            if _is_aligned(tile.outline, cell_outline):
                # A loose tile's letter is a best guess, for which the reader reports no doubt.
                sentence = f"A loose tile now joins the grid. Is it {tile.letter}?"
                doubt = Doubt(DoubtKind.LETTER, sentence, cell, (tile.letter,))
                single_tile = GridReading(Grid({cell: tile.letter}), {cell: cell_outline}, (doubt,))
                grid_reading = _merge_grids(grid_reading, single_tile)
                loose = tuple(other for other in loose if other is not tile)
        for candidate in grids:
            for candidate_cell, outline in candidate.outlines.items():
                if _is_aligned(outline, cell_outline) and _has_same_rotation(outline, cell_outline):
                    offset = shift_cell(cell, candidate_cell, -1)
                    grid_reading = _merge_grids(grid_reading, _translate_grid(candidate, offset))
                    grids = tuple(other for other in grids if other is not candidate)
    return grid_reading, replace(remainder, grids=grids, loose=loose)


def split_components(grid_reading: GridReading) -> Iterator[GridReading]:
    """Yield each connected component of `grid_reading`, with the doubts in or adjacent to it."""
    for component in grid_reading.grid.find_components():
        yield _translate_to_origin(_select_component(grid_reading, component))


def rotate_clockwise(grid_reading: GridReading) -> GridReading:
    """Return `grid_reading` rotated by 90 degrees. Each tile keeps its position in the photo."""
    outlines = {
        cell: (bottom_left, top_left, top_right, bottom_right)
        for cell, (top_left, top_right, bottom_right, bottom_left) in grid_reading.outlines.items()
    }
    rotated = _map_cells(replace(grid_reading, outlines=outlines), lambda cell: (cell[1], -cell[0]))
    return _translate_to_origin(rotated)


def _select_component(grid_reading: GridReading, component: Grid) -> GridReading:
    cells = component.letters
    # None matches a whole-grid doubt, which every component inherits.
    relevant_cells = {None, *cells, *(*get_neighbors(cell) for cell in cells)}
    outlines = {cell: outline for cell, outline in grid_reading.outlines.items() if cell in cells}
    selected = replace(grid_reading, grid=component, outlines=outlines)
    return selected.filter_doubts(lambda doubt: doubt.cell in relevant_cells)


def _compute_center(outline: Outline) -> Point:
    return sum(x for x, _ in outline) / 4, sum(y for _, y in outline) / 4


def _is_aligned(outline: Outline | None, cell_outline: Outline) -> bool:
    """Return whether `outline` is centered within MAX_LATTICE_OFFSET_TILES of `cell_outline`."""
    if outline is None:
        return False
    top_left, top_right, _, bottom_left = cell_outline
    tile_size = min(math.dist(top_left, top_right), math.dist(top_left, bottom_left))
    distance = math.dist(_compute_center(outline), _compute_center(cell_outline))
    return distance <= MAX_LATTICE_OFFSET_TILES * tile_size


def _has_same_rotation(outline: Outline, cell_outline: Outline) -> bool:
    """Return whether the top left corner of `outline` is nearest to that of `cell_outline`."""
    return min(cell_outline, key=lambda corner: math.dist(corner, outline[0])) == cell_outline[0]


def _merge_grids(primary: GridReading, secondary: GridReading) -> GridReading:
    """Return the union of both grids. `primary` takes precedence in a shared cell."""
    return GridReading(
        Grid({**secondary.grid.letters, **primary.grid.letters}),
        {**secondary.outlines, **primary.outlines},
        (*primary.doubts, *secondary.doubts),
        (*primary.weak_doubts, *secondary.weak_doubts),
    )


def _translate_to_origin(grid_reading: GridReading) -> GridReading:
    rows, columns = zip(*grid_reading.grid.letters, strict=True)
    return _translate_grid(grid_reading, (-min(rows), -min(columns)))


def _translate_grid(grid_reading: GridReading, offset: Cell) -> GridReading:
    return _map_cells(grid_reading, lambda cell: shift_cell(cell, offset))


def _map_cells(grid_reading: GridReading, transform: Callable[[Cell], Cell]) -> GridReading:
    def map_doubts(doubts: tuple[Doubt, ...]) -> tuple[Doubt, ...]:
        return tuple(replace(doubt, cell=doubt.cell and transform(doubt.cell)) for doubt in doubts)

    return GridReading(
        Grid({transform(cell): letter for cell, letter in grid_reading.grid.letters.items()}),
        {transform(cell): outline for cell, outline in grid_reading.outlines.items()},
        map_doubts(grid_reading.doubts),
        map_doubts(grid_reading.weak_doubts),
    )
