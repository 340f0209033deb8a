"""Suggests the valid words that a rejected word is a near miss of."""

from collections.abc import Iterator
from itertools import product

from companion.rules.dictionary import Dictionary, find_bundled_dictionary
from companion.rules.word_data import MAX_COMMON_LEVEL, get_level, is_offensive

MAX_SUGGESTION_COUNT = 3
MAX_MISSPELLING_LENGTH = 30

_UNRANKED_LEVEL = 100
_VOWELS = "AEIOUY"
# Spellings of one sound, either of which may be written for the other.
_HOMOPHONE_SPELLINGS = (
    ("F", "PH"),
    ("K", "CH"),
    ("K", "C"),
    ("S", "C"),
    ("Z", "S"),
    ("N", "Ñ"),
    ("ITE", "IGHT"),
)
_MIN_LENGTH_FOR_TWO_EDITS = 6


def suggest_words(word: str, dictionary: Dictionary, min_word_length: int = 2) -> list[str]:
    """Return up to three words of `dictionary` that are near `word`, common words first."""
    word = dictionary.edition.normalize_spelling(word)
    if not word.isalpha() or len(word) > MAX_MISSPELLING_LENGTH:
        return []

    def rank_candidates(costs: dict[str, int]) -> list[str]:
        levels = {
            candidate: level
            for candidate in costs
            if candidate != word and len(candidate) >= min_word_length and candidate in dictionary
            if (level := _get_suggestion_level(candidate, dictionary)) is not None
        }
        return sorted(levels, key=lambda c: (levels[c] > MAX_COMMON_LEVEL, costs[c], levels[c], c))

    likely_edits = set(_generate_likely_edits(word))
    other_edits = _generate_single_edits(word, dictionary.edition.alphabet)
    suggestions = rank_candidates(dict.fromkeys(other_edits, 1) | dict.fromkeys(likely_edits, 0))
    if not suggestions and len(word) >= _MIN_LENGTH_FOR_TWO_EDITS:
        double_edits = (edit for first in likely_edits for edit in _generate_likely_edits(first))
        suggestions = rank_candidates(dict.fromkeys(double_edits, 0))
    return suggestions[:MAX_SUGGESTION_COUNT]


def _get_suggestion_level(word: str, dictionary: Dictionary) -> int | None:
    """Return the level of `word`, or None if it may be offensive."""
    language = dictionary.edition.language
    # The language of a custom edition can be unknown, so the English list applies to all.
    if is_offensive(word, language):
        return None
    if (level := get_level(word, language)) is not None:
        return level
    # The bundled lists have obscure slurs that no list of offensive words covers.
    bundled = find_bundled_dictionary(dictionary.edition)
    is_unreviewed = bundled is not None and len(word) > 2 and word in bundled
    return None if is_unreviewed and word not in dictionary.allowed else _UNRANKED_LEVEL


def _generate_single_edits(word: str, alphabet: str) -> Iterator[str]:
    """Yield `word` with one letter deleted, replaced or inserted."""
    for index, letter in product(range(len(word) + 1), ("", *alphabet)):
        yield word[:index] + letter + word[index + 1 :]
        yield word[:index] + letter + word[index:]


def _generate_likely_edits(word: str) -> Iterator[str]:
    """Yield `word` with one transposition, doubling, undoubling, vowel or homophone changed."""
    for index, letter in enumerate(word):
        head, next_letter, tail = word[:index], word[index + 1 : index + 2], word[index + 1 :]
        yield head + next_letter + letter + tail[1:]
        yield head + tail if letter == next_letter else head + letter * 2 + tail
        if letter in _VOWELS:
            yield from (head + vowel + tail for vowel in _VOWELS)
        for pair in _HOMOPHONE_SPELLINGS:
            for old, new in (pair, pair[::-1]):
                if word.startswith(old, index):
                    yield head + new + word[index + len(old) :]
