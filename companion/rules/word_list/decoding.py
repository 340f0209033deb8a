"""Decodes a word list file, and rejects the files that cannot be parsed as one."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text
from companion.rules.text_decoding import decode_text

MAX_WORD_LIST_BYTES = 100_000_000
MAX_WORD_LIST_LINES = 6_000_000
MAX_LINE_LENGTH = 5_000_000

_BATCH_LENGTH = 1_000_000
"""Characters that are split into lines at a time, since each string has 50 bytes of overhead."""
# The line boundaries of str.splitlines, and the doubled carriage return of a bad conversion.
_LINE_END_PATTERN = re.compile(r"\r{0,2}\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")

# The start of a Hunspell .dic file, or an affix rule of a .aff file.
_HUNSPELL_PATTERN = re.compile(r"\A\s*\d+\s*[\r\n](?s:.*?)\w/\w|^[PS]FX \S+ [YN] \d", re.MULTILINE)
_HUNSPELL_SEARCH_LENGTH = 10_000
# The accented letters of Mac Roman and the DOS code pages, as Windows-1252 decodes them.
_MOJIBAKE_PATTERN = re.compile(
    r"[a-z][ŠŒŽŸ]|[A-Za-z][€‚ƒ„†‡ˆ‰‹˜›¤¥‘“”•–—…][A-Za-z]|[A-Za-z][€ƒ„ˆ‰]|[€ƒ‡ˆ‰][A-Za-z]"
)


def decode_word_list(data: bytes) -> str:
    """Return `data` as NFC text, after checking its size and format."""
    if len(data) > MAX_WORD_LIST_BYTES:
        raise InvalidInputError(
            f"The word list is over the limit of {MAX_WORD_LIST_BYTES // 10**6} MB."
        )
    text = unicodedata.normalize("NFC", decode_text(data))
    if not (content := text.strip()):
        raise InvalidInputError("The word list is empty.")
    if max(content.count("\n"), content.count("\r")) >= MAX_WORD_LIST_LINES:
        raise InvalidInputError(
            f"The word list is over the limit of {MAX_WORD_LIST_LINES:,} lines."
        )
    if _HUNSPELL_PATTERN.search(content[:_HUNSPELL_SEARCH_LENGTH]):
        raise InvalidInputError(
            "This is a Hunspell dictionary: it holds only stems, so it would reject CATS. "
            "Use a list of whole words."
        )
    return text


def split_line_batches(text: str) -> Iterator[list[str]]:
    """Yield the lines of `text` in consecutive batches. Raise if one is over MAX_LINE_LENGTH."""
    start = 0
    while start < len(text):
        max_end = start + _BATCH_LENGTH + MAX_LINE_LENGTH + len("\r\r\n")
        line_end = _LINE_END_PATTERN.search(text, start + _BATCH_LENGTH, max_end)
        end = line_end.end() if line_end else max_end
        lines = text[start:end].replace("\r\r\n", "\n").splitlines()
        # Every other line of the batch is within _BATCH_LENGTH.
        if len(lines[-1]) > MAX_LINE_LENGTH:
            raise InvalidInputError(
                f"A line of the word list is over the limit of {MAX_LINE_LENGTH:,} characters. "
                "Put one word on each line."
            )
        yield lines
        start = end


def reject_mojibake(text: str, byte_count: int) -> None:
    """Raise InvalidInputError if `text`, decoded from `byte_count` bytes, has misdecoded words."""
    # Only a single-byte code page can be mistaken for another.
    if text.isascii() or len(text) != byte_count or not _MOJIBAKE_PATTERN.search(text):
        return
    for line_number, line in enumerate(chain.from_iterable(split_line_batches(text)), 1):
        # Definitions, which follow a space, can contain dashes and quotes between letters.
        for field in re.split("[,;]", line.split("\t")[0]):
            if _MOJIBAKE_PATTERN.search(token := field.strip().partition(" ")[0]):
                raise InvalidInputError(
                    f'Line {line_number}: "{truncate_text(token)}" has a garbled letter, so the '
                    "file is in an old encoding such as Mac Roman. Save it as UTF-8."
                )
