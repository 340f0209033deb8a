"""Parses and applies the corrections to proposals that `companion calibrate` accepts."""

import re
from dataclasses import replace

from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.text import truncate_text
from companion.vision.custom.enrollment import Proposal
from companion.vision.custom.tile_set import validate_letter

FIX_SYNTAX_HELP = (
    "7=Q names tile 7, 7+1 turns it a quarter clockwise (+2, +3), 7=Q+1 does both, and 7= "
    "leaves it out"
)
_FIX_PATTERN = re.compile(r"(?P<number>[0-9]{1,4})(?:=(?P<letter>.?))?(?P<turns>[+-][123])?")


def apply_fixes(proposals: list[Proposal], fixes: str, edition: Edition) -> list[Proposal]:
    """Return a copy of `proposals` with the space- or comma-separated `fixes` applied.

    A fix numbers the proposals from 1. An excluded proposal stays, with an empty letter.
    """
    proposals = list(proposals)
    for fix in edition.to_uppercase(fixes).replace(",", " ").split():
        if not (match := _FIX_PATTERN.fullmatch(fix)) or fix.isdigit():
            raise InvalidInputError(f'"{truncate_text(fix)}" is not a fix: {FIX_SYNTAX_HELP}.')
        number, letter, turns = match.group("number", "letter", "turns")
        index = int(number) - 1
        if not 0 <= index < len(proposals):
            raise InvalidInputError(
                f"There is no tile {number}: they go from 1 to {len(proposals)}."
            )
        example = proposals[index].example
        if letter:
            validate_letter(letter, edition)
        if letter is not None:
            example = replace(example, letter=letter)
        if turns:
            example = example.rotate(int(turns))
        proposals[index] = replace(proposals[index], example=example, is_confident=True)
    return proposals
