"""Promotion of weak doubts: one is asked only if its misreading would explain a fault."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from companion.rules.dictionary import Dictionary
from companion.rules.faults import FaultKind, check_words, find_shape_faults, find_word_faults
from companion.rules.game import Game
from companion.rules.grid_editing import set_cell, split_components
from companion.rules.reading import NO_TILE, Doubt, GridReading, Reading

_PLACEHOLDER_LETTER = "?"
"""The letter of a hypothetical tile. Shape faults do not depend on letters."""


def promote_weak_doubts(
    reading: Reading, dictionary: Dictionary | None, game: Game, missing_counts: Sequence[int]
) -> Reading:
    """Move each weak doubt that would explain a fault to `doubts`, and discard the others.

    `missing_counts` has the number of tiles that each grid is known to lack, negative for a
    surplus.
    """
    grids = []
    for index, (grid, missing_count) in enumerate(zip(reading.grids, missing_counts, strict=True)):
        if grid.weak_doubts:
            promoted = dict.fromkeys(
                [
                    *_select_word_doubts(grid, dictionary, game),
                    *_select_shape_doubts(reading, index, game),
                    *_select_count_doubts(grid, missing_count),
                ]
            )
            grid = replace(grid, doubts=(*grid.doubts, *promoted), weak_doubts=())
        grids.append(grid)
    return replace(reading, grids=tuple(grids))


def _select_word_doubts(
    grid: GridReading, dictionary: Dictionary | None, game: Game
) -> Iterator[Doubt]:
    """Yield the weak doubts that could respell a bad word, or change a short word's length."""
    for word in check_words(replace(grid, doubts=grid.weak_doubts), 0, dictionary, game):
        for fault in find_word_faults(word, game):
            for doubt in word.doubts:
                if fault.kind is FaultKind.BAD_WORD or _get_tile_count_delta(grid, doubt):
                    yield doubt


def _select_shape_doubts(reading: Reading, grid_index: int, game: Game) -> Iterator[Doubt]:
    """Yield the weak doubts whose tile, if added or removed, would leave fewer shape faults.

    This covers TOO_FEW_PAIRS too, since a group that becomes a pair loses its NOT_A_PAIR fault.
    """
    if not (fault_count := _count_shape_faults(reading.grids, game)):
        return
    grid = reading.grids[grid_index]
    remainder = replace(reading, grids=reading.grids[:grid_index] + reading.grids[grid_index + 1 :])
    for doubt in grid.weak_doubts:
        if doubt.cell is not None and (delta := _get_tile_count_delta(grid, doubt)):
            letter = _PLACEHOLDER_LETTER if delta > 0 else NO_TILE
            edited_grid, unmerged = set_cell(grid, doubt.cell, letter, remainder)
            components = [part for part in split_components(edited_grid) if len(part.grid) > 1]
            if _count_shape_faults([*components, *unmerged.grids], game) < fault_count:
                yield doubt


def _select_count_doubts(grid: GridReading, missing_count: int) -> list[Doubt]:
    """Return the weak doubts that could change the tile count by `missing_count` in total."""
    doubts = [
        doubt
        for doubt in grid.weak_doubts
        if _get_tile_count_delta(grid, doubt) * missing_count > 0
    ]
    # One doubted cell can hide several tiles, but one doubted tile is a surplus of only one.
    return doubts if len(doubts) >= -missing_count else []


def _get_tile_count_delta(grid: GridReading, doubt: Doubt) -> int:
    """Return 1 if `doubt` may add a tile to `grid`, -1 if it may remove one, and otherwise 0."""
    if doubt.cell in grid.grid.letters:
        return -1 if NO_TILE in doubt.choices else 0
    return 0 if doubt.cell is None else 1


def _count_shape_faults(grids: Iterable[GridReading], game: Game) -> int:
    return len(list(find_shape_faults(dict(enumerate(grids)), game)))
