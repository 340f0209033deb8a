"""A dictionary: a built-in or imported word list, with the table's allowed and banned words."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from companion.rules.edition import DUTCH, EDITIONS, ENGLISH, FRENCH, SPANISH, Edition
from companion.rules.text import format_count
from companion.rules.word_data import (
    MAX_COMMON_LEVEL,
    get_english_definition,
    get_level,
    is_offensive,
    load_lines,
)
lazy from companion.rules.word_list import parse_word_list
lazy from companion.rules.word_list.entries import SkippedEntries, SkipReason
lazy from companion.rules.word_list.version_1 import parse_version_1_word_list

BUNDLED_NAME = "bundled"
EVERYDAY_NAME = "everyday"
BUILT_IN_NAMES = (BUNDLED_NAME, EVERYDAY_NAME)
BUNDLED_LANGUAGES = tuple(edition.language for edition in (ENGLISH, SPANISH, FRENCH, DUTCH))
LATEST_PARSER_VERSION = 2
SAMPLE_WORD_COUNT = 8


@dataclass(frozen=True, eq=False)
class Dictionary:
    """A set of valid words. Each lookup first applies `edition.normalize_spelling` to the word."""

    name: str
    words: Collection[str] = field(repr=False)
    """In normalized spelling. Built-in and imported lists iterate in sorted order."""
    edition: Edition = ENGLISH
    definitions: Mapping[str, str] = field(default_factory=dict, repr=False)
    allowed: frozenset[str] = frozenset()
    """House words that are valid even if they are not in `words`."""
    banned: frozenset[str] = frozenset()
    """House words that are invalid even if they are in `words` or `allowed`."""
    modern_words: Collection[str] = field(default=(), repr=False)
    """Further valid words. Seeded evaluation grids sample `words`, so that list stays fixed."""
    is_everyday: bool = False

    def __contains__(self, word: str) -> bool:
        word = self.edition.normalize_spelling(word)
        return word not in self.banned and (word in self.allowed or self._is_listed(word))

    def __len__(self) -> int:
        house_words = self.allowed | self.banned
        house_word_delta = sum((word in self) - self._is_listed(word) for word in house_words)
        return len(self.words) + len(self.modern_words) + house_word_delta

    def get_definition(self, word: str) -> str | None:
        """Return the imported list's definition of `word`, or else the bundled English one."""
        word = self.edition.normalize_spelling(word)
        if word in self.definitions or self.edition.language != ENGLISH.language:
            return self.definitions.get(word)
        return get_english_definition(word)

    def is_rare(self, word: str) -> bool:
        """Return whether `word` is uncommon. This is known only in English."""
        if self.edition.language != ENGLISH.language:
            return False
        word = self.edition.normalize_spelling(word)
        level = get_level(word, ENGLISH.language)
        return level is None or level > MAX_COMMON_LEVEL

    def is_offensive(self, word: str) -> bool:
        """Return whether `word` is a listed slur or obscenity."""
        return is_offensive(self.edition.normalize_spelling(word), self.edition.language)

    def is_only_in_bundled(self, word: str) -> bool:
        """Return whether `word` is rejected only because this is the everyday dictionary."""
        word = self.edition.normalize_spelling(word)
        is_unlisted = word not in self and word not in self.banned
        return self.is_everyday and is_unlisted and word in load_bundled_dictionary()

    def list_two_letter_words(self) -> list[str]:
        letters = sorted(self.edition.alphabet)
        return [first + second for first in letters for second in letters if first + second in self]

    def with_house_words(self, allowed: Iterable[str], banned: Iterable[str]) -> Dictionary:
        """Return a copy in which `allowed` and `banned` override the existing house words.

        A word that is in both arguments is banned.
        """
        new_allowed = frozenset(map(self.edition.normalize_spelling, allowed))
        new_banned = frozenset(map(self.edition.normalize_spelling, banned))
        return replace(
            self,
            allowed=self.allowed | new_allowed,
            banned=(self.banned - new_allowed) | new_banned,
        )

    def _is_listed(self, word: str) -> bool:
        return word in self.words or word in self.modern_words


@cache
def load_bundled_dictionary() -> Dictionary:
    """Return the bundled English dictionary."""
    return Dictionary(BUNDLED_NAME, load_lines("words"), modern_words=load_lines("modern"))


def find_bundled_dictionary(edition: Edition) -> Dictionary | None:
    """Return the bundled dictionary of the language of `edition`, or None if it has none."""
    if edition.language == ENGLISH.language:
        return load_bundled_dictionary()
    if edition.language in BUNDLED_LANGUAGES:
        return Dictionary(BUNDLED_NAME, load_lines(edition.language), EDITIONS[edition.language])
    return None


def find_built_in_dictionary(name: str, edition: Edition) -> Dictionary | None:
    """Return the dictionary `name`, one of BUILT_IN_NAMES, or None if `edition` lacks it."""
    if name not in list_built_in_names(edition):
        return None
    if name == EVERYDAY_NAME:
        return Dictionary(EVERYDAY_NAME, load_lines("everyday"), is_everyday=True)
    return find_bundled_dictionary(edition)


def list_built_in_names(edition: Edition) -> tuple[str, ...]:
    """Return the names of the built-in dictionaries for `edition`, the default first."""
    if edition.language == ENGLISH.language:
        return BUILT_IN_NAMES
    return (BUNDLED_NAME,) if edition.language in BUNDLED_LANGUAGES else ()


@dataclass(frozen=True)
class ImportedWordList:
    dictionary: Dictionary
    skipped: tuple[SkippedEntries, ...]
    entry_noun: str
    """What `skipped` counts: "line" or "item"."""

    @property
    def word_count(self) -> int:
        """The number of distinct words."""
        return len(self.dictionary.words)

    @property
    def skipped_entry_count(self) -> int:
        return sum(group.entry_count for group in self.skipped)

    @property
    def sample_words(self) -> list[str]:
        """The first SAMPLE_WORD_COUNT words in alphabetical order."""
        return list(islice(self.dictionary.words, SAMPLE_WORD_COUNT))

    @property
    def summary(self) -> str:
        text = (
            f"Took {format_count(self.word_count, 'word')} "
            f"and skipped {format_count(self.skipped_entry_count, self.entry_noun)}"
        )
        for group in self.skipped:
            if group.reason is SkipReason.CAPITALIZED and group.entry_count:
                text += f" ({group.entry_count:,} with capitals, taken for names or abbreviations)"
        return text + "."


def import_word_list(
    data: bytes, name: str, edition: Edition, *, parser_version: int
) -> ImportedWordList:
    """Parse the file content `data` into a dictionary called `name`, spelled for `edition`.

    Pass LATEST_PARSER_VERSION for a new file. A stored list keeps its words only under the
    `parser_version` that first parsed it.
    """
    parse = parse_version_1_word_list if parser_version == 1 else parse_word_list
    parsed = parse(data, edition)
    dictionary = Dictionary(name, parsed.words, edition, parsed.definitions)
    return ImportedWordList(dictionary, parsed.skipped, parsed.entry_noun)
