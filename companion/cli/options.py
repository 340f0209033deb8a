"""The Click options that several commands share."""

from pathlib import Path

import click
lazy from platformdirs import user_data_path

from companion.cli.inputs import load_edition
from companion.rules.dictionary import BUNDLED_NAME, EVERYDAY_NAME
from companion.rules.edition import EDITIONS, ENGLISH

edition_option = click.option(
    "--edition",
    metavar="NAME_OR_FILE",
    default=ENGLISH.name,
    show_default=True,
    callback=lambda _context, _option, value: load_edition(value),
    help=f"The tiles in play: {', '.join(EDITIONS)}, or a file of letters and counts.",
)
dictionary_option = click.option(
    "--dictionary",
    "dictionary_source",
    metavar="NAME_OR_FILE",
    help=f"The agreed word list: {BUNDLED_NAME} (the default), {EVERYDAY_NAME} (common English "
    "words only), or a file.",
)
reader_option = click.option(
    "--reader",
    "reader_name",
    metavar="NAME",
    envvar="COMPANION_READER",
    show_envvar=True,
    help="Who names the letters: built-in (the default), tesseract, tesseract:LANGUAGE as in "
    "tesseract:rus, or a set taught with `companion calibrate`.",
)
data_option = click.option(
    "--data",
    "data_directory",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("bananagrams-companion", appauthor=False),
    help="Folder for games, photos, word lists and tile sets.  [default: your user data folder]",
)
