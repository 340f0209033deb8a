"""A lookup: everything that the players are told about one word."""

from dataclasses import dataclass
from typing import Any

from companion.rules.dictionary import Dictionary
from companion.rules.suggestions import suggest_words


@dataclass(frozen=True)
class WordLookup:
    word: str
    """In normalized spelling."""
    is_valid: bool
    is_too_short: bool
    is_rare: bool
    """True for a valid word whose definition is shown without being requested."""
    is_only_in_bundled: bool
    """True if the everyday dictionary rejects the word and the bundled list has it."""
    definition: str | None
    """None if the word is rejected or has no definition."""
    suggestions: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the JSON object that `companion word --json` prints."""
        return {
            "word": self.word,
            "valid": self.is_valid,
            "definition": self.definition,
            "suggestions": list(self.suggestions),
            "rare": self.is_rare,
            "in_bundled": self.is_only_in_bundled,
        }


def look_up_word(text: str, dictionary: Dictionary, min_word_length: int = 1) -> WordLookup:
    """Look up `text`, in any letter case. As in a verdict, a word that is too short is invalid."""
    word = dictionary.edition.normalize_spelling(text.strip())
    is_too_short = len(word) < min_word_length
    is_valid = word in dictionary and not is_too_short
    suggestions = [] if is_valid else suggest_words(word, dictionary, max(min_word_length, 2))
    return WordLookup(
        word,
        is_valid,
        is_too_short,
        is_rare=is_valid and dictionary.is_rare(word),
        is_only_in_bundled=not is_too_short and dictionary.is_only_in_bundled(word),
        definition=dictionary.get_definition(word) if is_valid else None,
        suggestions=tuple(suggestions),
    )
