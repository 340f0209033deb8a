"""The settings that the players agree on for a match."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.rules.dictionary import BUNDLED_NAME
from companion.rules.edition import ENGLISH, Edition
from companion.rules.game import BANANAGRAMS, Game

BUILT_IN_READER = "built-in"


@dataclass(frozen=True)
class MatchSettings:
    game: Game = BANANAGRAMS
    edition: Edition = ENGLISH
    reader: str = BUILT_IN_READER
    """The name of the letter classifier for photos."""
    dictionary: str = BUNDLED_NAME
    """The ID of the word list."""
    allowed: frozenset[str] = frozenset()
    """House words that are valid, in normalized spelling."""
    banned: frozenset[str] = frozenset()
    """House words that are invalid, in normalized spelling."""
    wins_needed: int | None = None
    best_of: int | None = None
    """Overrides `wins_needed`. If both are None, the match never has a champion."""
    handicaps: Mapping[str, int] = field(default_factory=dict)
    """The signed number of tiles added to the deal size, by player."""
    allows_wild_tiles: bool = False

    @property
    def tile_count(self) -> int:
        return self.game.tile_count or self.edition.tile_count
