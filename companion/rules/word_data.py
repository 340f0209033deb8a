"""Reads the word lists, word levels and definitions in companion/data/."""

import gzip
from functools import cache, lru_cache
from pathlib import Path
lazy import zipfile

from companion.rules.sorted_lines import SortedLines

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
DEFINITIONS_PATH = DATA_DIRECTORY / "definitions.zip"
MAX_COMMON_LEVEL = 50
"""A word's level is lower the more common it is. A word above this level, or with none, is rare."""


def get_lines_path(name: str) -> Path:
    return DATA_DIRECTORY / f"{name}.txt.gz"


@cache
def load_lines(name: str) -> SortedLines:
    return SortedLines(gzip.decompress(get_lines_path(name).read_bytes()).decode())


def load_language_lines(language: str, kind: str) -> SortedLines:
    """Return the data file `kind` of `language`, or no lines if there is no such file."""
    name = f"{language}.{kind}"
    return load_lines(name) if get_lines_path(name) in _list_data_paths() else SortedLines("")


def get_level(word: str, language: str) -> int | None:
    """Return the level of the normalized `word` in `language`, if it has one."""
    value = load_language_lines(language, "levels").get_value(word)
    return int(value) if value else None


def is_offensive(word: str, language: str) -> bool:
    """Return whether the normalized `word` is a listed offensive word of `language` or English."""
    return any(word in load_language_lines(name, "offensive") for name in (language, "english"))


def get_english_definition(word: str) -> str | None:
    """Return the bundled definition of the normalized `word`, if it has one."""
    return _load_definition_shard(get_shard_name(word)).get_value(word)


def get_shard_name(word: str) -> str:
    """Return the member of DEFINITIONS_PATH for `word`. A lookup decompresses only that member."""
    return f"{word[:1]}.tsv"


@lru_cache(maxsize=32)
def _load_definition_shard(shard_name: str) -> SortedLines:
    with zipfile.ZipFile(DEFINITIONS_PATH) as archive:
        is_present = shard_name in archive.namelist()
        return SortedLines(archive.read(shard_name).decode() if is_present else "")


@cache
def _list_data_paths() -> frozenset[Path]:
    return frozenset(DATA_DIRECTORY.iterdir())
