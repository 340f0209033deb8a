"""The supported games, each defined by a set of rule parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from companion.errors import InvalidInputError
from companion.rules.edition import ENGLISH, Edition


class Shape(StrEnum):
    """The arrangement of tiles that a game requires."""

    CROSSWORD = "crossword"
    """One connected grid."""
    PAIRS = "pairs"
    """Separate grids, each of two words that cross."""
    WORM = "worm"
    """One path of tiles, with no branch or loop."""


class Corners(StrEnum):
    """The directions in which a word may read after a corner of the worm."""

    FORWARD = "forward"
    EITHER_WAY = "either-way"


@dataclass(frozen=True)
class Game:
    name: str
    """The identifier in options, requests and stored data."""
    title: str
    description: str
    deal_sizes: Mapping[int, int | None]
    """Tiles per player, by player count. None divides all the tiles equally."""
    shape: Shape = Shape.CROSSWORD
    min_word_length: int = 2
    has_peels: bool = True
    has_dumps: bool = True
    tile_count: int | None = None
    """The size of the game's own tile set. None means that the edition determines it."""
    draw_count: int = 0
    """The number of tiles that a player draws instead of playing. 0 if there are no turns."""
    pairs_to_win: Mapping[int, int] = field(default_factory=dict)
    """The number of pairs required, by player count."""
    player_count: int | None = None
    corners: Corners = Corners.FORWARD

    @property
    def takes_turns(self) -> bool:
        return self.draw_count > 0

    def get_deal_size(self, player_count: int, edition: Edition = ENGLISH) -> int:
        """Return the number of tiles that each of `player_count` players starts with."""
        self._validate_player_count(player_count)
        tile_count = self.tile_count or edition.tile_count
        return self.deal_sizes[player_count] or tile_count // player_count

    def with_options(
        self, *, player_count: int | None = None, corners: Corners | None = None
    ) -> Game:
        """Return a copy with `player_count` and `corners` set. None keeps the current value."""
        if player_count is not None:
            self._validate_player_count(player_count)
        if corners and self.shape is not Shape.WORM:
            raise InvalidInputError(f"{self.title} has no corners: words read across and down.")
        return replace(
            self, player_count=player_count or self.player_count, corners=corners or self.corners
        )

    def _validate_player_count(self, player_count: int) -> None:
        if player_count not in self.deal_sizes:
            minimum, maximum = min(self.deal_sizes), max(self.deal_sizes)
            player_range = "one player" if maximum == 1 else f"{minimum} to {maximum} players"
            raise InvalidInputError(f"{self.title} is for {player_range}.")


BANANAGRAMS = Game(
    "bananagrams",
    "Bananagrams",
    "Build one crossword from all your tiles, peeling until the bunch runs out.",
    deal_sizes={2: 21, 3: 21, 4: 21, 5: 15, 6: 15, 7: 11, 8: 11},
)
SMOOTHIE = Game(
    "smoothie",
    "Banana Smoothie",
    "All the tiles are shared out, with no peels or dumps. A stalemate goes to the longest word.",
    deal_sizes=dict.fromkeys(range(2, 9)),
    has_peels=False,
    has_dumps=False,
)
CAFE = Game(
    "cafe",
    "Banana Café",
    "Take 21 tiles each. You may dump, but nobody peels.",
    deal_sizes=dict.fromkeys(range(2, 7), 21),
    has_peels=False,
)
SOLITAIRE = Game(
    "solitaire",
    "Banana Solitaire",
    "Start with 21 tiles and use them all, for the best time or the fewest words.",
    deal_sizes={1: 21},
)
CHALLENGE = Game(
    "challenge",
    "Banana Challenge",
    "Bananagrams with no two-letter words.",
    deal_sizes=BANANAGRAMS.deal_sizes,
    min_word_length=3,
)
PAIRS_IN_PEARS = Game(
    "pairs-in-pears",
    "Pairs in Pears",
    "Race to make pairs: two words of three or more letters that cross on one tile.",
    deal_sizes={2: 52, 3: 34, 4: 26},
    shape=Shape.PAIRS,
    min_word_length=3,
    has_peels=False,
    has_dumps=False,
    tile_count=104,
    pairs_to_win={2: 4, 3: 3, 4: 2},
)
APPLETTERS = Game(
    "appletters",
    "Appletters",
    "In turn, add a word to either end of the worm, or draw three. Use all your tiles to win.",
    deal_sizes=dict.fromkeys(range(2, 7), 9),
    shape=Shape.WORM,
    has_peels=False,
    has_dumps=False,
    tile_count=110,
    draw_count=3,
)
GAMES = frozendict(
    {
        game.name: game
        for game in (BANANAGRAMS, SMOOTHIE, CAFE, SOLITAIRE, CHALLENGE, PAIRS_IN_PEARS, APPLETTERS)
    }
)
