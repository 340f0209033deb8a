"""Selects the letter classifier and the edition for a reader name.

Commands import this module at start-up, so its vision imports are lazy.
"""

from pathlib import Path

from companion.errors import InvalidInputError
from companion.rules.edition import ENGLISH, Edition
from companion.rules.settings import BUILT_IN_READER
from companion.services.reader_names import is_custom_reader
lazy from companion.services.tile_sets import TileSetService
lazy from companion.vision.classification import LetterClassifier
lazy from companion.vision.custom.tesseract import TesseractClassifier
lazy from companion.vision.custom.tesseract_program import get_default_language


class ClassifierService:
    def __init__(self, data_directory: Path) -> None:
        self.tile_sets = TileSetService(data_directory)

    def resolve_edition(self, reader: str, requested_edition: Edition | None) -> Edition:
        """Return `requested_edition`, or by default that of the tile set `reader`, or English."""
        if requested_edition is not None:
            return requested_edition
        return self.tile_sets.load(reader).edition if is_custom_reader(reader) else ENGLISH

    def load_classifier(self, reader: str, edition: Edition) -> LetterClassifier | None:
        """Return the classifier for `reader`, or None for the built-in one.

        Raise InvalidInputError if `reader` is unavailable, or is for another alphabet.
        """
        if is_custom_reader(reader):
            tile_set = self.tile_sets.load(reader)
            if tile_set.edition.alphabet != edition.alphabet:
                raise InvalidInputError(
                    f"{tile_set.name} was taught with the letters of the {tile_set.edition.name} "
                    f"edition, which are not those of the {edition.name} one."
                )
            return tile_set.classifier
        kind, _, language = reader.lower().partition(":")
        if kind == BUILT_IN_READER:
            return None
        return TesseractClassifier(language or get_default_language(edition), edition.alphabet)

    def load_enrollment_classifier(self, reader: str, edition: Edition) -> LetterClassifier | None:
        """Return the classifier that proposes letters for a new tile set, or None for the default.

        A tile set is never used, since it may be the faulty one that is being replaced.
        """
        return None if is_custom_reader(reader) else self.load_classifier(reader, edition)
