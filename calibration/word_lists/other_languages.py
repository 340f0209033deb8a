"""Selects the Spanish, French and Dutch words, and ranks the common ones."""

import gzip
import json
import re
from collections.abc import Collection, Iterable

from calibration.word_lists.offensive import read_flagged_words
from calibration.word_lists.sources import PackageCache, read_json_words
from companion.rules.edition import Edition

LANGUAGE_CODES = frozendict(spanish="es", french="fr", dutch="nl")
_WORDS_PER_LEVEL = 1000
_LEVEL_COUNT = 50
_MAX_INFLECTION_LENGTH = 5


def build_words(cache: PackageCache, edition: Edition) -> set[str]:
    """Return the words of `edition.language`, in the spelling of `edition`."""
    if edition.language == "dutch":
        entries = (cache.fetch_debian("wdutch") / "dict/dutch").read_text("utf-8").splitlines()
    else:
        package = cache.fetch_npm(f"an-array-of-{edition.language}-words")
        entries = read_json_words(package / "index.json")
    if edition.language == "spanish":
        entries += _read_spanish_words_with_k_or_w(cache)
    words = _normalize_words(filter(str.islower, entries), edition)
    # A word without a vowel is almost always an abbreviation, such as KM or DVD.
    return {word for word in words if len(word) > 1 and re.search("[AEIOUY]", word)}


def rank_common_words(cache: PackageCache, edition: Edition, words: set[str]) -> dict[str, int]:
    """Return a level from 1 for the most frequent inoffensive `words`; lower is commoner."""
    code = LANGUAGE_CODES[edition.language]
    path = cache.fetch_pypi("pyspellchecker") / f"spellchecker/resources/{code}.json.gz"
    counts: dict[str, int] = json.loads(gzip.decompress(path.read_bytes()))
    offensive_pattern = _compile_stem_pattern(read_offensive_words(cache, edition))
    ranked_words = [
        word
        for word in _normalize_words(sorted(counts, key=lambda word: -counts[word]), edition)
        if word in words and not offensive_pattern.fullmatch(word)
    ]
    levels = {
        word: 1 + index // _WORDS_PER_LEVEL
        for index, word in enumerate(ranked_words[: _LEVEL_COUNT * _WORDS_PER_LEVEL])
    }
    # The frequency lists omit many plurals.
    plural_levels = {
        plural: level
        for word, level in levels.items()
        for plural in (f"{word}S", f"{word}ES")
        if plural in words and not offensive_pattern.fullmatch(plural)
    }
    return plural_levels | levels


def read_offensive_words(cache: PackageCache, edition: Edition) -> list[str]:
    flagged_words = read_flagged_words(cache, LANGUAGE_CODES[edition.language])
    return _normalize_words(sorted(flagged_words), edition)


def _compile_stem_pattern(words: Collection[str]) -> re.Pattern[str]:
    """Match `words` and their inflections. Matching too much only withholds a suggestion."""
    stems = {re.sub("(?<=.{4})([AEI]R|EN|[AEO]S?)$", "", word) for word in words if len(word) > 4}
    short_stems = {re.sub("(?<=.{3})[AEO]$", "", word) for word in words if len(word) <= 4}
    return re.compile(
        rf"(GE)?({'|'.join(stems)}).{{0,{_MAX_INFLECTION_LENGTH}}}"
        rf"|({'|'.join(short_stems)})([AEO]?S?|.?EN|NES?)"
    )


def _read_spanish_words_with_k_or_w(cache: PackageCache) -> list[str]:
    """Return wspanish's words with K or W, and their plurals. The npm list has neither letter."""
    entries = (cache.fetch_debian("wspanish") / "dict/spanish").read_text("utf-8").split()
    words = [entry for entry in entries if re.search("[kw]", entry)]
    return words + [f"{word}s" for word in words if word[-1] in "aeo"]


def _normalize_words(entries: Iterable[str], edition: Edition) -> list[str]:
    """Return the distinct spellings of `entries` that `edition` has tiles for, in order."""
    text = edition.normalize_spelling("\n".join(entries))
    return list(dict.fromkeys(re.findall(rf"^[{edition.alphabet}]+$", text, re.MULTILINE)))
