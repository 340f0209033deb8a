"""The uploaded word lists, and the dictionaries parsed from them."""

import hashlib
import threading
from collections.abc import Collection
from dataclasses import dataclass

from companion.errors import InvalidInputError, NotFoundError
from companion.rules.dictionary import (
    BUILT_IN_NAMES,
    EVERYDAY_NAME,
    LATEST_PARSER_VERSION,
    Dictionary,
    ImportedWordList,
    find_built_in_dictionary,
    import_word_list,
    list_built_in_names,
)
from companion.rules.edition import ENGLISH, Edition
from companion.rules.settings import MatchSettings
from companion.rules.text import truncate_text
from companion.store.database import Database
from companion.store.records import encode_json

# A parsed list of millions of words takes tens of megabytes, or hundreds with definitions.
MAX_CACHED_DICTIONARIES = 4


@dataclass(frozen=True)
class WordList:
    id: str
    name: str


def list_built_in_word_lists(edition: Edition) -> list[WordList]:
    """Return the built-in lists for `edition`, with names such as "Bundled Spanish"."""
    return [
        WordList(list_id, f"{list_id} {edition.language}".title())
        for list_id in list_built_in_names(edition)
    ]


class WordListRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._dictionaries: dict[tuple[str, str], Dictionary] = {}
        """By list ID and edition JSON, the least recently used first."""
        self._cache_lock = threading.Lock()

    def list_all(self, edition: Edition = ENGLISH) -> list[WordList]:
        """Return the built-in lists, then the uploaded ones that are not replaced, by name.

        The built-in lists are named for `edition`, or for English if `edition` lacks them.
        """
        built_in_lists = {
            word_list.id: word_list
            for word_list in list_built_in_word_lists(ENGLISH) + list_built_in_word_lists(edition)
        }
        query = "SELECT id, name FROM word_lists WHERE NOT is_replaced ORDER BY name"
        rows = self._database.execute(query)
        return [*built_in_lists.values(), *(WordList(*row) for row in rows)]

    def get(self, id_or_name: str, edition: Edition = ENGLISH) -> WordList:
        """Return the list `id_or_name`. A replaced list can be found only by its ID."""
        for word_list in self.list_all(edition):
            if id_or_name in (word_list.id, word_list.name):
                return word_list
        query = "SELECT id, name FROM word_lists WHERE id = ?"
        if rows := self._database.execute(query, id_or_name):
            return WordList(*rows[0])
        raise InvalidInputError(f'There is no word list "{truncate_text(id_or_name)}".')

    def get_uploaded(self, id_or_name: str) -> WordList:
        """Return `get(id_or_name)`. Raise NotFoundError unless it is an uploaded list."""
        query = "SELECT id, name FROM word_lists WHERE ? IN (id, name) ORDER BY is_replaced"
        if rows := self._database.execute(query, id_or_name):
            return WordList(*rows[0])
        raise NotFoundError(f'There is no uploaded word list "{truncate_text(id_or_name)}".')

    def find_latest_id(self, list_id: str) -> str | None:
        """Return the ID of the list that now has the name of `list_id`, if there is one."""
        rows = self._database.execute(
            "SELECT latest.id FROM word_lists AS latest JOIN word_lists AS old USING (name)"
            " WHERE old.id = ? AND NOT latest.is_replaced",
            list_id,
        )
        return str(rows[0]["id"]) if rows else None

    def delete(self, word_list: WordList, kept_ids: Collection[str]) -> None:
        """Delete `word_list`, and the replaced lists of its name that are not in `kept_ids`."""
        query = "SELECT id FROM word_lists WHERE id = ? OR (name = ? AND is_replaced)"
        for (list_id,) in self._database.execute(query, word_list.id, word_list.name):
            if list_id not in kept_ids:
                self._database.execute("DELETE FROM word_lists WHERE id = ?", list_id)

    def add(self, name: str, data: bytes, edition: Edition) -> tuple[str, ImportedWordList]:
        """Validate the file `data` for `edition`, store it, and return its ID and parsed form.

        The bytes are stored unchanged, since each edition normalizes accents differently. The
        list replaces any other named `name`, which stays for the tables that use it.
        """
        imported = import_word_list(data, name, edition, parser_version=LATEST_PARSER_VERSION)
        # The same bytes under another name or parser are another list, which tables may use.
        digest = hashlib.sha256(encode_json(name).encode())
        digest.update(data)
        list_id = f"{digest.hexdigest()[:12]}-{LATEST_PARSER_VERSION}"
        with self._database.transaction():
            self._database.execute("UPDATE word_lists SET is_replaced = 1 WHERE name = ?", name)
            statement = "REPLACE INTO word_lists VALUES (?, ?, ?, 0, ?)"
            self._database.execute(statement, list_id, name, data, LATEST_PARSER_VERSION)
        self._cache_dictionary((list_id, encode_json(edition)), imported.dictionary)
        return list_id, imported

    def find_dictionary(self, settings: MatchSettings) -> Dictionary | None:
        """Return the dictionary of `settings`, with its house words.

        Return None if `settings` pair a built-in list with an edition that lacks it.
        """
        dictionary = (
            find_built_in_dictionary(settings.dictionary, settings.edition)
            if settings.dictionary in BUILT_IN_NAMES
            else self._load_uploaded_dictionary(settings.dictionary, settings.edition)
        )
        if dictionary is None:
            return None
        return dictionary.with_house_words(settings.allowed, settings.banned)

    def load_dictionary(self, settings: MatchSettings) -> Dictionary:
        """Return `find_dictionary(settings)`, or raise InvalidInputError if it is None."""
        if (dictionary := self.find_dictionary(settings)) is None:
            message = f"The {settings.edition.name} edition needs a word list in its own language."
            if settings.dictionary == EVERYDAY_NAME:
                message += " The everyday dictionary is English."
            raise InvalidInputError(message)
        return dictionary

    def _load_uploaded_dictionary(self, list_id: str, edition: Edition) -> Dictionary:
        """Return the cached dictionary of `list_id` and `edition`, or parse the stored list."""
        key = (list_id, encode_json(edition))
        if (dictionary := self._dictionaries.get(key)) is None:
            query = "SELECT * FROM word_lists WHERE id = ?"
            row = self._database.fetch_row("word list", query, list_id)
            dictionary = import_word_list(
                row["data"], row["name"], edition, parser_version=row["parser_version"]
            ).dictionary
        self._cache_dictionary(key, dictionary)
        return dictionary

    def _cache_dictionary(self, key: tuple[str, str], dictionary: Dictionary) -> None:
        """Make `dictionary` the most recently used, and evict any over MAX_CACHED_DICTIONARIES."""
        with self._cache_lock:
            others = [item for item in self._dictionaries.items() if item[0] != key]
            # Replaced as a whole, so that a concurrent lookup never misses a cached key.
            self._dictionaries = dict([*others, (key, dictionary)][-MAX_CACHED_DICTIONARIES:])
