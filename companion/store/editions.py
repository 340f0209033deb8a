"""The editions: those that are bundled, and those that the host has defined."""

from copy import replace

import msgspec

from companion.errors import InvalidInputError
from companion.rules.edition import EDITIONS, Edition
from companion.rules.text import truncate_text
from companion.store.database import Database
from companion.store.records import encode_json


class EditionRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def list_all(self) -> list[Edition]:
        """Return the bundled editions, then the stored ones by name.

        A stored edition replaces the bundled one of the same name.
        """
        rows = self._database.execute("SELECT edition FROM editions ORDER BY name")
        stored = (msgspec.json.decode(text, type=Edition) for (text,) in rows)
        return list({**EDITIONS, **{edition.name: edition for edition in stored}}.values())

    def get(self, name: str) -> Edition:
        for edition in self.list_all():
            if edition.name == name:
                return edition
        raise InvalidInputError(f'There is no edition "{truncate_text(name)}".')

    def add(self, edition: Edition) -> None:
        """Store `edition`, replacing any of that name. Existing tables keep their own copy.

        A bundled edition can be replaced only if its counts are unknown, and supplies the default
        `language`.
        """
        if bundled := EDITIONS.get(edition.name.lower()):
            if bundled.has_known_counts:
                raise InvalidInputError(f"The name {edition.name} is taken by a bundled edition.")
            edition = replace(edition, language=edition.language or bundled.language)
        statement = "REPLACE INTO editions VALUES (?, ?)"
        self._database.execute(statement, edition.name, encode_json(edition))
