"""Detects the title lines at the top of a word list."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from companion.rules.word_list.entries import Line, extract_word, is_word_sequence

MAX_TITLE_LINE_COUNT = 5
WORD_COLUMN_PATTERN = re.compile(
    r"(the |head|key)?(word|term|lemma|entry|palabra|mot|woord|sana|wort)(s|en|t)?"
    r"([ _]?(list|text|form))?|spelling|vocabulary",
    re.IGNORECASE,
)

_TITLE_SUFFIX_PATTERN = re.compile(r"\b(words|(word)?list|dictionary|lexicon)\W*$", re.IGNORECASE)
_DELIMITER_PATTERN = re.compile(r"[\t,;|]")

type _LetterCase = tuple[bool, bool]


def count_title_lines(sample: Sequence[Line]) -> int:
    """Return how many leading lines of `sample`, which omits blank lines, are not entries."""
    gaps = [second.number - first.number > 1 for first, second in pairwise(sample)]
    # In a double-spaced list, a blank line does not end a title.
    is_double_spaced = len(gaps) > 1 and all(gaps)
    first_block_length = gaps.index(True) + 1 if any(gaps) and not is_double_spaced else 0
    for index, line in enumerate(sample[: min(MAX_TITLE_LINE_COUNT, len(gaps))]):
        is_separated = index < first_block_length <= MAX_TITLE_LINE_COUNT
        body = [text.strip() for _, text in sample[index + 1 :]]
        if not _is_title(line.text.strip(), body, is_separated=is_separated):
            return index
    return min(MAX_TITLE_LINE_COUNT, len(gaps))


def _is_title(text: str, body: list[str], *, is_separated: bool) -> bool:
    """Compare `text` with the `body` lines below it. `is_separated` if a blank line is between."""
    if not any(map(str.isalpha, text)) or text.endswith(":"):
        return True
    if (first_field := _DELIMITER_PATTERN.split(text)[0]) != text and len(first_field.split()) < 2:
        return False
    head_case, tail_case = _get_letter_cases(text)
    # Reversed, so that a tie is resolved in favor of the last line.
    body_head_case, body_tail_case = Counter(map(_get_letter_cases, body[::-1])).most_common()[0][0]
    if tail_case is None:
        if head_case != body_head_case:
            is_only_exception = len(body) > 2 and all(map(str.isupper, body))
            return is_separated or is_only_exception or bool(WORD_COLUMN_PATTERN.fullmatch(text))
        # In a sorted list, WORD is an entry.
        return bool(WORD_COLUMN_PATTERN.fullmatch(text)) and (is_separated or text > body[0])
    if head_case != body_head_case:
        return True
    has_keyword = bool(_TITLE_SUFFIX_PATTERN.search(text))
    if tail_case == body_tail_case:
        return has_keyword and (is_separated or tail_case == head_case)
    return has_keyword or (is_separated and not is_word_sequence(text.split()))


def _get_letter_cases(text: str) -> tuple[_LetterCase, _LetterCase | None]:
    """Return the case of the first word of `text`, and that of the remainder if it has letters."""
    head, *tail = re.split(r"[\s,;|]+", text.lstrip("0123456789,;|\t "), maxsplit=1)
    head = extract_word(head) or head
    has_tail = any(map(str.isalpha, "".join(tail)))
    tail_case = (not tail[0].isupper(), tail[0].isupper()) if has_tail else None
    return (head.islower(), head.isupper()), tail_case
