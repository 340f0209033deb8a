"""A reading that has been submitted for a ruling."""

from dataclasses import dataclass, replace

from companion.rules.game import Game, Shape
from companion.rules.grid import Cell
from companion.rules.reading import LooseTile, Reading
from companion.rules.verdict import MIN_RIVAL_TILE_COUNT


@dataclass(frozen=True)
class SubmittedReading:
    reading: Reading
    caller: int | None = None
    """The index in `reading.grids` of the grid that the players identified as the caller's."""
    wild_cells: frozenset[tuple[int, Cell]] = frozenset()
    """The (grid index, cell) of each wild tile. Its letter is the one that the caller named."""
    excluded_loose: tuple[LooseTile, ...] = ()
    """The loose tiles that a camera removed from `reading` as too far from the grid `caller`."""
    owner_question: str | None = None
    """Asked about a single grid while `caller` is None. If None, that grid is the caller's."""

    def clear_caller(self) -> SubmittedReading:
        """Return a copy with no `caller`, and with `excluded_loose` back in `reading`."""
        reading = replace(self.reading, loose=(*self.reading.loose, *self.excluded_loose))
        return replace(self, reading=reading, caller=None, excluded_loose=())

    def is_owner_ambiguous(self, game: Game) -> bool:
        """Return whether a verdict would judge a grid that may be another player's."""
        if game.shape is Shape.PAIRS or self.caller_tile_count is not None:
            return False
        return self.owner_question is not None or any(
            len(other.grid) >= MIN_RIVAL_TILE_COUNT for other in self.reading.grids[1:]
        )

    @property
    def caller_tile_count(self) -> int | None:
        """The number of the caller's tiles, or None if the caller's grid is not known."""
        grids = self.reading.grids
        if not grids:
            return None
        # Every typed tile belongs to the caller, whether or not it is connected.
        if not grids[0].outlines:
            return sum(len(grid_reading.grid) for grid_reading in grids) + len(self.reading.loose)
        is_caller_known = self.caller is not None or (len(grids) == 1 and not self.owner_question)
        return len(grids[self.caller or 0].grid) if is_caller_known else None
