"""Collects the words, definitions and skipped entries that a word list's parsers produce."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import compress, count, pairwise
from operator import not_
from typing import NamedTuple

from companion.rules.edition import Edition
from companion.rules.sorted_lines import SortedLines
from companion.rules.text import truncate_text

MAX_EXAMPLE_COUNT = 3
SAMPLE_LINE_COUNT = 200
"""The number of lines from which the layout of a file is inferred."""
_BATCH_WORD_COUNT = 50_000

# An optionally quoted word. Tournament lists append marks such as # and + to some words.
WORD_REGEX = r"""["“'‘]?([^\W\d_]+)[#+*$^†]*["”'’]?"""
_WORD_PATTERN = re.compile(WORD_REGEX)


class Line(NamedTuple):
    number: int
    """One-based."""
    text: str


@dataclass(frozen=True, slots=True)
class WordRun:
    """Consecutive lines that have only letters. Most lists are such runs, parsed in bulk."""

    first_line_number: int
    words: list[str]


type Content = tuple[int, str] | WordRun
"""A line with its number, or a run of lines."""


def expand_runs(contents: Iterable[Content]) -> Iterator[tuple[int, str]]:
    """Yield each line of `contents` with its number."""
    for content in contents:
        if isinstance(content, WordRun):
            yield from enumerate(content.words, content.first_line_number)
        else:
            yield content


class SkipReason(StrEnum):
    """The values are shown to players."""

    COMMENT = "a comment"
    HEADING = "a title or header"
    PHRASE = "more than one word"
    CAPITALIZED = "capitals, taken for a name or abbreviation"
    NOT_LETTERS = "not letters only"
    NO_TILE = "a letter that has no tile"


@dataclass
class SkippedEntries:
    """The entries that were skipped for one reason."""

    reason: SkipReason
    entry_count: int = 0
    examples: list[Line] = field(default_factory=list)
    """Up to MAX_EXAMPLE_COUNT entries, truncated."""

    @property
    def sentence(self) -> str:
        examples = ", ".join(f'"{text}" (line {number})' for number, text in self.examples)
        suffix = ", ..." if self.entry_count > len(self.examples) else "."
        return f"Skipped {self.entry_count:,} for {self.reason}: {examples}{suffix}"


class ParsedWordList(NamedTuple):
    words: SortedLines
    definitions: dict[str, str]
    skipped: tuple[SkippedEntries, ...]
    entry_noun: str = "line"
    """What `skipped` counts: "line", or "item" if a line can hold several words."""


def extract_word(text: str) -> str | None:
    """Return `text` without its quotes and marks, or None if it is not exactly one word."""
    if text.isalpha():
        return text
    match = _WORD_PATTERN.fullmatch(text)
    return match[1] if match else None


def is_word_sequence(tokens: Sequence[str]) -> bool:
    """Return whether `tokens` are three or more words, sorted or all of the same length."""
    words = [word.upper() for word in map(extract_word, tokens) if word]
    return (
        len(words) == len(tokens) > 2
        and len(set(words)) * 2 > len(words)
        and (
            all(first <= second for first, second in pairwise(words))
            or len(set(map(len, words))) == 1
        )
    )


class _WordBatch(NamedTuple):
    text: str
    """The words, joined by newlines to save the overhead of a string for each."""
    line_numbers: Sequence[int]
    lowercase_count: int

    @classmethod
    def pack(cls, words: list[str], line_numbers: Sequence[int]) -> _WordBatch:
        return cls("\n".join(words), line_numbers, sum(map(str.islower, words)))


class EntryCollector:
    def __init__(self) -> None:
        self.entry_noun = "line"
        self._batches: list[_WordBatch] = []
        self._pending_words: list[str] = []
        self._pending_line_numbers = array("I")
        self._definitions: dict[str, str] = {}
        self._skipped: dict[SkipReason, SkippedEntries] = {}

    def add_entry(self, line_number: int, text: str, definition: str = "") -> None:
        """Add `text` if it is one word, and otherwise record it as skipped."""
        if word := extract_word(text):
            self._pending_words.append(word)
            self._pending_line_numbers.append(line_number)
            if len(self._pending_words) >= _BATCH_WORD_COUNT:
                self._pack_pending_words()
            # A field without letters is a frequency or a score.
            if definition and any(map(str.isalpha, definition)):
                self._definitions[word] = definition
        else:
            is_phrase = len(text.split()) > 1
            reason = SkipReason.PHRASE if is_phrase else SkipReason.NOT_LETTERS
            self.skip_entry(line_number, text, reason)

    def add_run(self, run: WordRun) -> None:
        self._pending_words += run.words
        self._pending_line_numbers.extend(
            range(run.first_line_number, run.first_line_number + len(run.words))
        )
        if len(self._pending_words) >= _BATCH_WORD_COUNT:
            self._pack_pending_words()

    def skip_entry(self, line_number: int, text: str, reason: SkipReason) -> None:
        if reason not in self._skipped:
            self._skipped[reason] = SkippedEntries(reason)
        skipped = self._skipped[reason]
        skipped.entry_count += 1
        if len(skipped.examples) < MAX_EXAMPLE_COUNT:
            skipped.examples.append(Line(line_number, truncate_text(text.strip())))

    def build_word_list(self, edition: Edition) -> ParsedWordList:
        """Return the words that `edition` can spell, in its spelling. This consumes the entries."""
        self._pack_pending_words()
        self._remove_proper_nouns()
        words = SortedLines.from_batches(self._pop_playable_words(edition))
        definitions = {
            edition.normalize_spelling(word): definition
            for word, definition in self._definitions.items()
        }
        return ParsedWordList(words, definitions, tuple(self._skipped.values()), self.entry_noun)

    def _pack_pending_words(self) -> None:
        if self._pending_words:
            self._batches.append(_WordBatch.pack(self._pending_words, self._pending_line_numbers))
            self._pending_words, self._pending_line_numbers = [], array("I")

    def _remove_proper_nouns(self) -> None:
        """Skip the words with capitals if more than a third of all words are lowercase."""
        word_count = sum(len(batch.line_numbers) for batch in self._batches)
        if not word_count / 3 < sum(batch.lowercase_count for batch in self._batches) < word_count:
            return
        for index, batch in enumerate(self._batches):
            words = batch.text.split("\n")
            mask = self._skip_mismatches(words, batch, str.islower, SkipReason.CAPITALIZED)
            line_numbers = array("I", compress(batch.line_numbers, mask))
            self._batches[index] = _WordBatch.pack(list(compress(words, mask)), line_numbers)
        self._batches = [batch for batch in self._batches if batch.line_numbers]
        self._definitions = {
            word: definition for word, definition in self._definitions.items() if word.islower()
        }

    def _pop_playable_words(self, edition: Edition) -> Iterator[list[str]]:
        """Remove each batch, and yield its normalized words that `edition` can spell."""
        word_pattern = re.compile(f"[{edition.alphabet}]+")
        batch_pattern = re.compile(rf"[{edition.alphabet}\n]+")
        while self._batches:
            batch = self._batches.pop(0)
            text = edition.normalize_spelling(batch.text)
            words = text.split("\n")
            if batch_pattern.fullmatch(text) and all(words):
                yield words
            else:
                reason = SkipReason.NO_TILE
                mask = self._skip_mismatches(words, batch, word_pattern.fullmatch, reason)
                yield list(compress(words, mask))

    def _skip_mismatches(
        self,
        words: list[str],
        batch: _WordBatch,
        is_match: Callable[[str], object],
        reason: SkipReason,
    ) -> bytes:
        """Skip the `words` of `batch` that fail `is_match`, and return the mask of the others."""
        mask = bytes(map(bool, map(is_match, words)))
        for index in compress(count(), map(not_, mask)):
            self.skip_entry(batch.line_numbers[index], words[index], reason)
        return mask
