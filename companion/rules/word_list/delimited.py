"""Parses word lists whose lines are fields separated by tabs, commas, semicolons or pipes."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text
from companion.rules.word_list.entries import (
    EntryCollector,
    Line,
    SkipReason,
    extract_word,
    is_word_sequence,
)
from companion.rules.word_list.titles import MAX_TITLE_LINE_COUNT, WORD_COLUMN_PATTERN

_DELIMITERS = "\t;|,"
_DEFINITION_COLUMN_PATTERN = re.compile(
    r"(the )?(def(n|inition|inición|initie)?|définition|meaning|gloss|description|betekenis)s?",
    re.IGNORECASE,
)
_ATTRIBUTE_COLUMN_PATTERN = re.compile(
    rf"{_DEFINITION_COLUMN_PATTERN.pattern}|count|freq(uency)?|rank|score|points", re.IGNORECASE
)
_NUMBER_PATTERN = re.compile(r"[-+]?\d[\d.,\s]*(e[-+]?\d+)?%?", re.IGNORECASE)
_PARTS_OF_SPEECH = frozenset({"n", "v", "adj", "adv", "noun", "verb", "adjective", "adverb"})
_MIN_WORD_FIELD_SHARE = 0.7


@dataclass(frozen=True)
class DelimitedLayout:
    delimiter: str
    word_index: int | None
    """The index of the column of words, or None if every field is a word."""
    definition_index: int | None = None
    header: Line | None = None


def find_header_layout(sample: Sequence[Line]) -> DelimitedLayout | None:
    """Return the layout that a header row near the top of `sample` declares, if there is one."""
    for delimiter in _DELIMITERS:
        rows = [_split_fields(text, delimiter) for _, text in sample]
        for index, names in enumerate(rows[: MAX_TITLE_LINE_COUNT + 1]):
            if sum(map(bool, names)) < 2:
                continue
            body = rows[index + 1 :]
            word_index = _find_column(names, WORD_COLUMN_PATTERN)
            if _is_header(names, body):
                word_index = _find_word_column(body) if word_index is None else word_index
                definition_index = _find_column(names, _DEFINITION_COLUMN_PATTERN)
                return DelimitedLayout(delimiter, word_index or 0, definition_index, sample[index])
            if _starts_with_word(names) and not (body and _is_named_header(body[0])):
                break
    return None


def infer_delimited_layout(sample: Sequence[Line]) -> DelimitedLayout | None:
    """Return the layout of `sample`, which has no header, if half of its lines are delimited."""
    for delimiter in _DELIMITERS:
        all_rows = {line: _split_fields(line.text, delimiter) for line in sample}
        rows = {
            line: fields
            for line, fields in all_rows.items()
            if len(fields) > 1 and _starts_with_word(fields)
        }
        if rows and 2 * len(rows) >= len(sample):
            if _is_every_field_a_word(rows, delimiter):
                return DelimitedLayout(delimiter, None)
            word_index = _find_word_column(list(rows.values())) or 0
            return DelimitedLayout(delimiter, word_index, word_index + 1)
    return None


def parse_delimited_lines(
    lines: Iterable[tuple[int, str]], layout: DelimitedLayout, collector: EntryCollector
) -> None:
    if layout.word_index is None:
        collector.entry_noun = "item"
    for line_number, text, fields in _read_records(lines, layout.delimiter):
        if layout.header and (line_number <= layout.header.number or text == layout.header.text):
            collector.skip_entry(line_number, text, SkipReason.HEADING)
        elif layout.word_index is None:
            for field in filter(None, fields):
                collector.add_entry(line_number, _strip_prose(field))
        elif word := "".join(fields[layout.word_index : layout.word_index + 1]):
            collector.add_entry(line_number, word, _get_definition(fields, layout))
        else:
            collector.skip_entry(line_number, text, SkipReason.NOT_LETTERS)


def _read_records(
    lines: Iterable[tuple[int, str]], delimiter: str
) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the line number, text and fields of each record. A quoted field can span `lines`."""
    open_field_pattern = re.compile(rf'(?:^|[{delimiter}]) *"(?:[^"]|"")*+\Z')
    iterator = iter(lines)
    for line_number, text in iterator:
        while text.count('"') % 2 and open_field_pattern.search(text):
            if (next_line := next(iterator, None)) is None or len(text) > 10_000:
                raise InvalidInputError(f"Line {line_number}: a quotation mark is never closed.")
            text += f" {next_line[1]}"
        yield line_number, text, _split_fields(text, delimiter)


