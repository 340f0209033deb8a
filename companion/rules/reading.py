"""A reading: the grids and tiles in a photo or a typed grid, before any rule is applied."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from companion.rules.grid import Cell, Grid

type Point = tuple[float, float]
type Outline = tuple[Point, Point, Point, Point]
"""A tile's corners as fractions (x, y) of the upright photo, clockwise from the top left."""

NO_TILE = ""
"""The value that stands for an empty cell where a letter is expected."""


class DoubtKind(StrEnum):
    LETTER = "letter"
    MISSED_TILE = "missed_tile"
    FACE_DOWN = "face_down"
    JOIN = "join"
    CUT_OFF = "cut_off"
    COVERED = "covered"
    WAY_UP = "way_up"
    TOO_MANY = "too_many"
    POOR_PHOTO = "poor_photo"


@dataclass(frozen=True)
class Doubt:
    """An uncertainty that the players must resolve.

    It affects each word that contains `cell`, or that a tile in `cell` would extend.
    """

    kind: DoubtKind
    sentence: str
    """The question that is shown to the players."""
    cell: Cell | None = None
    """May be an empty cell, up to one cell outside the grid. None means the whole grid."""
    choices: tuple[str, ...] = ()
    """The candidate values of `cell`, most probable first: letters or NO_TILE."""
    outline: Outline | None = None


@dataclass(frozen=True)
class GridReading:
    """An upright grid whose top row and left column are 0. A typed grid has no `outlines`."""

    grid: Grid
    outlines: Mapping[Cell, Outline] = field(default_factory=dict)
    doubts: tuple[Doubt, ...] = ()
    weak_doubts: tuple[Doubt, ...] = ()
    """Asked only if a misreading would explain a fault."""

    @property
    def all_doubts(self) -> tuple[Doubt, ...]:
        return *self.doubts, *self.weak_doubts

    def filter_doubts(self, should_keep: Callable[[Doubt], bool]) -> GridReading:
        """Return a copy with only the doubts and weak doubts that satisfy `should_keep`."""
        return replace(
            self,
            doubts=tuple(filter(should_keep, self.doubts)),
            weak_doubts=tuple(filter(should_keep, self.weak_doubts)),
        )


@dataclass(frozen=True)
class LooseTile:
    """A face-up tile that is not part of any grid."""

    letter: str
    outline: Outline | None = None


@dataclass(frozen=True)
class Reading:
    grids: tuple[GridReading, ...] = ()
    """Sorted by tile count, largest first."""
    loose: tuple[LooseTile, ...] = ()
    face_down: tuple[Outline, ...] = ()
    advice: str = ""
    """If a photo shows no grid, how to take a better one."""
