"""Turns the reader's uncertainties into questions for the players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from companion.rules.edition import Edition
from companion.rules.grid import Cell, Grid, get_neighbors, shift_cell
from companion.rules.reading import NO_TILE, Doubt, DoubtKind, Outline, Reading
from companion.rules.text import format_list, truncate_text


class ImageDefect(Enum):
    DISTANT = auto()
    DARK = auto()
    LOW_ANGLE = auto()
    GLARE = auto()
    BLURRED = auto()


class UncertaintyKind(Enum):
    AMBIGUOUS_LETTER = auto()
    DOUBTFUL_TILE = auto()
    CUT_OFF_TILE = auto()
    CUT_OFF_CELL = auto()
    OCCLUDED_CELL = auto()
    MISSED_TILE = auto()
    FACE_DOWN_TILE = auto()
    AMBIGUOUS_LINK = auto()
    EXCESS_LETTER = auto()
    ORIENTATION = auto()
    UNSUPPORTED_LETTERS = auto()
    TILE_SIDES = auto()
    POOR_PHOTO = auto()


@dataclass(frozen=True)
class Uncertainty:
    kind: UncertaintyKind
    cell: Cell | None = None
    """None if it applies to the whole grid."""
    choices: tuple[str, ...] = ()
    """What `cell` may hold, most likely first. For UNSUPPORTED_LETTERS, those letters."""
    linked_cell: Cell | None = None
    """For AMBIGUOUS_LINK, the cell of the tile at the link's other end."""
    replaced: tuple[Uncertainty, ...] = ()
    """For POOR_PHOTO, the uncertainties that are not asked about."""
    defects: tuple[ImageDefect, ...] = ()
    """For POOR_PHOTO, most serious first."""
    is_weak: bool = False
    """Whether it is asked only if a misreading would explain a fault."""


DEFECT_ADVICE = {
    ImageDefect.DISTANT: "Move closer.",
    ImageDefect.DARK: "Add light.",
    ImageDefect.LOW_ANGLE: "Hold the camera higher, above the grid.",
    ImageDefect.GLARE: "Move so that no light glares off the tiles.",
    ImageDefect.BLURRED: "Hold still, and let the camera focus.",
}
_DOUBT_ADVICE = {
    DoubtKind.CUT_OFF: "Leave some table showing all round the grid.",
    DoubtKind.COVERED: "Keep hands and other things clear of the grid.",
    DoubtKind.JOIN: "Straighten the rows, and move other tiles away.",
    DoubtKind.FACE_DOWN: "Move the face-down tiles away from the grid.",
    DoubtKind.TOO_MANY: "Check that the edition matches these tiles.",
}
_DEFAULT_ADVICE = "Take it from above, close up and in even light."
_QUESTIONS = {
    UncertaintyKind.AMBIGUOUS_LETTER: (DoubtKind.LETTER, "Is {location} {alternatives}?"),
    UncertaintyKind.DOUBTFUL_TILE: (
        DoubtKind.LETTER,
        "Is {location} really a tile, showing {letter}?",
    ),
    UncertaintyKind.CUT_OFF_TILE: (
        DoubtKind.CUT_OFF,
        "The photo's edge cuts {location}: which letter is it?",
    ),
    UncertaintyKind.CUT_OFF_CELL: (
        DoubtKind.CUT_OFF,
        "The photo's edge cuts {location}: is it empty?",
    ),
    UncertaintyKind.OCCLUDED_CELL: (
        DoubtKind.COVERED,
        "Is a tile hidden here, in {location}?",
    ),
    UncertaintyKind.MISSED_TILE: (DoubtKind.MISSED_TILE, "Is there a tile in {location}?"),
    UncertaintyKind.FACE_DOWN_TILE: (
        DoubtKind.FACE_DOWN,
        "A tile lies face down in {location}: what is it?",
    ),
    UncertaintyKind.AMBIGUOUS_LINK: (
        DoubtKind.JOIN,
        "Does the {letter} beside {location} join it?",
    ),
    UncertaintyKind.EXCESS_LETTER: (
        DoubtKind.TOO_MANY,
        "The set has only {set_count} of {letter}: is {location} one more?",
    ),
    UncertaintyKind.ORIENTATION: (DoubtKind.WAY_UP, "Is the grid shown the right way up?"),
    UncertaintyKind.UNSUPPORTED_LETTERS: (
        DoubtKind.LETTER,
        "The built-in reader does not know {letter_list}, so is every tile read rightly? "
        "Teach it these tiles, or choose Tesseract.",
    ),
    UncertaintyKind.TILE_SIDES: (
        DoubtKind.LETTER,
        "Are any of these letters on a tile's side? A photo from above is surer.",
    ),
    UncertaintyKind.POOR_PHOTO: (
        DoubtKind.POOR_PHOTO,
        "Too much is unclear: please take another. {advice}",
    ),
}


def make_doubt(
    uncertainty: Uncertainty, grid: Grid, outlines: Mapping[Cell, Outline], edition: Edition
) -> Doubt:
    """Phrase `uncertainty` as a question. `outlines` must include its cell."""
    kind, template = _QUESTIONS[uncertainty.kind]
    letters = [choice for choice in uncertainty.choices if choice != NO_TILE]
    if (cell := uncertainty.cell) is None:
        letter_list = truncate_text(format_list(letters)) if letters else ""
        return Doubt(
            kind, template.format(letter_list=letter_list, advice=_get_advice(uncertainty))
        )
    letter = letters[0] if letters else ""
    question = template.format(
        location=describe_location(grid, uncertainty.linked_cell or cell),
        alternatives=" or ".join(letters),
        letter=letter,
        set_count=edition.counts.get(letter),
    )
    return Doubt(kind, question, cell, uncertainty.choices, outlines[cell])


def describe_location(grid: Grid, cell: Cell) -> str:
    """Name `cell`, which is in or beside `grid`: "tile 3 of CAT", or "the space after CAT"."""
    words = sorted(grid.find_words(), key=lambda word: -len(word.text))
    for word in words:
        cells = word.cells
        if cell in cells:
            return f"tile {cells.index(cell) + 1} of {word.text}"
        if cell == shift_cell(cells[-1], word.direction):
            return f"the space after {word.text}"
        if cell == shift_cell(word.start, word.direction, -1):
            return f"the space before {word.text}"
    neighbor = next(neighbor for neighbor in get_neighbors(cell) if neighbor in grid.letters)
    word = next(word for word in words if neighbor in word.cells)
    return f"the space beside the {grid.letters[neighbor]} of {word.text}"


def advise_without_grid(defects: Sequence[ImageDefect], reading: Reading) -> str:
    """Return advice for a photo with `defects` whose `reading` has no grid."""
    if defects or reading.loose or reading.face_down:
        return _join_advice(defects)
    return "If there are tiles, they are too far away: move closer."


def _get_advice(uncertainty: Uncertainty) -> str:
    """Name the image's defects, which cause other doubts, or else the most common doubt."""
    kinds = [_QUESTIONS[replaced.kind][0] for replaced in uncertainty.replaced]
    kinds = [kind for kind in kinds if kind in _DOUBT_ADVICE]
    most_common = max(kinds, key=kinds.count, default=DoubtKind.POOR_PHOTO)
    return _join_advice(uncertainty.defects) or _DOUBT_ADVICE.get(most_common, _DEFAULT_ADVICE)


def _join_advice(defects: Sequence[ImageDefect]) -> str:
    return " ".join(DEFECT_ADVICE[defect] for defect in defects[:2])
