"""String formatting for messages that are shown to players."""

from collections.abc import Sequence


def sanitize_text(text: str) -> str:
    """Return `text` as one line without control characters, safe to print to a terminal."""
    return "".join(
        character if character.isprintable() else " " if character.isspace() else "?"
        for character in text
    )


def truncate_text(text: str, max_length: int = 40) -> str:
    """Return `text` sanitized and cut to `max_length` characters, followed by "..." if cut."""
    return sanitize_text(text if len(text) <= max_length else text[:max_length] + "...")


def format_count(count: int, noun: str) -> str:
    """Return `count` and `noun`, pluralized if necessary: "1 tile", "1,000 tiles"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(items: Sequence[str]) -> str:
    """Join `items`, which must not be empty, as "A, B and C"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
