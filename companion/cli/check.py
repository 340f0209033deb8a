"""`companion check`: prints a verdict for each photo or typed grid."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from companion.cli import ERROR_EXIT_STATUS, print_error
from companion.cli.annotation_files import choose_annotation_paths, save_annotation
from companion.cli.inputs import (
    STDIN_SOURCE,
    describe_missing_dictionary,
    load_dictionary,
    load_photo,
    load_reader,
    read_source,
)
from companion.cli.options import data_option, dictionary_option, edition_option, reader_option
from companion.cli.report import format_report
from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.game import BANANAGRAMS, GAMES, Corners
from companion.rules.reading import Reading
from companion.rules.text import sanitize_text
from companion.rules.text_decoding import decode_text
from companion.rules.typed_grid import MAX_TYPED_GRID_BYTES, parse_typed_grid
from companion.rules.verdict import Outcome, compute_verdict
lazy from companion.vision.classification import LetterClassifier
lazy from companion.vision.photo import Photo
lazy from companion.vision.pipeline import read_photo

_TYPED_GRID_SUFFIXES = (".txt", ".csv", ".tsv")
_EXIT_STATUSES = frozendict(
    {Outcome.VALID: 0, Outcome.INVALID: 1, Outcome.UNSURE: 3, Outcome.NO_GRID: 3}
)
_EXIT_STATUS_PRECEDENCE = (ERROR_EXIT_STATUS, 1, 3, 0)
"""The command exits with the first of these that any input produced."""


@click.command("check")
@click.argument("sources", nargs=-1, required=True, metavar="INPUT...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each input.")
@dictionary_option
@edition_option
@reader_option
@click.option(
    "--game",
    "game_name",
    type=click.Choice(list(GAMES), case_sensitive=False),
    default=BANANAGRAMS.name,
    show_default=True,
    help="The rules to check under.",
)
@click.option(
    "--players",
    "player_count",
    type=int,
    help="Pairs in Pears: sets how many pairs it takes to win.",
)
@click.option(
    "--corners",
    type=click.Choice([corners.value for corners in Corners]),
    help="Appletters: whether words must read right and down (the default), or may read backwards.",
)
@click.option(
    "--annotate",
    "annotation_path",
    type=click.Path(path_type=Path),
    help="Draw the reading on the photo and save it here. For several photos, give a folder.",
)
@data_option
def check_sources(
    sources: tuple[str, ...],
    as_json: bool,
    dictionary_source: str | None,
    edition: Edition,
    reader_name: str | None,
    game_name: str,
    player_count: int | None,
    corners: str | None,
    annotation_path: Path | None,
    data_directory: Path,
) -> None:
    """Check the words in photos or typed grids.

    An INPUT is a photo, or a typed grid in a .txt file or on standard input (-): a row a line,
    a letter a tile, and a dot for an empty cell.

    The exit status is 0 for valid, 1 for invalid, 2 for an error, and 3 for unsure or no grid.
    """
    game = GAMES[game_name].with_options(
        player_count=player_count, corners=Corners(corners) if corners else None
    )
    output_paths = {}
    if annotation_path:
        photo_sources = [source for source in dict.fromkeys(sources) if not _is_typed_grid(source)]
        output_paths = choose_annotation_paths(photo_sources, sources, annotation_path)
    edition, letter_classifier = load_reader(reader_name, data_directory, edition)
    dictionary = load_dictionary(dictionary_source, edition)
    if dictionary is None:
        click.echo(describe_missing_dictionary(edition), err=True)
    exit_statuses = set()
    for number, source in enumerate(_track_progress(sources), 1):
        try:
            reading, photo = _load_reading(source, edition, letter_classifier)
            verdict = compute_verdict(reading, dictionary, game=game)
        except InvalidInputError as error:
            exit_statuses.add(ERROR_EXIT_STATUS)
            if as_json:
                click.echo(json.dumps({"source": source, "error": str(error)}))
            else:
                print_error(f"{source}: {error}")
            continue
        exit_statuses.add(_EXIT_STATUSES[verdict.outcome])
        if as_json:
            click.echo(json.dumps({"source": source, **verdict.to_json()}))
        elif len(sources) == 1:
            click.echo(format_report(verdict, dictionary))
        else:
            heading = click.style(f"[{number}/{len(sources)}] {sanitize_text(source)}", bold=True)
            click.echo(f"{heading}\n\n{format_report(verdict, dictionary)}\n")
        if photo and source in output_paths:
            try:
                save_annotation(photo, verdict, output_paths[source])
            except InvalidInputError as error:
                exit_statuses.add(ERROR_EXIT_STATUS)
                print_error(str(error))
    sys.exit(min(exit_statuses, key=_EXIT_STATUS_PRECEDENCE.index))


def _track_progress(sources: Sequence[str]) -> Iterator[str]:
    """Yield `sources`, with a progress bar on stderr unless stdout would write over it."""
    is_hidden = len(sources) == 1 or sys.stdout.isatty() or not sys.stderr.isatty()
    with click.progressbar(
        sources, label="Checking", show_pos=True, file=sys.stderr, hidden=is_hidden
    ) as progress_bar:
        yield from progress_bar


def _is_typed_grid(source: str) -> bool:
    return source == STDIN_SOURCE or Path(source).suffix.lower() in _TYPED_GRID_SUFFIXES


def _load_reading(
    source: str, edition: Edition, letter_classifier: LetterClassifier | None
) -> tuple[Reading, Photo | None]:
    """Return the reading of `source`, and its photo unless it is a typed grid."""
    if _is_typed_grid(source):
        text = decode_text(read_source(source, MAX_TYPED_GRID_BYTES))
        return parse_typed_grid(text, edition), None
    photo = load_photo(source)
    return read_photo(photo, edition, letter_classifier), photo
