"""Serializes history entries, as JSON and as CSV rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime

from companion.store.history import PAGE_SIZE, HistoryEntry
from companion.web.views import JsonObject

HISTORY_COLUMNS = (
    *("time", "table", "game", "hand", "player", "ruling", "seconds", "champion"),
    *("good_words", "bad_words", "grid"),
)


def serialize_page(entries: Sequence[HistoryEntry]) -> JsonObject:
    return {"hands": list(map(serialize_entry, entries)), "more": len(entries) == PAGE_SIZE}


def serialize_entry(entry: HistoryEntry) -> JsonObject:
    game = entry.settings.game
    return {
        "id": entry.id,
        "table_id": entry.table_id,
        "table": entry.table_name,
        **asdict(entry.result),
        "title": game.title,
        "shape": game.shape,
    }


def serialize_csv_rows(
    entries: Iterable[HistoryEntry], table_names: Mapping[str, str]
) -> Iterator[JsonObject]:
    """Yield a flat value for each of HISTORY_COLUMNS, with the time in the local zone.

    `table_names` is keyed by ID, oldest first. A name that is used again gets a suffix.
    """
    name_counts: Counter[str] = Counter()
    distinct_names = {}
    for table_id, name in table_names.items():
        name_counts[name] += 1
        use_count = name_counts[name]
        distinct_names[table_id] = f"{name} ({use_count})" if use_count > 1 else name
    for entry in entries:
        result = entry.result
        yield serialize_entry(entry) | {
            "time": datetime.fromtimestamp(result.at).astimezone().isoformat(timespec="seconds"),
            "table": distinct_names.get(entry.table_id, entry.table_name),
            "good_words": " ".join(result.good_words),
            "bad_words": " ".join(result.bad_words),
            "grid": "/".join(result.grid),
        }
