"""A parser for typed grids: one line per row, one letter per tile and a dot per empty cell."""

import re
import textwrap
from itertools import pairwise, product

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.grid import EMPTY, Grid
from companion.rules.reading import GridReading, LooseTile, Reading
from companion.rules.text import truncate_text

MAX_TYPED_GRID_BYTES = 100_000
MAX_GRID_SIDE = 200
"""The maximum number of rows, and of columns."""

_DELIMITER_PATTERN = re.compile(r"[\t,;]")
# A Markdown fence, or Excel's delimiter declaration.
_MARKUP_PATTERN = re.compile(r"\s*(```.*|sep=.)")
# A line that starts with # and could be a row in which # is an empty cell.
_HASH_ROW_PATTERN = re.compile(r"\s*#(?:[#.]|[^\W\d_])*|\s*#(?:[\s,;]+(?:[#.]|[^\W\d_]))+")
_MIN_TITLE_OVERLAP = 3
"""The number of columns with a letter in two adjacent rows from which one may be a title."""
_MISALIGNED_MESSAGE = "does not line up with the other rows. Type a dot for each empty cell."

type _NumberedLines = dict[int, str]
"""Lines by their one-based number in the input, which error messages report."""


def parse_typed_grid(text: str, edition: Edition) -> Reading:
    """Parse `text`, whose letters must be in `edition`, into its grids and loose tiles."""
    if len(text) > MAX_TYPED_GRID_BYTES:
        raise InvalidInputError(
            f"The typed grid is over the limit of {MAX_TYPED_GRID_BYTES:,} characters."
        )
    raw_lines = text.replace("\r\r\n", "\n").replace('"', "").splitlines()
    lines = _resolve_hashes(
        {
            line_number: line.rstrip()
            for line_number, line in enumerate(raw_lines, 1)
            if not _MARKUP_PATTERN.fullmatch(line)
        }
    )
    if not any(lines.values()):
        raise InvalidInputError("The typed grid is empty.")
    _reject_title(lines)
    _reject_double_spacing(lines)
    lines = {line_number: edition.to_uppercase(line) for line_number, line in lines.items()}
    dedented_lines = _dedent_lines(lines)
    is_delimited = any(map(_DELIMITER_PATTERN.search, dedented_lines.values()))
    rows = _parse_delimited_lines(lines) if is_delimited else _resolve_spaces(dedented_lines)
    _validate_letters(rows, edition)
    grid = Grid.from_rows(list(rows.values()))
    if any(max(axis) - min(axis) >= MAX_GRID_SIDE for axis in zip(*grid.letters, strict=True)):
        raise InvalidInputError(
            f"The typed grid is over the limit of {MAX_GRID_SIDE} rows or columns."
        )
    components = grid.find_components()
    if not is_delimited and not any(EMPTY in line for line in lines.values()):
        _reject_misaligned_row(components, dedented_lines)
    return Reading(
        grids=tuple(
            GridReading(Grid.from_rows(component.to_rows()))
            for component in components
            if len(component) > 1
        ),
        loose=tuple(
            LooseTile(component.to_rows()[0]) for component in components if len(component) == 1
        ),
    )


def _make_line_error(lines: _NumberedLines, line_number: int, problem: str) -> InvalidInputError:
    return InvalidInputError(
        f'Line {line_number}: "{truncate_text(lines[line_number].strip())}" {problem}'
    )


def _resolve_hashes(lines: _NumberedLines) -> _NumberedLines:
    """Remove the comments from `lines`. In a rectangular grid without dots, # is an empty cell."""
    lines = {
        line_number: line
        for line_number, line in lines.items()
        if not line.lstrip().startswith("#")
        or (_HASH_ROW_PATTERN.fullmatch(line) and line in (line.upper(), line.lower()))
    }
    hash_lines = {number: line for number, line in lines.items() if line.lstrip().startswith("#")}
    rows = {number: line for number, line in lines.items() if number not in hash_lines}
    has_dots = any(EMPTY in row for row in rows.values())
    if not has_dots and len({len(line) for line in lines.values() if line}) == 1:
        return {line_number: line.replace("#", EMPTY) for line_number, line in lines.items()}
    row_numbers = [line_number for line_number, row in rows.items() if row] or [0]
    for line_number, line in hash_lines.items():
        is_outside_grid = not row_numbers[0] < line_number < row_numbers[-1]
        is_comment = has_dots and is_outside_grid and re.fullmatch(r"\s*#\w{2,}", line)
        if any(map(str.isalpha, line)) and not is_comment:
            raise _make_line_error(
                lines,
                line_number,
                "may be a comment or a row. Type a dot for each empty cell, "
                "and a space after the # of a comment.",
            )
    return rows


def _reject_title(lines: _NumberedLines) -> None:
    """Raise InvalidInputError if the first or last of `lines` may be a name or a title."""
    line_numbers = [line_number for line_number, line in lines.items() if line]
    if len(line_numbers) < 2:
        return
    for candidate_number, *other_numbers in (line_numbers, line_numbers[::-1]):
        rows = [lines[line_number] for line_number in other_numbers]
        low, high = sorted((candidate_number, other_numbers[0]))
        is_separated = any(lines.get(number) == "" for number in range(low, high))
        if _may_be_title(lines[candidate_number], rows, is_separated=is_separated):
            raise _make_line_error(
                lines,
                candidate_number,
                'may be a name or a title. If it is, start it with "# ". If it is a row, type '
                "the grid in one letter case, with dots to make all rows the same length.",
            )


