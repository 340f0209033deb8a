"""Parses and validates the names of a roster, which are pasted or uploaded as a CSV file."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.errors import InvalidInputError
from companion.rules.player_names import compute_name_key, validate_player_name
from companion.rules.text import format_list, truncate_text
from companion.rules.text_decoding import decode_text
from companion.rules.tournament.plan import MAX_ENTRANTS
from companion.rules.tournament.roster_layout import RosterLine, extract_names
from companion.rules.validation import normalize_name
from companion.rules.word_list.decoding import reject_mojibake

MAX_ROSTER_LENGTH = 1_000_000
"""In bytes for a file, and in characters for pasted text."""
# A list marker, or the apostrophe with which a CSV export keeps a name from being a formula.
_PREFIX_PATTERN = re.compile(r"\A(\d{1,3}[.)]\s+|\d{1,3}[.)](?=[^\W\d])|[-*•–]\s+|'(?=[-=+@]))")


class DuplicateName(NamedTuple):
    line: RosterLine
    first_line_number: int | None
    """None if the name is already on the tournament's roster."""


@dataclass(frozen=True)
class ParsedRoster:
    names: list[str] = field(default_factory=list)
    duplicates: list[DuplicateName] = field(default_factory=list)
    """The later occurrences of a name, which `names` omits."""
    skipped_lines: list[RosterLine] = field(default_factory=list)
    """Titles, headers, totals and rows without a name. Blank lines are not listed."""


def parse_roster_file(data: bytes, entered_names: Collection[str] = ()) -> ParsedRoster:
    """Decode `data`, and return `parse_roster` of its text."""
    _validate_length(len(data))
    text = decode_text(data)
    # reject_mojibake examines only the first word of each field.
    reject_mojibake(re.sub(r"[ \t]", ",", text), len(data))
    return parse_roster(text, entered_names)


def parse_roster(text: str, entered_names: Collection[str] = ()) -> ParsedRoster:
    """Return the names in `text` that are not among `entered_names`, and what was left out."""
    _validate_length(len(text))
    name_lines, skipped_lines = extract_names(text.removeprefix("\ufeff"))
    roster = ParsedRoster(skipped_lines=skipped_lines)
    line_numbers: dict[str, int | None] = dict.fromkeys(map(compute_name_key, entered_names))
    for line_number, raw_name in name_lines:
        try:
            name = _normalize_player_name(_PREFIX_PATTERN.sub("", raw_name))
        except InvalidInputError as error:
            message = f'Line {line_number}, "{truncate_text(raw_name)}": {error}'
            raise InvalidInputError(message) from error
        if (key := compute_name_key(name)) in line_numbers:
            roster.duplicates.append(
                DuplicateName(RosterLine(line_number, name), line_numbers[key])
            )
        else:
            line_numbers[key] = line_number
            roster.names.append(name)
    if not name_lines:
        raise InvalidInputError("There are no names in that. Put one name on each line.")
    _validate_entrant_count(len(line_numbers))
    return roster


def normalize_new_names(names: Iterable[str], entered_names: Collection[str] = ()) -> list[str]:
    """Return `names` normalized. Raise InvalidInputError for a duplicate or too many entrants."""
    new_names = [_normalize_player_name(name) for name in names]
    _validate_entrant_count(len(entered_names) + len(new_names))
    keys = set(map(compute_name_key, entered_names))
    duplicates = {}
    for name in new_names:
        if (key := compute_name_key(name)) in keys:
            duplicates[key] = name
        keys.add(key)
    if duplicates:
        raise InvalidInputError(
            f"{format_list(list(duplicates.values()))} would be on the roster twice. "
            "If two players have the same name, add an initial."
        )
    return new_names


def _normalize_player_name(name: str) -> str:
    validate_player_name(normalized := normalize_name(name))
    return normalized


def _validate_entrant_count(entrant_count: int) -> None:
    if entrant_count > MAX_ENTRANTS:
        raise InvalidInputError(
            f"A tournament holds up to {MAX_ENTRANTS} players; that makes {entrant_count:,}."
        )


def _validate_length(length: int) -> None:
    if length > MAX_ROSTER_LENGTH:
        raise InvalidInputError(f"The roster is over the limit of {MAX_ROSTER_LENGTH // 10**6} MB.")
