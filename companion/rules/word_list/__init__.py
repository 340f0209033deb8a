"""A parser for word list files. It infers each file's layout, and rejects an ambiguous one."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.word_list.decoding import (
    MAX_WORD_LIST_BYTES,
    decode_word_list,
    reject_mojibake,
    split_line_batches,
)
from companion.rules.word_list.delimited import (
    find_header_layout,
    infer_delimited_layout,
    parse_delimited_lines,
)
from companion.rules.word_list.entries import (
    SAMPLE_LINE_COUNT,
    Content,
    EntryCollector,
    Line,
    ParsedWordList,
    SkipReason,
    WordRun,
    expand_runs,
)
from companion.rules.word_list.free_text import parse_free_text_lines
from companion.rules.word_list.json_document import JSON_START_PATTERN, parse_json_document
from companion.rules.word_list.titles import count_title_lines

__all__ = ["MAX_WORD_LIST_BYTES", "parse_word_list"]

_INVISIBLE_CHARACTERS = "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{SOFT HYPHEN}\x1a"
# A comment, a Markdown fence, or Excel's delimiter declaration. A header can start with "#,".
_COMMENT_PATTERN = re.compile(r'\s*(#(?![,;\t]\S)|//|```|"?sep=.?"?$)')
_TRAILING_COMMENT_PATTERN = re.compile(r" #(?!\d).*")
# An item number, a bullet, or an initial that labels a row, as in "B: BA BE BI".
_LIST_MARKER_PATTERN = re.compile(
    r"^ *(?:\(?\d+(?:[.):]\s*| +(?:- +)?)(?=[^\W\d]|[\"“])|[-*•·–]\s+|•|([A-Z]) *[:-]? +(?=\1[A-Z])"
    r"|([A-Za-z]): +(?=(?i:\2)\w))"
)
_ITEM_NUMBER_PATTERN = re.compile(r"(?<!\s)\s+\d+[.)]\s+")
_MAX_SAMPLE_LENGTH = 1_000_000
"""The sample ends with the line that reaches this many characters."""


def parse_word_list(data: bytes, edition: Edition) -> ParsedWordList:
    """Return the words in the file content `data` that the tiles of `edition` can spell."""
    collector = EntryCollector()
    _collect_entries(data, collector)
    parsed = collector.build_word_list(edition)
    if not parsed.words:
        raise InvalidInputError(
            f"No line holds a word that the {edition.name} tiles can spell. "
            "A word list has one word a line."
        )
    return parsed


def _collect_entries(data: bytes, collector: EntryCollector) -> None:
    text = decode_word_list(data)
    reject_mojibake(text, len(data))
    for character in _INVISIBLE_CHARACTERS:
        text = text.replace(character, "")
    if JSON_START_PATTERN.match(text):
        parse_json_document(text, collector)
        return
    sample, remainder = _split_sample(_iterate_contents(text, collector))
    if (layout := find_header_layout(sample)) is None:
        title_line_count = count_title_lines(sample)
        for line in sample[:title_line_count]:
            collector.skip_entry(*line, SkipReason.HEADING)
        del sample[:title_line_count]
        layout = infer_delimited_layout(sample)
    if layout:
        parse_delimited_lines(expand_runs(chain(sample, remainder)), layout, collector)
    else:
        parse_free_text_lines(chain(sample, remainder), sample, collector)


def _split_sample(contents: Iterator[Content]) -> tuple[list[Line], Iterator[Content]]:
    """Return the first SAMPLE_LINE_COUNT lines of `contents`, and the remainder."""
    sample: list[Line] = []
    length = 0
    for content in contents:
        new_lines = islice(expand_runs([content]), SAMPLE_LINE_COUNT - len(sample))
        sample += (taken := [Line(*line) for line in new_lines])
        length += sum(len(line.text) for line in taken)
        if isinstance(content, WordRun) and (words := content.words[len(taken) :]):
            return sample, chain([WordRun(content.first_line_number + len(taken), words)], contents)
        if len(sample) == SAMPLE_LINE_COUNT or length >= _MAX_SAMPLE_LENGTH:
            break
    return sample, contents


def _iterate_contents(text: str, collector: EntryCollector) -> Iterator[Content]:
    """Yield the non-blank lines of `text`, without comments and list markers."""
    line_number = 1
    for batch in split_line_batches(text):
        for is_word, group in groupby(batch, str.isalpha):
            lines = list(group)
            if is_word:
                yield WordRun(line_number, lines)
            else:
                for number, line in enumerate(lines, line_number):
                    yield from ((number, item) for item in _clean_line(number, line, collector))
            line_number += len(lines)


def _clean_line(line_number: int, line: str, collector: EntryCollector) -> list[str]:
    """Return the non-blank items of `line`, without its comment and list markers."""
    if _COMMENT_PATTERN.match(line):
        collector.skip_entry(line_number, line, SkipReason.COMMENT)
        return []
    if not line.strip(',;"\t \N{NO-BREAK SPACE}'):
        return []
    content, marker_count = _LIST_MARKER_PATTERN.subn("", line)
    if '"' not in content or content.rfind('"') < content.find(" #"):
        content = _TRAILING_COMMENT_PATTERN.sub("", content)
    # A worksheet numbers several items on one line: "1. apple   2. banana".
    if marker_count and all(map(str.isalpha, items := _ITEM_NUMBER_PATTERN.split(content))):
        return items
    return [content] if content.strip() else []
