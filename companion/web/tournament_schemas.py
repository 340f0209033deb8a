"""The request schemas of tournaments. The services validate names."""

from typing import Annotated, Any

from msgspec import Meta

from companion.rules.tournament.plan import (
    MAX_ENTRANTS,
    MAX_ROUND_MINUTES,
    MAX_ROUNDS,
    MAX_TABLE_SIZE,
    MIN_TABLE_SIZE,
    Format,
    Plan,
)
from companion.web.schemas import CreateGameRequest, NonNegativeInteger, Request

type RoundCount = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
type TableSize = Annotated[int, Meta(ge=MIN_TABLE_SIZE, le=MAX_TABLE_SIZE)]


class CreateTournamentRequest(CreateGameRequest, frozen=True):
    name: str | None = None
    format: Format | None = None
    rounds: RoundCount | None = None
    table_size: TableSize | None = None
    finalists: Annotated[int, Meta(ge=MIN_TABLE_SIZE, le=MAX_ENTRANTS)] | None = None
    knockout_table_size: TableSize | None = None
    round_minutes: Annotated[int, Meta(ge=1, le=MAX_ROUND_MINUTES)] | None = None

    def to_plan(self) -> Plan:
        fields: dict[str, Any] = {
            "format": self.format,
            "round_count": self.rounds,
            "table_size": self.table_size,
            "finalist_count": self.finalists,
            "knockout_table_size": self.knockout_table_size,
            "round_minutes": self.round_minutes,
        }
        return Plan(**{name: value for name, value in fields.items() if value is not None})


class NextRoundRequest(Request, frozen=True):
    round: NonNegativeInteger | None = None
    """The round that the sender saw."""


class RoundCountRequest(Request, frozen=True):
    rounds: RoundCount


class ResultRequest(Request, frozen=True):
    wins: Annotated[
        dict[str, NonNegativeInteger] | None,
        Meta(description="an object that maps names to hands won, or null"),
    ]


class SwapRequest(Request, frozen=True):
    players: Annotated[tuple[str, str], Meta(description="a list of two names")]


class HouseWordRequest(Request, frozen=True):
    word: str
    allowed: bool


class AddEntrantsRequest(Request, frozen=True):
    players: tuple[str, ...]


class EntrantRequest(Request, frozen=True):
    player: str


class RenameEntrantRequest(EntrantRequest, frozen=True):
    name: str


class SitOutRequest(EntrantRequest, frozen=True):
    round: NonNegativeInteger
    sitting_out: bool | None = None
