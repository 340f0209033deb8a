"""Request schemas. Field names are those of the HTTP API, and null means the same as absent.

msgspec checks types and ranges. Each `to_*` method normalizes text and builds the domain value.
"""

from copy import replace
from enum import StrEnum
from typing import Annotated, override

import msgspec
from msgspec import Meta

from companion.rules.corrections import Correction, CorrectionType
from companion.rules.edition import MAX_TILES
from companion.rules.events import CALL_RULING_TYPES, Event, EventType, validate_event
from companion.rules.game import BANANAGRAMS, GAMES, Corners
from companion.rules.validation import normalize_name, normalize_text, normalize_word
from companion.services.match_setup import MatchOptions
from companion.store.json_validation import convert_json
from companion.store.tile_sets import ExampleRecord

MAX_INTEGER = 2**31
MAX_WINS = 999

type NonNegativeInteger = Annotated[int, Meta(ge=0, le=MAX_INTEGER)]
type WinCount = Annotated[int, Meta(ge=1, le=MAX_WINS)]
type Handicaps = Annotated[
    dict[str, Annotated[int, Meta(ge=-MAX_TILES, le=MAX_TILES)]],
    Meta(
        description=f"an object that maps names to whole numbers from -{MAX_TILES} to {MAX_TILES}"
    ),
]

GameName = StrEnum("GameName", {name: name for name in GAMES})  # type: ignore[misc]
# A `show` event refers to a stored reading, so only the server can create one.
_SERVER_EVENT_TYPES = (EventType.SHOW, EventType.RESTORE)
ClientEventType = StrEnum(  # type: ignore[misc]
    "ClientEventType",
    {kind.name: kind.value for kind in EventType if kind not in _SERVER_EVENT_TYPES},
)


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of all request schemas."""


class SettingsQuery(Request, frozen=True):
    """The match settings of a request that belongs to no table."""

    game: GameName | None = None
    corners: Corners | None = None
    edition: str | None = None
    reader: str | None = None
    dictionary: str | None = None

    def to_options(self) -> MatchOptions:
        return MatchOptions(
            game=GAMES[self.game] if self.game else BANANAGRAMS,
            corners=self.corners,
            edition_name=normalize_optional_text(self.edition, "edition"),
            reader=normalize_optional_text(self.reader, "reader"),
            word_list=normalize_optional_text(self.dictionary, "dictionary"),
        )


class CreateGameRequest(SettingsQuery, frozen=True):
    players: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    banned: tuple[str, ...] = ()
    wins_needed: WinCount | None = None
    best_of: WinCount | None = None
    handicaps: Handicaps = msgspec.field(default_factory=dict)
    wild_tiles: bool | None = None

    @override
    def to_options(self) -> MatchOptions:
        return replace(
            super().to_options(),
            allowed=self.allowed,
            banned=self.banned,
            wins_needed=self.wins_needed,
            best_of=self.best_of,
            handicaps=self.handicaps,
            allows_wild_tiles=bool(self.wild_tiles),
        )


class EventRequest(Request, frozen=True):
    type: ClientEventType
    id: str | int | None = None
    device: str | int | None = None
    hand: NonNegativeInteger | None = None
    version: NonNegativeInteger | None = None
    delay_ms: NonNegativeInteger | None = None
    player: str | None = None
    tiles: Annotated[int, Meta(ge=0, le=MAX_TILES)] | None = None
    word: str | None = None
    name: str | None = None

    def to_event(self, received_at: float) -> Event:
        """Return the event, with a timestamp `delay_ms` before the Unix time `received_at`."""
        event_type = EventType(self.type.value)
        event = Event(
            event_type,
            timestamp=received_at - (self.delay_ms or 0) / 1000,
            id=_normalize_identifier(self.id, "id"),
            device=_normalize_identifier(self.device, "device"),
            hand_number=self.hand,
            seen_version=self.version,
            name=normalize_optional_name(self.name),
            player=normalize_optional_name(self.player),
            tile_count=self.tiles,
            word=None if self.word is None else normalize_word(normalize_text(self.word, "word")),
            infers_peels=event_type in CALL_RULING_TYPES,
        )
        validate_event(event)
        return event


class _CorrectionRequest(Request, frozen=True):
    type: CorrectionType
    grid: int | None = None
    cell: Annotated[tuple[int, int], Meta(description="a row and a column")] | None = None
    letter: str | None = None
    doubt: int | None = None
    wild: bool | None = None


def convert_correction(body: object) -> Correction:
    """Validate the decoded JSON `body`. Fields that its type does not use have no effect."""
    fields = convert_body(body, _CorrectionRequest)
    is_wild = fields.type is CorrectionType.SET_TILE and bool(fields.wild)
    return Correction(
        fields.type, fields.grid or 0, fields.cell, fields.letter, fields.doubt, is_wild
    )


class TypedGridRequest(Request, frozen=True):
    grid: str


class AttachCheckRequest(Request, frozen=True):
    check: str


class StartCameraRequest(Request, frozen=True):
    name: str | None = None


class PracticeRequest(Request, frozen=True):
    on: bool = False


class CameraReadingRequest(Request, frozen=True):
    player: str | None = None


class RenamePlayerRequest(Request, frozen=True):
    name: str


class MergePlayerRequest(Request, frozen=True):
    into: NonNegativeInteger


class AddressRequest(Request, frozen=True):
    address: str


class EditionRequest(Request, frozen=True):
    tiles: str
    name: str | None = None


class TileSetRequest(Request, frozen=True):
    name: str
    examples: tuple[ExampleRecord, ...] = ()


def convert_body[T](body: object, schema: type[T]) -> T:
    return convert_json(body, schema, "The body")


def normalize_optional_text(text: str | None, field_name: str) -> str | None:
    return None if text is None else normalize_text(text, field_name)


def normalize_optional_name(name: str | None) -> str | None:
    return None if name is None else normalize_name(name)


def _normalize_identifier(value: str | int | None, field_name: str) -> str | None:
    return str(value) if isinstance(value, int) else normalize_optional_text(value, field_name)
