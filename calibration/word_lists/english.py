"""Selects the English words: the bundled list, its modern additions and the everyday list."""

import gzip
from collections.abc import Collection, Iterable, Mapping

import msgspec

from calibration.word_lists.inflection import generate_inflections
from calibration.word_lists.sources import PackageCache, read_project_words
from calibration.word_lists.wordnet import Lexeme
from companion.rules.edition import ENGLISH

SCOWL_SPELLINGS = (
    "english",
    "american",
    "british",
    "british_z",
    "variant_1",
    "variant_2",
    "british_variant_1",
    "british_variant_2",
)
MAX_BUNDLED_LEVEL = 60
MAX_EVERYDAY_LEVEL = 50
MODERN_WORD_LEVEL = 50
COMMON_TWO_LETTER_LEVEL = 20
ADDITIONAL_WORDS = ("ok", "ew", "ze", "zen")


def read_scowl_levels(cache: PackageCache) -> dict[str, int]:
    """Return the level of each lowercase SCOWL word up to MAX_BUNDLED_LEVEL; lower is commoner.

    Two-letter entries are skipped, because they include words that are not playable.
    """
    levels: dict[str, int] = {}
    for spelling in SCOWL_SPELLINGS:
        for path in (cache.fetch_debian("scowl") / "dict/scowl").glob(f"{spelling}-words.*"):
            if (level := int(path.suffix[1:])) <= MAX_BUNDLED_LEVEL:
                for entry in path.read_text("utf-8").split():
                    if len(entry) >= 3 and entry.isalpha() and entry.islower():
                        word = ENGLISH.normalize_spelling(entry).lower()
                        levels[word] = min(level, levels.get(word, level))
    return levels


def build_bundled_words(cache: PackageCache, scowl_words: Iterable[str]) -> set[str]:
    """Return npm's list with `scowl_words`, which include common words that it censors."""
    npm_words = (cache.fetch_npm("word-list") / "words.txt").read_text("utf-8").split()
    return {*npm_words, *scowl_words, *ADDITIONAL_WORDS}


def select_modern_words(cache: PackageCache, lexemes: Iterable[Lexeme]) -> set[str]:
    """Return the forms of `lexemes` that wordfreq lists.

    wordfreq cannot be taken whole, because it also lists names and misspellings.
    """
    path = cache.fetch_pypi("wordfreq") / "wordfreq/data/large_en.msgpack.gz"
    _header, *buckets = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
    attested_words = {word for bucket in buckets for word in bucket}
    return {form for lexeme in lexemes for form in _list_forms(lexeme)} & attested_words


def assign_levels(scowl_levels: Mapping[str, int], modern_words: Iterable[str]) -> dict[str, int]:
    """Extend `scowl_levels` to `modern_words` and to the common words that SCOWL omits."""
    return (
        dict(scowl_levels)
        | {word: min(scowl_levels.get(word, 100), MODERN_WORD_LEVEL) for word in modern_words}
        | dict.fromkeys(read_project_words("common_short_words.txt"), COMMON_TWO_LETTER_LEVEL)
    )


def select_everyday_words(
    levels: Mapping[str, int], lexemes: Iterable[Lexeme], offensive_words: Collection[str]
) -> set[str]:
    """Return the words up to MAX_EVERYDAY_LEVEL, and their inflections at any of `levels`."""
    words = {word for word, level in levels.items() if level <= MAX_EVERYDAY_LEVEL}
    words.difference_update(offensive_words)
    inflections = {
        form
        for lexeme in lexemes
        if lexeme.lemma in words and len(lexeme.lemma) > 2
        for form in _list_forms(lexeme)
        if form in levels and form not in offensive_words
    }
    return words | inflections


def _list_forms(lexeme: Lexeme) -> list[str]:
    regular_forms = (form for form, _ in generate_inflections(lexeme.lemma, lexeme.part_of_speech))
    return [lexeme.lemma, *regular_forms, *lexeme.irregular_forms]
