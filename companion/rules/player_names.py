"""Decides whether two spellings name the same player."""

import unicodedata
from collections.abc import Collection

from companion.errors import InvalidInputError

_APOSTROPHE_TABLE = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'"))
# Unicode classifies these as letters or symbols, but they have no glyph.
_BLANK_CHARACTERS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


def compute_name_key(name: str) -> str:
    """Return `name` without differences of case, width, apostrophe or invisible characters."""
    visible = "".join(filter(_is_rendered, name)).translate(_APOSTROPHE_TABLE)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    # Database format 1 may hold invisible names, which must not all become one player.
    return " ".join(folded.split()) or name


def find_name(name: str, candidates: Collection[str]) -> str | None:
    """Return `name` if it is in `candidates`, or else the first one with its key, or None."""
    if name in candidates:
        return name
    key = compute_name_key(name)
    return next((other for other in candidates if compute_name_key(other) == key), None)


def validate_player_name(name: str) -> None:
    """Raise InvalidInputError if `name` has only spaces, marks and invisible characters."""
    categories = {unicodedata.category(character)[0] for character in filter(_is_rendered, name)}
    if categories <= {"Z", "M"}:
        raise InvalidInputError("A name must have at least one visible character.")


def _is_rendered(character: str) -> bool:
    return not (
        character in _BLANK_CHARACTERS
        or unicodedata.category(character) == "Cf"
        or "VARIATION SELECTOR" in unicodedata.name(character, "")
    )
