"""Loads the files, editions, dictionaries and classifiers that command-line arguments name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from companion.errors import InvalidInputError
from companion.rules.dictionary import (
    BUILT_IN_NAMES,
    BUNDLED_LANGUAGES,
    BUNDLED_NAME,
    EVERYDAY_NAME,
    LATEST_PARSER_VERSION,
    Dictionary,
    find_built_in_dictionary,
    find_bundled_dictionary,
    import_word_list,
)
from companion.rules.edition import EDITIONS, ENGLISH, MAX_EDITION_BYTES, Edition, parse_edition
from companion.rules.text import sanitize_text
from companion.rules.text_decoding import decode_text
lazy from companion.rules.word_list import MAX_WORD_LIST_BYTES
lazy from companion.services.classifiers import ClassifierService
lazy from companion.vision.classification import LetterClassifier
lazy from companion.vision.photo import MAX_PHOTO_BYTES, Photo

STDIN_SOURCE = "-"


def read_source(source: str, max_bytes: int) -> bytes:
    """Read the file path or STDIN_SOURCE `source`, stopping as soon as it exceeds `max_bytes`."""
    try:
        if source == STDIN_SOURCE:
            content = sys.stdin.buffer.read(max_bytes + 1)
        elif (path := Path(source)).is_dir():
            raise InvalidInputError("This is a folder, not a file.")
        else:
            with path.open("rb") as file:
                content = file.read(max_bytes + 1)
    except OSError as error:
        raise InvalidInputError(f"{error.strerror}.") from error
    if len(content) > max_bytes:
        limit = f"{max_bytes // 10**6} MB" if max_bytes >= 10**6 else f"{max_bytes // 1000} kB"
        raise InvalidInputError(f"The file is over the limit of {limit}.")
    if not content:
        raise InvalidInputError("The file is empty.")
    return content


@contextmanager
def prefix_errors(prefix: str) -> Iterator[None]:
    """Prepend `prefix`, usually a file name, to the message of any InvalidInputError."""
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"{prefix}: {error}") from error


def load_photo(source: str) -> Photo:
    return Photo.open(read_source(source, MAX_PHOTO_BYTES))


def load_edition(name_or_path: str) -> Edition:
    if edition := EDITIONS.get(name_or_path.lower()):
        return edition
    with prefix_errors(f"--edition takes {', '.join(EDITIONS)} or a file. {name_or_path}"):
        content = read_source(name_or_path, MAX_EDITION_BYTES)
    with prefix_errors(name_or_path):
        return parse_edition(decode_text(content), Path(name_or_path).stem)


def load_dictionary(name_or_path: str | None, edition: Edition) -> Dictionary | None:
    """Load `name_or_path`. If it is None, return the bundled dictionary of `edition`, if any."""
    if name_or_path is None:
        return find_bundled_dictionary(edition)
    name = name_or_path.lower()
    # A system word list is a file named after its language, such as /usr/share/dict/french.
    is_file = name not in (BUNDLED_NAME, ENGLISH.language) and Path(name_or_path).is_file()
    if name in (*BUILT_IN_NAMES, *BUNDLED_LANGUAGES) and not is_file:
        return _load_built_in_dictionary(name, edition)
    with prefix_errors(name_or_path):
        content = read_source(name_or_path, MAX_WORD_LIST_BYTES)
        word_list = import_word_list(
            content, Path(name_or_path).name, edition, parser_version=LATEST_PARSER_VERSION
        )
    click.echo(sanitize_text(f"{name_or_path}: {word_list.summary}"), err=True)
    for group in word_list.skipped:
        click.echo(f"  {group.sentence}", err=True)
    return word_list.dictionary


def _load_built_in_dictionary(name: str, edition: Edition) -> Dictionary:
    """Load the dictionary `name`. The name of a language is an alias of its bundled dictionary."""
    if find_bundled_dictionary(edition) is None:
        raise InvalidInputError(describe_missing_dictionary(edition))
    dictionary = find_built_in_dictionary(
        BUNDLED_NAME if name == edition.language else name, edition
    )
    if dictionary is None:
        language = ENGLISH.language if name == EVERYDAY_NAME else name
        raise InvalidInputError(
            f"--dictionary {name} needs --edition {language}, not {sanitize_text(edition.name)}."
        )
    return dictionary


def describe_missing_dictionary(edition: Edition) -> str:
    return (
        f"No list is bundled in its language, so this edition ({sanitize_text(edition.name)}) "
        "needs a word list: add --dictionary FILE."
    )


def load_reader(
    reader_name: str | None, data_directory: Path, edition: Edition
) -> tuple[Edition, LetterClassifier | None]:
    """Return the edition and classifier for `reader_name`; None is the built-in classifier.

    `edition` is the value of --edition. If that is the default, a tile set's edition replaces it.
    """
    if reader_name is None:
        return edition, None
    edition_source = click.get_current_context().get_parameter_source("edition")
    requested_edition = None if edition_source is ParameterSource.DEFAULT else edition
    classifiers = ClassifierService(data_directory)
    edition = classifiers.resolve_edition(reader_name, requested_edition)
    return edition, classifiers.load_classifier(reader_name, edition)
