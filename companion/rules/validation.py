"""Validation and normalization of names, words and other short strings that users supply."""

import unicodedata

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text

MAX_NAME_LENGTH = 40
MAX_TEXT_LENGTH = 200

# The Unicode categories of control characters and surrogates.
_UNPRINTABLE_CATEGORIES = ("Cc", "Cs")


def normalize_text(text: str, field_name: str) -> str:
    """Return `text` in NFC form.

    Raise InvalidInputError, naming `field_name`, if `text` is too long or is not printable.
    """
    if len(text) > MAX_TEXT_LENGTH:
        raise InvalidInputError(
            f"{field_name} must be text of at most {MAX_TEXT_LENGTH} characters."
        )
    if any(unicodedata.category(character) in _UNPRINTABLE_CATEGORIES for character in text):
        raise InvalidInputError(f"{field_name} holds a character that cannot be shown.")
    return unicodedata.normalize("NFC", text)


def normalize_name(name: str) -> str:
    """Return the `name` of a player or tile set in NFC form, with its whitespace collapsed."""
    normalized = " ".join(normalize_text(name, "A name").split())
    if not 1 <= len(normalized) <= MAX_NAME_LENGTH:
        raise InvalidInputError(f"A name must have 1 to {MAX_NAME_LENGTH} characters.")
    return normalized


def normalize_word(word: str) -> str:
    """Return `word` stripped and in NFC form. Raise InvalidInputError unless it is all letters."""
    normalized = normalize_text(word, "A word").strip()
    if not normalized.isalpha():
        raise InvalidInputError(f'"{truncate_text(normalized)}" is not a word: use letters only.')
    return normalized
