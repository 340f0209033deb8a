"""Parses word lists in JSON: arrays of words or of objects, and objects keyed by word."""

import json
import re
from collections.abc import Iterator
from typing import Any

from companion.errors import InvalidInputError
from companion.rules.word_list.entries import EntryCollector
from companion.rules.word_list.titles import WORD_COLUMN_PATTERN

MAX_JSON_VALUE_COUNT = 6_000_000
JSON_START_PATTERN = re.compile(r'\s*+(?=[\[{])[\s\[]*+(?:\{\s*+)?"')

_TRAILING_COMMA_PATTERN = re.compile(r",(?=\s*[\]}]\s*(?:[\]},]|\Z))")


def parse_json_document(text: str, collector: EntryCollector) -> None:
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUE_COUNT:
        raise InvalidInputError(f"The JSON is over the limit of {MAX_JSON_VALUE_COUNT:,} values.")
    collector.entry_noun = "item"
    try:
        entries = list(_iterate_entries(json.loads(_TRAILING_COMMA_PATTERN.sub("", text))))
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"Line {error.lineno}: this is not valid JSON.") from error
    except (RecursionError, ValueError) as error:
        raise InvalidInputError("The JSON is nested too deeply, or has a huge number.") from error
    offset, line_number, can_locate = 0, 1, True
    for word, definition in entries:
        # The decoder reports no positions. Searching stops at the first escaped word, which would
        # otherwise make each search scan the whole text.
        if can_locate := can_locate and (next_offset := text.find(f'"{word}"', offset)) >= 0:
            line_number += text.count("\n", offset, next_offset)
            offset = next_offset
        collector.add_entry(line_number, word.strip(), definition)


def _iterate_entries(value: Any) -> Iterator[tuple[str, str]]:
    """Yield the (word, definition) pairs in the decoded JSON `value`."""
    match value:
        case str():
            yield value, ""
        case list():
            for item in value:
                yield from _iterate_entries(item)
        case dict():
            fields = {key.lower(): item for key, item in value.items()}
            word_key = next(filter(WORD_COLUMN_PATTERN.fullmatch, fields), "")
            # An object that is keyed by word can have WORD as one of its many keys.
            if word_key and isinstance(fields[word_key], str | list) and len(fields) < 20:
                definition = _get_text(fields.get("definition") or fields.get("meaning"))
                yield from ((word, definition) for word, _ in _iterate_entries(fields[word_key]))
            elif len(value) == 1 and isinstance(items := next(iter(value.values())), list):
                yield from _iterate_entries(items)
            else:
                yield from ((key, _get_text(item)) for key, item in value.items())


def _get_text(value: Any) -> str:
    return value if isinstance(value, str) else ""
