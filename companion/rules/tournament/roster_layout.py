"""Finds the delimiter, the header row and the name columns of a roster's text."""

import csv
import io
import re
from itertools import filterfalse
from typing import NamedTuple

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text

_DELIMITERS = "\t;,|"
_MAX_HEADER_INDEX = 10
_PERSON = r"(player|student|pupil|child|participant|entrant|member|attendee|competitor)s?"
_HEADING_PREFIX = rf"(({_PERSON}( s)?|your) )?"
_FULL_NAME_PATTERN = re.compile(
    rf"(what is )?{_HEADING_PREFIX}(full ?|display )?names?( of {_PERSON})?"
    rf"|{_PERSON}(name)?|nom|nombre|naam|nimi"
)
_FIRST_NAME_PATTERN = re.compile(
    rf"{_HEADING_PREFIX}((first|given|fore) ?name|first|prénom|voornaam)"
)
_LAST_NAME_PATTERN = re.compile(
    rf"{_HEADING_PREFIX}((last|family|sur|second) ?name|last|apellidos?|achternaam)"
)
_PARTIAL_NAME_HEADINGS = frozenset({"name", "nom", "nombre", "naam"})
# Excel's delimiter declaration, a comment, a Markdown fence, or a summary row.
_ANNOTATION_PATTERN = re.compile(
    r"sep=.?|#+ .*|```\w*|((grand |sub)?totals?|count|sum)( players)?\b[\W\d]*", re.IGNORECASE
)
# A number, date or e-mail address.
_NON_NAME_PATTERN = re.compile(r"[-+#\d\s.,:/()]*|[^@\s]+@[^@\s]+\.\w+")


class RosterLine(NamedTuple):
    number: int
    text: str


class _Row(NamedTuple):
    line_number: int
    cells: list[str]

    def join_cells(self, indices: list[int]) -> str:
        cells = (self.cells[index] for index in indices if index < len(self.cells))
        return " ".join(filter(None, cells))

    def to_line(self) -> RosterLine:
        return RosterLine(self.line_number, ", ".join(filter(None, self.cells)))


def extract_names(text: str) -> tuple[list[RosterLine], list[RosterLine]]:
    """Return the names in `text`, and the lines that have content but no name.

    Raise InvalidInputError if several columns could hold the names and no header tells which.
    """
    tables = [_read_rows(text, delimiter) for delimiter in _DELIMITERS]
    headers = [(header, rows) for rows in tables if (header := _find_header(rows))]
    if headers:
        # With a one-cell header, the first delimiter is chosen, so a comma stays in its name.
        header, rows = max(headers, key=lambda item: len(item[0].cells))
        columns = _find_name_columns(header)
        body = [
            row
            for row in rows
            if row.line_number > header.line_number and row.cells != header.cells
        ]
    else:
        rows = max(tables, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
        body = [row for row in rows if not _is_annotation(row)]
        if len(body) == 1:
            cells = filterfalse(_NON_NAME_PATTERN.fullmatch, body[0].cells)
            names = [RosterLine(body[0].line_number, cell) for cell in cells]
            return names, [row.to_line() for row in rows if row not in body]
        columns = _infer_name_columns(body)
    names = [
        RosterLine(row.line_number, name)
        for row in body
        if (name := row.join_cells(columns)) and not _is_annotation(row)
    ]
    line_numbers = {name.number for name in names}
    return names, [row.to_line() for row in rows if row.line_number not in line_numbers]


def _read_rows(text: str, delimiter: str) -> list[_Row]:
    """Return the rows that have content, with the whitespace in each cell collapsed."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line_number = [], 1
    try:
        for cells in reader:
            if any("\n" in cell for cell in cells) and text.count('"') % 2:
                raise InvalidInputError(f"Line {line_number}: a quotation mark is never closed.")
            if any(cells := [" ".join(cell.split()) for cell in cells]):
                rows.append(_Row(line_number, cells))
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInputError(f"Line {line_number} is too long to be a name.") from error
    return rows


def _find_header(rows: list[_Row]) -> _Row | None:
    """Return the row near the top that names the most columns. A title can resemble a header."""
    candidates = [row for row in rows[: _MAX_HEADER_INDEX + 1] if _find_name_columns(row)]
    return max(candidates, key=lambda row: sum(map(bool, row.cells)), default=None)


def _find_name_columns(row: _Row) -> list[int]:
    """Return the indices of the cells that form a name, if `row` is a header, or else []."""
    # Remarks in parentheses and punctuation are ignored, as in "Name (required):".
    headings = [re.sub(r"(\([^()]*\)|[\W_])+", " ", cell).strip().casefold() for cell in row.cells]
    full, first, last = (
        [index for index, heading in enumerate(headings) if pattern.fullmatch(heading)]
        for pattern in (_FULL_NAME_PATTERN, _FIRST_NAME_PATTERN, _LAST_NAME_PATTERN)
    )
    # "Player" beside "Name" holds a number.
    full.sort(key=lambda index: "name" not in headings[index])
    if first and last:
        return [first[0], last[0]]
    # "Name" is the first name beside "Surname", and the last name beside "First name".
    partial = [index for index in full if headings[index] in _PARTIAL_NAME_HEADINGS]
    return first[:1] + partial[:1] + last[:1] if partial else (full or first or last)[:1]


def _infer_name_columns(rows: list[_Row]) -> list[int]:
    """Return the index of the only column of `rows` that has text, as a list of one."""
    columns: set[int] = set()
    for row in rows:
        columns.update(
            index for index, cell in enumerate(row.cells) if not _NON_NAME_PATTERN.fullmatch(cell)
        )
        if len(columns) > 1:
            raise InvalidInputError(
                f'Line {row.line_number}, "{truncate_text(row.to_line().text)}", has more than one '
                "column, and no header says which holds the names. Put one name on each line, or "
                'add a header with "Name", or "First name" and "Last name".'
            )
    return list(columns) or [0]


def _is_annotation(row: _Row) -> bool:
    return bool(_ANNOTATION_PATTERN.fullmatch(next(filter(None, row.cells))))