def _split_fields(text: str, delimiter: str) -> list[str]:
    if '"' not in text:
        return [field.strip() for field in text.split(delimiter)]
    if len(text) > csv.field_size_limit():
        return [field.strip(' "') for field in text.split(delimiter)]
    fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [field.strip() for field in fields]


def _strip_prose(field: str) -> str:
    """Return the word in a `field` that ends a sentence, such as "and dog."."""
    return field.removeprefix("and ").removesuffix(".")


def _get_definition(fields: list[str], layout: DelimitedLayout) -> str:
    if (index := layout.definition_index) is None:
        return ""
    # Without a header, further fields are the rest of a definition that contains the delimiter.
    parts = fields[index : index + 1] if layout.header else fields[index:]
    return ", ".join(part for part in parts if part and not _NUMBER_PATTERN.fullmatch(part))


def _is_named_header(names: list[str]) -> bool:
    has_word_name = _find_column(names, WORD_COLUMN_PATTERN) is not None
    return has_word_name and _find_column(names, _ATTRIBUTE_COLUMN_PATTERN) is not None


def _is_header(names: list[str], body: list[list[str]]) -> bool:
    if any(map(_NUMBER_PATTERN.fullmatch, names)):
        return False
    # In a header of two rows, the second names the columns.
    if body and _find_column(names, WORD_COLUMN_PATTERN) is None and _is_named_header(body[0]):
        return False
    has_word_name = _find_column(names, WORD_COLUMN_PATTERN) is not None
    has_definition_name = _find_column(names[1:], _DEFINITION_COLUMN_PATTERN) is not None
    if _is_named_header(names) or has_definition_name or (has_word_name and len(names) == 2):
        return True
    body = [row for row in body if len(row) == len(names)]
    if has_word_name and not all(extract_word(field) for row in body for field in row):
        return True
    return any(
        name and all(map(_NUMBER_PATTERN.fullmatch, column))
        for name, column in zip(names, zip(*body, strict=True), strict=False)
    )


def _find_column(names: list[str], pattern: re.Pattern[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _find_word_column(rows: list[list[str]]) -> int | None:
    """Return the index of the first column in which at least half of `rows` have one word."""
    for index, column in enumerate(zip_longest(*rows, fillvalue="")):
        if 2 * sum(bool(extract_word(field)) for field in column) >= len(rows):
            return index
    return None


def _starts_with_word(fields: list[str]) -> bool:
    """Return whether the first of `fields` that has a letter is one word."""
    return bool(extract_word(next((field for field in fields if re.search(r"[^\W\d]", field)), "")))


def _is_every_field_a_word(rows: dict[Line, list[str]], delimiter: str) -> bool:
    """Distinguish rows of words from rows of a word and its attributes. Raise if ambiguous."""
    records = [list(filter(None, fields)) for fields in rows.values()]
    tail_fields = [field for record in records for field in record[1:]]
    if not tail_fields or any(_NUMBER_PATTERN.fullmatch(record[0]) for record in records):
        return False
    if is_word_sequence([field for record in records for field in record]):
        return True
    word_count = sum(bool(extract_word(_strip_prose(field))) for field in tail_fields)
    word_share = word_count / len(tail_fields)
    if len(records) == 1:
        return word_share >= 0.5 and (delimiter != "\t" or len(tail_fields) > 1)
    if (
        word_share < _MIN_WORD_FIELD_SHARE
        or 2 * len(set(tail_fields)) <= len(tail_fields)
        or all(record[1].lower() in _PARTS_OF_SPEECH for record in records if record[1:])
        or (all(record[0].isupper() for record in records) and not "".join(tail_fields).isupper())
    ):
        return False
    if max(map(len, records)) > 2:
        return True
    if delimiter == "\t":
        return False
    line_number, text = next(iter(rows))
    raise InvalidInputError(
        f'Line {line_number}: "{truncate_text(text)}" may be two words, or a word and its '
        f"definition. Put one word on each line, or add the header word{delimiter}definition."
    )
