"""The parser of release 0.1, for the word lists that were stored with it.

A stored list is the uploaded bytes, so its words depend on the parser. Do not change this one.
"""

import re
from itertools import filterfalse, islice

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.sorted_lines import SortedLines
from companion.rules.word_list.decoding import decode_word_list
from companion.rules.word_list.entries import ParsedWordList, SkippedEntries, SkipReason

# An optionally quoted word, then an optional definition. In tab-separated data, the word must be
# the whole first column.
_ENTRY_PATTERN = re.compile(
    r"""["“'‘]?([^\W\d_]+)["”'’]?(?! +\w[^\t]*\t)(?:[\s,;:|]+(?:#.*|(.*)))?"""
)


def parse_version_1_word_list(data: bytes, edition: Edition) -> ParsedWordList:
    """Return the words in the file content `data` that the tiles of `edition` can spell."""
    lines = list(map(str.strip, decode_word_list(data).strip().splitlines()))
    nonblank_line_count = len(lines) - lines.count("")
    if _starts_with_title(lines):
        del lines[0]
    entries, definitions = _parse_entries(lines)
    common_words = _exclude_proper_nouns(entries)
    capitalized_line_count = len(entries) - len(common_words)
    text = "\n".join(common_words)
    # Freeing these lists before the words are allocated halves the peak memory use.
    del lines, entries, common_words
    words = _extract_playable_words(text, edition)
    if not words:
        raise InvalidInputError(
            f"No line holds a word that the {edition.name} tiles can spell. "
            "A word list has one word a line."
        )
    defined_words = edition.normalize_spelling("\n".join(definitions)).splitlines()
    other_line_count = nonblank_line_count - len(words) - capitalized_line_count
    return ParsedWordList(
        words=SortedLines.from_batches([words]),
        definitions=dict(zip(defined_words, definitions.values(), strict=True)),
        skipped=(
            SkippedEntries(SkipReason.CAPITALIZED, capitalized_line_count),
            SkippedEntries(SkipReason.NOT_LETTERS, other_line_count),
        ),
    )


def _starts_with_title(lines: list[str]) -> bool:
    """Return whether `lines[0]` is a title, judged by a blank line, its case and its word count."""
    if not (next_line := next(filter(None, islice(lines, 1, None)), "")):
        return False
    title, entry = lines[0].split(), next_line.split()
    # In a double-spaced list, a blank line after the first line does not indicate a title.
    is_separated = not lines[1] and lines[3:4] != [""]
    title_case, entry_case = ((word.islower(), word.isupper()) for word in (title[0], entry[0]))
    if title_case == entry_case:
        return is_separated and len(title) > 1
    return is_separated or len(title) > len(entry) == 1


def _parse_entries(lines: list[str]) -> tuple[list[str], dict[str, str]]:
    """Return the first word of each of `lines` that has one, and the definitions by word."""
    entries = list(filter(str.isalpha, lines))
    definitions = {}
    for match in filter(None, map(_ENTRY_PATTERN.fullmatch, filterfalse(str.isalpha, lines))):
        entries.append(match[1])
        if definition := (match[2] or "").strip('"'):
            definitions[match[1]] = definition
    return entries, definitions


def _exclude_proper_nouns(entries: list[str]) -> list[str]:
    """Return the lowercase `entries` if they are more than a third of the total, otherwise all."""
    lowercase_entries = list(filter(str.islower, entries))
    return lowercase_entries if 3 * len(lowercase_entries) > len(entries) else entries


def _extract_playable_words(text: str, edition: Edition) -> list[str]:
    """Return the normalized lines of `text` that contain only letters of `edition`."""
    text = edition.normalize_spelling(text)
    if re.fullmatch(rf"[{edition.alphabet}\n]*", text):
        return text.split()
    return re.findall(rf"^[{edition.alphabet}]+$", text, re.MULTILINE)
