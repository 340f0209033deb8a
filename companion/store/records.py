"""The JSON columns of the database. A change of field names needs a migration.

Event, Edition and Result are stored under their own field names. A match and a
submitted reading differ from their stored form, so each has a record type here.
"""

from copy import replace
from typing import Self

import msgspec

from companion.rules.edition import Edition
from companion.rules.game import GAMES, Corners
from companion.rules.grid import Cell, Grid
from companion.rules.match import Match
from companion.rules.reading import Doubt, GridReading, LooseTile, Outline, Reading
from companion.rules.settings import BUILT_IN_READER, MatchSettings
from companion.rules.submission import SubmittedReading


def encode_json(value: object) -> str:
    """Return `value`, a struct or a dataclass, as the text of a JSON column."""
    return msgspec.json.encode(value, enc_hook=_convert_float_subclass).decode()


def _convert_float_subclass(value: object) -> float:
    """Convert a value such as numpy.float64, which msgspec does not encode, to float."""
    if isinstance(value, float):
        return float(value)
    raise TypeError(f"cannot encode {value!r} as JSON")


class _SettingsRecord(msgspec.Struct, kw_only=True):
    game: str
    edition: Edition
    reader: str = BUILT_IN_READER
    dictionary: str
    allowed: list[str]
    banned: list[str]
    wins_needed: int | None
    best_of: int | None
    handicaps: dict[str, int]
    corners: Corners
    allows_wild_tiles: bool | msgspec.UnsetType = msgspec.UNSET


class _MatchRecord(msgspec.Struct, rename={"settings": "terms", "hand_count": "hands"}):
    settings: _SettingsRecord
    players: tuple[str, ...]
    wins: dict[str, int]
    champion: str | None
    hand_count: int
    hand: None = None


def encode_settings(settings: MatchSettings) -> str:
    return encode_json(_create_settings_record(settings))


def decode_settings(text: str) -> MatchSettings:
    return _create_settings(msgspec.json.decode(text, type=_SettingsRecord))


def _create_settings_record(settings: MatchSettings) -> _SettingsRecord:
    return _SettingsRecord(
        game=settings.game.name,
        edition=settings.edition,
        reader=settings.reader,
        dictionary=settings.dictionary,
        allowed=sorted(settings.allowed),
        banned=sorted(settings.banned),
        wins_needed=settings.wins_needed,
        best_of=settings.best_of,
        handicaps=dict(settings.handicaps),
        corners=settings.game.corners,
        allows_wild_tiles=settings.allows_wild_tiles or msgspec.UNSET,
    )


def _create_settings(record: _SettingsRecord, player_count: int | None = None) -> MatchSettings:
    game = replace(GAMES[record.game], corners=record.corners)
    return MatchSettings(
        game=game.with_options(player_count=player_count),
        edition=record.edition,
        reader=record.reader,
        dictionary=record.dictionary,
        allowed=frozenset(record.allowed),
        banned=frozenset(record.banned),
        wins_needed=record.wins_needed,
        best_of=record.best_of,
        handicaps=record.handicaps,
        allows_wild_tiles=bool(record.allows_wild_tiles),
    )


def encode_match(match: Match) -> str:
    """Return `match` as JSON text, without its hand, which is replayed from the events."""
    settings_record = _create_settings_record(match.settings)
    return encode_json(
        _MatchRecord(
            settings_record, match.players, dict(match.wins), match.champion, match.hand_count
        )
    )


def decode_match(text: str) -> Match:
    record = msgspec.json.decode(text, type=_MatchRecord)
    settings = _create_settings(record.settings, len(record.players))
    return Match(settings, record.players, record.wins, record.champion, record.hand_count)


class _GridRecord(msgspec.Struct, omit_defaults=True):
    """A JSON key cannot be a cell, so each mapping is a list of pairs."""

    letters: list[tuple[Cell, str]]
    outlines: list[tuple[Cell, Outline]]
    doubts: tuple[Doubt, ...]
    weak_doubts: tuple[Doubt, ...] = ()

    @classmethod
    def from_grid_reading(cls, grid_reading: GridReading) -> Self:
        letters, outlines = grid_reading.grid.letters, grid_reading.outlines
        return cls(
            list(letters.items()),
            list(outlines.items()),
            grid_reading.doubts,
            grid_reading.weak_doubts,
        )

    def to_grid_reading(self) -> GridReading:
        return GridReading(
            Grid(dict(self.letters)), dict(self.outlines), self.doubts, self.weak_doubts
        )


class _SubmissionRecord(msgspec.Struct, omit_defaults=True):
    grids: list[_GridRecord]
    loose: tuple[LooseTile, ...]
    face_down: tuple[Outline, ...]
    caller: int | None
    wild_cells: list[tuple[int, Cell]] = msgspec.field(default_factory=list)
    advice: str = ""
    excluded_loose: tuple[LooseTile, ...] = ()
    owner_question: str | None = None


def encode_submission(submission: SubmittedReading) -> str:
    reading = submission.reading
    grids = [_GridRecord.from_grid_reading(grid_reading) for grid_reading in reading.grids]
    return encode_json(
        _SubmissionRecord(
            grids,
            reading.loose,
            reading.face_down,
            submission.caller,
            sorted(submission.wild_cells),
            reading.advice,
            submission.excluded_loose,
            submission.owner_question,
        )
    )


def decode_submission(text: str) -> SubmittedReading:
    record = msgspec.json.decode(text, type=_SubmissionRecord)
    grids = tuple(grid_record.to_grid_reading() for grid_record in record.grids)
    reading = Reading(grids, record.loose, record.face_down, record.advice)
    return SubmittedReading(
        reading,
        record.caller,
        frozenset(record.wild_cells),
        record.excluded_loose,
        record.owner_question,
    )
