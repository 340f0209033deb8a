"""An edition: an alphabet with the tile count of each letter."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text

MAX_EDITION_BYTES = 10_000
MAX_TILES = 1000
UNKNOWN_COUNT = MAX_TILES
"""The count of every letter of an edition whose distribution is unknown.

It is an upper bound that no reading exceeds, and that no letter of a known distribution reaches.
"""
DEFAULT_TILE_COUNT = 144

# Unicode does not decompose these letters into a base letter and a combining mark.
_TRANSLITERATIONS = {"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "ẞ": "SS"}
_SETTING_PATTERN = re.compile(r"(name|language)\s*[:=]\s*(.*)", re.IGNORECASE)
_HEADER_PATTERN = re.compile(r"(letter|tile)s?\W+[^\W\d]+", re.IGNORECASE)
_LETTER_COUNT_PATTERN = re.compile(r"([^\W\d_])\s*[:=,;×]?\s*([0-9]{1,4})(?:\.0+)?(?![0-9])[\s,;]*")
# A Markdown fence, Excel's delimiter declaration, or a spreadsheet's total.
_IGNORED_LINE_PATTERN = re.compile(r"```.*|sep=.?|(total|sum)\W+[0-9]+\W*", re.IGNORECASE)
_DELIMITER_PATTERN = re.compile(r"\s*?[\t,;] *")
_COLUMN_NAME_PATTERNS = (
    re.compile(r"letters?|tile", re.IGNORECASE),
    re.compile(r"(tile )?count|number( of tiles)?|quantity|qty|amount|tiles", re.IGNORECASE),
)


@dataclass(frozen=True)
class Edition:
    name: str
    counts: Mapping[str, int]
    """The number of tiles, by uppercase letter. See UNKNOWN_COUNT."""
    language: str = ""
    """In lowercase. It selects the bundled word list, if there is one."""

    @property
    def alphabet(self) -> str:
        return "".join(self.counts)

    @property
    def has_known_counts(self) -> bool:
        return set(self.counts.values()) != {UNKNOWN_COUNT}

    @property
    def tile_count(self) -> int:
        return sum(self.counts.values()) if self.has_known_counts else DEFAULT_TILE_COUNT

    def to_uppercase(self, text: str) -> str:
        """Return `text` in uppercase, with each accented letter composed into one character."""
        text = unicodedata.normalize("NFKC", text)
        # str.upper maps "i" to "I" and "ß" to "SS", which is wrong if the edition has these tiles.
        for lowercase, uppercase in ("iİ", "ßẞ"):
            if uppercase in self.counts:
                text = text.replace(lowercase, uppercase)
        return unicodedata.normalize("NFC", text.upper())

    def normalize_spelling(self, text: str) -> str:
        """Return `text` in uppercase, without the accents of letters outside the alphabet."""
        text = self.to_uppercase(text)
        if text.isascii():
            return text
        return re.sub(rf"[^\x00-\x7f{self.alphabet}]", lambda match: _strip_accents(match[0]), text)


def _strip_accents(letter: str) -> str:
    decomposed = unicodedata.normalize("NFD", _TRANSLITERATIONS.get(letter, letter))
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def _select_columns(lines: list[str]) -> list[str]:
    """If `lines` have a header, blank it and any title, and reduce each row to letter and count."""
    rows = [_DELIMITER_PATTERN.split(line.strip(" ")) for line in lines]
    for header_index, names in enumerate(rows):
        column_indices = [
            next((index for index, name in enumerate(names) if pattern.fullmatch(name)), -1)
            for pattern in _COLUMN_NAME_PATTERNS
        ]
        if min(column_indices) < 0:
            continue
        selected_lines = []
        for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
            if _SETTING_PATTERN.fullmatch(line.strip()):
                selected_lines.append(line)
            elif index <= header_index:
                selected_lines.append("")
            elif len(row) > max(column_indices):
                selected_lines.append(" ".join(row[column] for column in column_indices))
            else:
                selected_lines.append(line)
        return selected_lines
    return lines


def parse_edition(text: str, default_name: str) -> Edition:
    """Parse `text`: letters with counts, such as `A13 B3`, and optional `name:` and `language:`.

    The edition is named `default_name` if `text` gives no name.
    """
    settings = {"name": default_name, "language": ""}
    counts: dict[str, int] = {}
    raw_lines = unicodedata.normalize("NFKC", text).replace('"', "").splitlines()
    lines = _select_columns([line.partition("#")[0] for line in raw_lines])
    for line_number, raw_line in enumerate(lines, 1):
        line = raw_line.strip().strip(",;")
        if setting := _SETTING_PATTERN.fullmatch(line):
            settings[setting[1].lower()] = truncate_text(setting[2])
            continue
        if _HEADER_PATTERN.fullmatch(line) or _IGNORED_LINE_PATTERN.fullmatch(line):
            continue
        if unparsed := _LETTER_COUNT_PATTERN.sub("", line):
            raise InvalidInputError(
                f'Line {line_number}: "{truncate_text(unparsed)}" is not a letter and a count, '
                "like A13."
            )
        for raw_letter, count in _LETTER_COUNT_PATTERN.findall(line):
            letter = "ẞ" if raw_letter == "ß" else raw_letter.upper()
            if len(letter) > 1:
                raise InvalidInputError(f"Line {line_number}: {raw_letter} has no single capital.")
            if letter in counts:
                raise InvalidInputError(f"Line {line_number}: {letter} is listed twice.")
            counts[letter] = int(count)
    counts = {letter: count for letter, count in counts.items() if count}
    edition = Edition(settings["name"] or default_name, counts, settings["language"].lower())
    if len(counts) < 2:
        raise InvalidInputError(
            "An edition needs at least two letters with their counts, like A13 B3."
        )
    if edition.tile_count > MAX_TILES:
        raise InvalidInputError(
            f"The edition has {edition.tile_count:,} tiles; the limit is {MAX_TILES:,}."
        )
    return edition


ENGLISH = parse_edition(
    """
    language: english
    A13 B3 C3 D6 E18 F3 G4 H3 I12 J2 K2 L5 M3 N8 O11 P3 Q2 R9 S6 T9 U6 V3 W3 X2 Y3 Z2
    """,
    "english",
)
FINNISH = parse_edition(
    """
    language: finnish
    A16 B1 D1 E12 G1 H3 I15 J3 K8 L8 M5 N12 O8 P2 R3 S11 T14 U7 V4 Y2 Ä7 Ö1
    """,
    "finnish",
)
SPANISH, FRENCH, DUTCH = (
    Edition(language, dict.fromkeys(alphabet, UNKNOWN_COUNT), language)
    for language, alphabet in (
        ("spanish", ENGLISH.alphabet.replace("N", "NÑ")),
        ("french", ENGLISH.alphabet),
        ("dutch", ENGLISH.alphabet),
    )
)
EDITIONS = frozendict(
    {edition.name: edition for edition in (ENGLISH, FINNISH, SPANISH, FRENCH, DUTCH)}
)
