"""The format of a tournament. The field names of Plan are database keys."""

from dataclasses import dataclass
from enum import StrEnum

from companion.errors import InvalidInputError

MAX_ENTRANTS = 256
MAX_ROUNDS = 20
MAX_ROUND_MINUTES = 600
MIN_TABLE_SIZE = 2
MAX_TABLE_SIZE = 8


class Format(StrEnum):
    ROUNDS = "rounds"
    KNOCKOUT = "knockout"
    ROUNDS_THEN_KNOCKOUT = "rounds-then-knockout"


@dataclass(frozen=True)
class Plan:
    format: Format = Format.ROUNDS
    round_count: int = 3
    """The number of reseated rounds. KNOCKOUT ignores it."""
    table_size: int = 4
    finalist_count: int = 4
    """For ROUNDS_THEN_KNOCKOUT, the number of entrants who qualify for the knockout."""
    knockout_table_size: int | None = None
    """The table size in the rounds that need qualification. None selects `table_size`."""
    round_minutes: int | None = None
    """The duration on the round clock. With None, the clock counts up."""

    def __post_init__(self) -> None:
        for field_name, value, minimum, maximum in (
            ("rounds", self.round_count, 1, MAX_ROUNDS),
            ("table_size", self.table_size, MIN_TABLE_SIZE, MAX_TABLE_SIZE),
            ("finalists", self.finalist_count, MIN_TABLE_SIZE, MAX_ENTRANTS),
            ("knockout_table_size", self.knockout_table_size, MIN_TABLE_SIZE, MAX_TABLE_SIZE),
            ("round_minutes", self.round_minutes, 1, MAX_ROUND_MINUTES),
        ):
            if value is not None and not minimum <= value <= maximum:
                raise InvalidInputError(
                    f"{field_name} must be a whole number from {minimum} to {maximum}; got {value}."
                )

    def is_knockout(self, round_number: int) -> bool:
        """Return whether only the winner of each table continues after `round_number`."""
        return self.format is Format.KNOCKOUT or self.needs_qualification(round_number)

    def needs_qualification(self, round_number: int) -> bool:
        """Return whether earlier results determine who plays in `round_number`."""
        if self.format is Format.KNOCKOUT:
            return round_number > 1
        return self.format is Format.ROUNDS_THEN_KNOCKOUT and round_number > self.round_count

    def get_table_size(self, round_number: int) -> int:
        if self.knockout_table_size and self.needs_qualification(round_number):
            return self.knockout_table_size
        return self.table_size
