"""Serializes dictionary lookups, uploaded word lists and editions."""

from urllib.parse import quote

from companion.rules.dictionary import Dictionary, ImportedWordList
from companion.rules.edition import EDITIONS, Edition
from companion.rules.lookup import look_up_word
from companion.rules.settings import MatchSettings
from companion.store.word_lists import list_built_in_word_lists
from companion.web.views import JsonObject


def serialize_lookup(text: str, dictionary: Dictionary, settings: MatchSettings) -> JsonObject:
    """Describe the word `text`, as the user typed it, under `dictionary` and `settings`."""
    lookup = look_up_word(text, dictionary, settings.game.min_word_length)
    # The players rule on a rejected word too, so it has its definition unless it is offensive.
    has_definition = lookup.is_valid or not dictionary.is_offensive(lookup.word)
    return lookup.to_json() | {
        "too_short": lookup.is_too_short,
        "house_word": lookup.word in dictionary.allowed | dictionary.banned,
        "definition": dictionary.get_definition(lookup.word) if has_definition else None,
        "link": f"https://en.wiktionary.org/wiki/{quote(text.lower())}",
    }


def serialize_two_letter_words(dictionary: Dictionary, settings: MatchSettings) -> JsonObject:
    are_allowed = settings.game.min_word_length <= 2
    return {"words": dictionary.list_two_letter_words() if are_allowed else []}


def serialize_upload_report(imported: ImportedWordList) -> JsonObject:
    return {
        "summary": imported.summary,
        "word_count": imported.word_count,
        "sample_words": imported.sample_words,
        "skipped": [
            {"reason": group.reason, "count": group.entry_count, "sentence": group.sentence}
            for group in imported.skipped
        ],
    }


def serialize_edition(edition: Edition) -> JsonObject:
    return {
        "name": edition.name,
        "tiles": edition.tile_count,
        "counts_known": edition.has_known_counts,
        "editable_counts": _list_editable_counts(edition),
        "dictionaries": list_built_in_word_lists(edition),
    }


def _list_editable_counts(edition: Edition) -> list[tuple[str, int | None]] | None:
    """Return each letter and its count, if `edition` is or replaces one with unknown counts."""
    bundled = EDITIONS.get(edition.name)
    if bundled is None or bundled.has_known_counts:
        return None
    if not edition.has_known_counts:
        return [(letter, None) for letter in edition.alphabet]
    return list({**dict.fromkeys(bundled.alphabet, 0), **edition.counts}.items())
