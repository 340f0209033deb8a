"""Rebuild the word data in companion/data/: `python -m calibration.word_lists`.

Requires npm, pip, and Debian's apt-get and dpkg-deb. No package is installed.
"""

import gzip
import zipfile
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from calibration.word_lists import english, offensive, other_languages
from calibration.word_lists.definitions import build_definitions, read_project_lexemes
from calibration.word_lists.notices import compose_notice
from calibration.word_lists.sources import PackageCache
from calibration.word_lists.wordnet import read_lexemes
from companion.rules import word_data
from companion.rules.edition import EDITIONS, ENGLISH


def write_lines(name: str, lines: Iterable[str]) -> None:
    """Write `lines`, uppercase and sorted, to the file that `word_data.load_lines(name)` reads."""
    sorted_lines = sorted(set(map(str.upper, lines)))
    text = "".join(f"{line}\n" for line in sorted_lines)
    word_data.get_lines_path(name).write_bytes(gzip.compress(text.encode(), mtime=0))
    click.echo(f"{name}: {len(sorted_lines):,} lines")


def write_levels(language: str, levels: Mapping[str, int]) -> None:
    write_lines(f"{language}.levels", (f"{word}\t{level}" for word, level in levels.items()))


def write_definitions(definitions: Mapping[str, str]) -> None:
    lines = sorted(f"{word.upper()}\t{text}\n" for word, text in definitions.items())
    with zipfile.ZipFile(word_data.DEFINITIONS_PATH, "w") as archive:
        for shard_name, shard_lines in groupby(lines, word_data.get_shard_name):
            # A bare ZipInfo has a fixed timestamp, which makes the build reproducible.
            member = zipfile.ZipInfo(shard_name)
            archive.writestr(member, "".join(shard_lines), zipfile.ZIP_DEFLATED, compresslevel=9)
    click.echo(f"definitions: {len(lines):,} words")


def build_english_data(cache: PackageCache) -> set[str]:
    """Write the English files, and return the words that must not be suggested."""
    scowl_levels = english.read_scowl_levels(cache)
    bundled_words = english.build_bundled_words(cache, scowl_levels)
    modern_lexemes = read_project_lexemes("modern_words.txt")
    modern_words = english.select_modern_words(cache, modern_lexemes)
    all_words = bundled_words | modern_words
    levels = english.assign_levels(scowl_levels, modern_words)
    lexemes = list(read_lexemes(cache.fetch_debian("wordnet-base") / "wordnet"))
    project_lexemes = read_project_lexemes("definitions.txt") + modern_lexemes
    flagged_words = offensive.read_flagged_words(cache, "en")
    offensive_words = offensive.select_offensive_words(flagged_words, lexemes, all_words)
    sensitive_words = offensive_words | offensive.select_sensitive_words(lexemes)

    write_lines("words", bundled_words)
    write_lines("modern", modern_words - bundled_words)
    write_lines("everyday", english.select_everyday_words(levels, lexemes, offensive_words))
    write_levels(ENGLISH.language, levels)
    write_definitions(build_definitions(all_words, lexemes, project_lexemes, offensive_words))
    return sensitive_words


def build_word_data(cache: PackageCache) -> None:
    write_lines(f"{ENGLISH.language}.offensive", build_english_data(cache))
    for language in other_languages.LANGUAGE_CODES:
        edition = EDITIONS[language]
        words = other_languages.build_words(cache, edition)
        write_lines(language, words)
        write_levels(language, other_languages.rank_common_words(cache, edition, words))
        write_lines(f"{language}.offensive", other_languages.read_offensive_words(cache, edition))
    write_lines("finnish.offensive", offensive.read_flagged_words(cache, "fi"))
    (word_data.DATA_DIRECTORY / "words.NOTICE.txt").write_text(compose_notice(cache), "utf-8")


@click.command(help=__doc__)
@click.option(
    "--cache",
    "cache_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Keep the downloaded packages here.  [default: a temporary directory]",
)
def main(cache_directory: Path | None) -> None:
    with TemporaryDirectory() as temporary_directory:
        build_word_data(PackageCache(cache_directory or Path(temporary_directory)))


if __name__ == "__main__":
    main()
