"""Selects the slurs and obscenities, and the wider set of words that are never suggested."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from calibration.word_lists.inflection import generate_all_forms
from calibration.word_lists.sources import PackageCache, read_json_words, read_project_words
from calibration.word_lists.wordnet import Lexeme

# A word that contains one of these is offensive, whatever its prefix or suffix.
_OFFENSIVE_ROOT_PATTERN = re.compile(
    r"fuck|(?<!mi)shit(?!ake)|(?<!s)cunt|(?<!s)nigg(?!l)|bitch|whore|^slut|^wank|^piss|^porn"
    r"|(ass|arse)hole|cocksuck|bollock|^faggot"
)
_CUSS_ENTRY_PATTERN = re.compile(r"^ +'?([^\W\d_]+)'?: ([012])", re.MULTILINE)
_CUSS_FILE_NAMES = frozendict(en="index.js", es="es.js", fr="fr.js")
_CERTAIN_CUSS_RATING = 2


def read_flagged_words(cache: PackageCache, language_code: str) -> set[str]:
    """Return the words that the profanity packages list for `language_code`."""
    words = set(read_json_words(cache.fetch_npm("naughty-words") / f"{language_code}.json"))
    if file_name := _CUSS_FILE_NAMES.get(language_code):
        entries = _CUSS_ENTRY_PATTERN.findall((cache.fetch_npm("cuss") / file_name).read_text())
        words |= {word for word, rating in entries if int(rating) == _CERTAIN_CUSS_RATING}
    return {word.lower() for word in words if word.isalpha()}


def select_offensive_words(
    flagged_words: set[str], lexemes: Collection[Lexeme], all_words: Iterable[str]
) -> set[str]:
    """Return the English slurs and obscenities, with their inflections.

    These are `flagged_words`, and the words whose every sense in `lexemes` is offensive, corrected
    by the project's two lists.
    """
    flags_by_lemma: dict[str, list[bool]] = defaultdict(list)
    for lexeme in lexemes:
        flags_by_lemma[lexeme.lemma] += [sense.is_offensive for sense in lexeme.senses]
    wordnet_words = {lemma for lemma, flags in flags_by_lemma.items() if all(flags)}
    inoffensive_words = read_project_words("inoffensive_words.txt")
    inoffensive_forms = expand_inflections(inoffensive_words)
    words = expand_inflections((flagged_words | wordnet_words) - inoffensive_forms)
    words -= inoffensive_forms
    words |= expand_inflections(read_project_words("offensive_words.txt")) - inoffensive_words
    return words | set(filter(_OFFENSIVE_ROOT_PATTERN.search, all_words))


def select_sensitive_words(lexemes: Iterable[Lexeme]) -> set[str]:
    """Return the words that may be played but not suggested, since one meaning is offensive."""
    lemmas = {lexeme.lemma for lexeme in lexemes if lexeme.senses[0].is_offensive}
    return expand_inflections(lemmas | read_project_words("sensitive_words.txt"))


def expand_inflections(lemmas: Iterable[str]) -> set[str]:
    return {form for lemma in lemmas for form in generate_all_forms(lemma)}
