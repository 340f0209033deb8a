"""`companion calibrate`: enrolls, lists and deletes custom tile sets."""

from pathlib import Path

import click

from companion.cli import print_error
from companion.cli.inputs import load_photo, prefix_errors
from companion.cli.options import data_option, edition_option
from companion.cli.proposal_fixes import FIX_SYNTAX_HELP, apply_fixes
from companion.cli.proposal_preview import format_proposals
from companion.errors import ConflictError, InvalidInputError
from companion.rules.edition import Edition
from companion.rules.text import format_count, sanitize_text
from companion.rules.validation import normalize_name
from companion.services.classifiers import ClassifierService
from companion.services.tile_sets import TileSetService
from companion.vision.custom.enrollment import Proposal, propose_examples
from companion.vision.custom.tile_set import TileSet
from companion.vision.pipeline import analyze_photo


@click.command("calibrate")
@click.argument("photo_source", metavar="[PHOTO]", required=False)
@click.option("--name", help="What to call the set. `--reader NAME` then reads with it.")
@edition_option
@click.option(
    "--reader",
    "reader_name",
    help="Who proposes the letters.  [default: built-in, or tesseract for letters that it lacks]",
)
@click.option("--fix", "fixes", multiple=True, help=f"{FIX_SYNTAX_HELP}. May be repeated.")
@click.option("--yes", "skip_prompt", is_flag=True, help="Save without asking for more fixes.")
@click.option("--replace", "should_replace", is_flag=True, help="Replace any set of this name.")
@click.option("--list", "should_list", is_flag=True, help="List the sets that have been taught.")
@click.option("--forget", "name_to_delete", metavar="NAME", help="Delete a set.")
@data_option
def manage_tile_sets(
    photo_source: str | None,
    name: str | None,
    edition: Edition,
    reader_name: str | None,
    fixes: tuple[str, ...],
    skip_prompt: bool,
    should_replace: bool,
    should_list: bool,
    name_to_delete: str | None,
    data_directory: Path,
) -> None:
    """Teach it your own tiles.

    Lay out one tile of each letter, best in rows and all the same way up, and take one PHOTO from
    above. Each tile is drawn with the letter proposed for it. Fix any that is wrong or not upright.
    """
    action_count = sum(map(bool, (photo_source or name, should_list, name_to_delete)))
    if action_count != 1 or bool(photo_source) != bool(name):
        raise click.UsageError("Give a PHOTO and a --name, or --list, or --forget NAME.")
    classifiers = ClassifierService(data_directory)
    tile_sets = classifiers.tile_sets
    if should_list:
        _print_tile_sets(tile_sets)
    if name_to_delete:
        tile_sets.delete(name_to_delete)
        click.echo(f"Forgot {sanitize_text(name_to_delete)}.")
    if not (photo_source and name):
        return

    name = normalize_name(name)
    try:
        tile_sets.check_name_available(name, replace=should_replace)
    except ConflictError as error:
        raise InvalidInputError(f"{error} Choose another name, or add --replace.") from error
    letter_classifier = classifiers.load_classifier(reader_name, edition) if reader_name else None
    with prefix_errors(photo_source):
        analysis = analyze_photo(load_photo(photo_source), edition)
        enrollment = propose_examples(analysis, edition, letter_classifier)
    if enrollment.note:
        click.echo(enrollment.note, err=True)
    proposals = apply_fixes(enrollment.proposals, " ".join(fixes), edition)
    click.echo(format_proposals(proposals))
    if skip_prompt:
        tile_set = _build_tile_set(name, edition, proposals)
    else:
        tile_set = _confirm_tile_set(name, edition, proposals)
    path = tile_sets.save(tile_set, replace=should_replace)
    click.echo(f"Saved {format_count(len(tile_set.examples), 'tile')} in {path}")
    click.echo(f'Read them with --reader "{name}", or choose {name} on the page.')


def _print_tile_sets(service: TileSetService) -> None:
    tile_sets, error_messages = service.load_all()
    for tile_set in tile_sets:
        count_text = format_count(len(tile_set.examples), "tile")
        click.echo(f"{tile_set.name}: {count_text} of the {tile_set.edition.name} edition")
    if not tile_sets:
        click.echo("No tile set has been taught.")
    for message in error_messages:
        print_error(message)


def _build_tile_set(name: str, edition: Edition, proposals: list[Proposal]) -> TileSet:
    examples = (proposal.example for proposal in proposals if proposal.example.letter)
    return TileSet(name, edition, tuple(examples))


def _confirm_tile_set(name: str, edition: Edition, proposals: list[Proposal]) -> TileSet:
    """Prompt for fixes until `proposals` are accepted. Invalid input keeps the earlier fixes."""
    click.echo(f"Is each tile upright, and named rightly? {FIX_SYNTAX_HELP}.")
    while True:
        fixes = click.prompt("Fixes, or Enter to save", default="", show_default=False)
        try:
            if not fixes.strip():
                return _build_tile_set(name, edition, proposals)
            proposals = apply_fixes(proposals, fixes, edition)
            click.echo(format_proposals(proposals))
        except InvalidInputError as error:
            print_error(str(error))
