"""A grid of letters on a sparse lattice, its words and its text form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

type Cell = tuple[int, int]
"""A zero-based (row, column) from the top left, or an offset between two cells."""

ACROSS: Cell = (0, 1)
DOWN: Cell = (1, 0)
EMPTY = "."
"""The character for an empty cell in the text form."""


def shift_cell(cell: Cell, direction: Cell, distance: int = 1) -> Cell:
    """Return `cell` + `direction` * `distance`."""
    return cell[0] + direction[0] * distance, cell[1] + direction[1] * distance


def get_neighbors(cell: Cell) -> list[Cell]:
    """Return the four cells that share an edge with `cell`: right, left, below and above."""
    return [shift_cell(cell, direction, sign) for direction in (ACROSS, DOWN) for sign in (1, -1)]


def format_cell(cell: Cell) -> str:
    """Return the one-based row and column of `cell`, for a message to players."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


@dataclass(frozen=True)
class Word:
    """A maximal run of two or more tiles, which need not be in any dictionary."""

    text: str
    start: Cell
    direction: Cell

    @property
    def cells(self) -> list[Cell]:
        return [shift_cell(self.start, self.direction, index) for index in range(len(self.text))]

    @property
    def direction_name(self) -> str:
        return "across" if self.direction == ACROSS else "down"

    @property
    def location(self) -> str:
        """The direction and start for a message to players: "down from row 1, column 3"."""
        return f"{self.direction_name} from {format_cell(self.start)}"


@dataclass(frozen=True)
class Grid:
    letters: Mapping[Cell, str]

    def __len__(self) -> int:
        return len(self.letters)

    @classmethod
    def from_rows(cls, rows: list[str]) -> Grid:
        """Parse the text form, in which each character of `rows` is a letter or EMPTY."""
        return cls(
            {
                (row, column): letter
                for row, line in enumerate(rows)
                for column, letter in enumerate(line)
                if letter != EMPTY
            }
        )

    def to_rows(self) -> list[str]:
        """Return the text form, cropped to the bounding box of the letters."""
        if not self.letters:
            return []
        rows, columns = zip(*self.letters, strict=True)
        column_range = range(min(columns), max(columns) + 1)
        return [
            "".join(self.letters.get((row, column), EMPTY) for column in column_range)
            for row in range(min(rows), max(rows) + 1)
        ]

    def find_words(self) -> Iterator[Word]:
        """Yield every word across, then every word down, each in order of its start cell."""
        for direction in (ACROSS, DOWN):
            for start in sorted(self.letters):
                if shift_cell(start, direction, -1) in self.letters:
                    continue
                text, cell = "", start
                while cell in self.letters:
                    text, cell = text + self.letters[cell], shift_cell(cell, direction)
                if len(text) > 1:
                    yield Word(text, start, direction)

    def find_components(self) -> list[Grid]:
        """Return the edge-connected components, largest first. Cells keep their coordinates."""
        unvisited = dict(self.letters)
        components = []
        for start in sorted(self.letters):
            letters, stack = {}, [start]
            while stack:
                if (cell := stack.pop()) in unvisited:
                    letters[cell] = unvisited.pop(cell)
                    stack += get_neighbors(cell)
            if letters:
                components.append(Grid(letters))
        return sorted(components, key=len, reverse=True)
