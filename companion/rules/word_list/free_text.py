"""Parses word lists without columns: a line is a word, a defined word, or a row of words."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text
from companion.rules.word_list.entries import (
    WORD_REGEX,
    Content,
    EntryCollector,
    Line,
    SkipReason,
    WordRun,
    extract_word,
    is_word_sequence,
)

# A word, then punctuation, a number or a multi-word field, any of which must start a definition.
_MARKED_DEFINITION_PATTERN = re.compile(
    rf"{WORD_REGEX}(?:\s*[\t:=|–—]\s*|\s+-+\s+|\s+(?=[(\[<{{\d])|\s*[,;]\s*(?=\d|[^\s,;]+ ))(.*)"
)
_UNMARKED_DEFINITION_PATTERN = re.compile(rf"{WORD_REGEX}\s+(.*)")
_FUNCTION_WORD_PATTERN = re.compile(
    r"\s(an?|the|to|of|or|for|in|with|that|una?|une|de|een)\s", re.IGNORECASE
)


class _MultiwordMeaning(Enum):
    """What a line of several space-separated words is, if it has no other sign of a definition."""

    PHRASE = auto()
    DEFINITION = auto()
    WORD_ROW = auto()


def parse_free_text_lines(
    contents: Iterable[Content], sample: Sequence[Line], collector: EntryCollector
) -> None:
    """Parse `contents` with the layout that is inferred from `sample`, a prefix of them."""
    meaning = _infer_multiword_meaning(sample)
    for content in contents:
        if isinstance(content, WordRun):
            collector.add_run(content)
            continue
        line_number, raw_text = content
        text = _strip_delimiters(raw_text)
        tokens = text.replace(",", " ").split()
        if text.endswith(":"):
            collector.skip_entry(line_number, text, SkipReason.HEADING)
        elif match := _match_definition(text, meaning):
            collector.add_entry(line_number, match[1], match[2].strip('"'))
        elif meaning is _MultiwordMeaning.WORD_ROW or _is_word_row(tokens):
            collector.entry_noun = "item"
            for token in tokens:
                collector.add_entry(line_number, token)
        else:
            collector.add_entry(line_number, text)


def _strip_delimiters(text: str) -> str:
    return text.strip().strip(",;\t ")


def _match_definition(text: str, meaning: _MultiwordMeaning) -> re.Match[str] | None:
    """Match `text` as a word (group 1) and its definition (group 2)."""
    if match := _MARKED_DEFINITION_PATTERN.fullmatch(text):
        return match
    match = _UNMARKED_DEFINITION_PATTERN.fullmatch(text)
    if match and (
        meaning is _MultiwordMeaning.DEFINITION or (match[1].isupper() and not match[2].isupper())
    ):
        return match
    return None


def _is_word_row(tokens: list[str]) -> bool:
    """Return whether `tokens` cannot be a phrase, whatever the other lines are."""
    return (
        is_word_sequence(tokens)
        and tokens == sorted(tokens)
        and (len(tokens) > 3 or len(set(map(len, tokens))) == 1)
    )


def _infer_multiword_meaning(sample: Sequence[Line]) -> _MultiwordMeaning:
    """Raise InvalidInputError if most lines have several words whose meaning is ambiguous."""
    lines = [Line(number, _strip_delimiters(text)) for number, text in sample]
    multiword_lines = [
        line
        for line in lines
        if _UNMARKED_DEFINITION_PATTERN.fullmatch(line.text)
        and not _match_definition(line.text, _MultiwordMeaning.PHRASE)
    ]
    tokens = [token for _, text in lines for token in text.split()]
    if multiword_lines and all(len(extract_word(token) or "") == 2 for token in tokens):
        return _MultiwordMeaning.WORD_ROW
    if not multiword_lines or 2 * len(multiword_lines) < len(lines):
        return _MultiwordMeaning.PHRASE
    if is_word_sequence(tokens):
        return _MultiwordMeaning.WORD_ROW
    prose_count = sum(bool(_FUNCTION_WORD_PATTERN.search(text)) for _, text in multiword_lines)
    if 3 * prose_count >= len(multiword_lines):
        return _MultiwordMeaning.DEFINITION
    if all(_is_word_row(text.split()) for _, text in multiword_lines):
        return _MultiwordMeaning.WORD_ROW
    line_number, text = multiword_lines[0]
    raise InvalidInputError(
        f'Line {line_number}: "{truncate_text(text)}" may be several words, a phrase, or a word '
        "and its definition. Put commas between words, or a colon before each definition."
    )
