"""Resolves the names that a client chooses into match settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from companion.errors import InvalidInputError
from companion.rules.dictionary import BUNDLED_NAME
from companion.rules.game import BANANAGRAMS, Corners, Game
from companion.rules.match import Match
from companion.rules.settings import BUILT_IN_READER, MatchSettings
from companion.rules.validation import normalize_name, normalize_word
from companion.services.classifiers import ClassifierService
from companion.store.editions import EditionRepository
from companion.store.word_lists import WordListRepository


@dataclass(frozen=True)
class MatchOptions:
    """A client's choices. None or an empty name selects the default."""

    game: Game = BANANAGRAMS
    corners: Corners | None = None
    edition_name: str | None = None
    reader: str | None = None
    word_list: str | None = None
    """An ID or a name."""
    allowed: Sequence[str] = ()
    banned: Sequence[str] = ()
    wins_needed: int | None = None
    best_of: int | None = None
    handicaps: Mapping[str, int] = frozendict()
    allows_wild_tiles: bool = False


class MatchSetupService:
    def __init__(
        self,
        editions: EditionRepository,
        word_lists: WordListRepository,
        classifiers: ClassifierService,
    ) -> None:
        self._editions = editions
        self._word_lists = word_lists
        self._classifiers = classifiers

    def resolve_settings(self, options: MatchOptions) -> MatchSettings:
        """Look up the names in `options`, and normalize its house words and player names."""
        reader = options.reader or BUILT_IN_READER
        requested = self._editions.get(options.edition_name) if options.edition_name else None
        edition = self._classifiers.resolve_edition(reader, requested)

        def normalize_words(words: Iterable[str]) -> frozenset[str]:
            return frozenset(edition.normalize_spelling(normalize_word(word)) for word in words)

        if options.wins_needed and options.best_of:
            raise InvalidInputError("Give wins_needed or best_of, not both.")
        return MatchSettings(
            game=options.game.with_options(corners=options.corners),
            edition=edition,
            reader=reader,
            dictionary=self._word_lists.get(options.word_list or BUNDLED_NAME, edition).id,
            allowed=normalize_words(options.allowed),
            banned=normalize_words(options.banned),
            wins_needed=options.wins_needed,
            best_of=options.best_of,
            handicaps={normalize_name(name): count for name, count in options.handicaps.items()},
            allows_wild_tiles=options.allows_wild_tiles,
        )

    def create_match(self, options: MatchOptions, players: Iterable[str]) -> Match:
        """Return a new match. An unusable reader raises now, rather than at the first call."""
        settings = self.resolve_settings(options)
        match = Match.create(settings, map(normalize_name, players))
        self._classifiers.load_classifier(settings.reader, settings.edition)
        return match