def _may_be_title(line: str, rows: list[str], *, is_separated: bool) -> bool:
    """Compare `line` with `rows`, nearest first. `is_separated` if a blank line is between."""
    if not re.fullmatch(r"[^\W\d_]{2,}( [^\W\d_]+)*", line):
        return False
    overlap = sum(a.isalpha() and b.isalpha() for a, b in zip(line, rows[0], strict=False))
    has_other_width = len(line) not in map(len, rows)
    body = "".join(rows)
    # Phones capitalize the first letter of a line, so a different case alone proves nothing.
    if (body.isupper() and not line.isupper()) or (body.islower() and not line.islower()):
        has_uppercase_word = any(sum(map(str.isupper, row)) > 1 for row in rows)
        return is_separated or overlap > 1 or (has_uppercase_word and has_other_width)
    is_body_rectangular = len(rows) > 1 and len(set(map(len, rows))) == 1 and EMPTY in body
    return (
        is_body_rectangular and has_other_width and (is_separated or overlap >= _MIN_TITLE_OVERLAP)
    )


def _reject_double_spacing(lines: _NumberedLines) -> None:
    """Raise InvalidInputError if a blank line follows every row, which leaves tiles isolated."""
    text = "\n".join(lines.values()).strip("\n")
    rows = text.split("\n\n")
    if (
        len(rows) > 2
        and not any("\n" in row for row in rows)
        and any(sum(map(str.isalpha, row)) == 1 for row in rows)
    ):
        raise _make_line_error(
            lines,
            next(line_number for line_number, line in lines.items() if line),
            "is followed by a blank line, like every row. Remove the blank lines, "
            "or type a dot for an empty row.",
        )


def _reject_misaligned_row(components: list[Grid], lines: _NumberedLines) -> None:
    """Raise InvalidInputError if two of `components`, aligned by spaces, touch diagonally."""
    indices = {cell: index for index, grid in enumerate(components) for cell in grid.letters}
    for (row, column), offset in product(sorted(indices), (-1, 1)):
        if indices.get((row - 1, column + offset)) not in (None, indices[row, column]):
            raise _make_line_error(lines, list(lines)[row], _MISALIGNED_MESSAGE)


def _dedent_lines(lines: _NumberedLines) -> _NumberedLines:
    return dict(zip(lines, textwrap.dedent("\n".join(lines.values())).split("\n"), strict=True))


def _parse_delimited_lines(lines: _NumberedLines) -> _NumberedLines:
    """Convert CSV or TSV `lines`, with at most one letter per field, to the text form."""
    rows = {}
    for line_number, line in lines.items():
        cells = [cell.strip() or EMPTY for cell in _DELIMITER_PATTERN.split(line)]
        if invalid_cell := next((cell for cell in cells if len(cell) > 1), None):
            raise InvalidInputError(
                f'Line {line_number}: "{truncate_text(invalid_cell)}" is more than one tile. '
                "Put a tab, comma or semicolon between all the tiles, or between none."
            )
        rows[line_number] = "".join(cells)
    return rows


def _resolve_spaces(lines: _NumberedLines) -> _NumberedLines:
    """Convert `lines` to the text form. A space may be a separator, an empty cell or a typo."""
    if pitch := _find_column_pitch(lines):
        misaligned_numbers = [
            line_number
            for line_number, line in lines.items()
            if any(match.start() % pitch for match in re.finditer(r"\S", line))
        ]
        if not misaligned_numbers:
            lines = {line_number: line[::pitch] for line_number, line in lines.items()}
        elif not any(EMPTY in line for line in lines.values()):
            raise _make_line_error(lines, misaligned_numbers[0], _MISALIGNED_MESSAGE)
    if not any(EMPTY in line for line in lines.values()):
        return {line_number: line.replace(" ", EMPTY) for line_number, line in lines.items()}
    rows = {line_number: line.replace(" ", "") for line_number, line in lines.items()}
    is_rectangular = len({len(row) for row in rows.values() if row}) == 1
    for line_number, line in lines.items():
        if " " in line and not is_rectangular:
            raise _make_line_error(
                lines,
                line_number,
                "has a space, which may or may not be an empty cell. "
                "Type only letters, and a dot for each empty cell.",
            )
    return rows


def _find_column_pitch(lines: _NumberedLines) -> int | None:
    """Return the number of characters per column if spaces separate all cells, otherwise None."""
    pitch = min(
        (
            second.start() - first.start()
            for line in lines.values()
            for first, second in pairwise(re.finditer(r"\S", line))
        ),
        default=1,
    )
    return pitch if pitch > 1 else None


def _validate_letters(rows: _NumberedLines, edition: Edition) -> None:
    for line_number, row in rows.items():
        for character in row.replace(EMPTY, ""):
            if character not in edition.counts:
                hint = (
                    "Choose another edition" if character.isalpha() else "Type . for an empty cell"
                )
                raise InvalidInputError(
                    f'Line {line_number}: "{truncate_text(character)}" is not a tile of the '
                    f"{edition.name} edition. {hint}."
                )
