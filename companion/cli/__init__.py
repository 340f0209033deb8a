"""The `companion` command group. Each subcommand's module is imported only when it runs."""

import io
import sys
from importlib import import_module
from typing import Any, NamedTuple

import click

from companion.errors import InvalidInputError
from companion.rules.text import sanitize_text

ERROR_EXIT_STATUS = 2


class _Subcommand(NamedTuple):
    function_name: str
    """In the module `companion.cli.<subcommand name>`."""
    summary: str
    """Stored here so that `companion --help` imports no subcommand."""


_SUBCOMMANDS = frozendict(
    serve=_Subcommand("serve_app", "Referee an evening from a page on the laptop and on phones."),
    check=_Subcommand("check_sources", "Check the words in photos or typed grids."),
    watch=_Subcommand("watch_source", "Give a verdict each time the table settles under a camera."),
    word=_Subcommand("look_up_words", "Look words up."),
    calibrate=_Subcommand("manage_tile_sets", "Teach it your own tiles."),
)


class _LazyGroup(click.Group):
    """Imports subcommands on demand, and reports InvalidInputError without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUBCOMMANDS:
            return None
        module = import_module(f"companion.cli.{cmd_name}")
        command: click.Command = getattr(module, _SUBCOMMANDS[cmd_name].function_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.summary) for name, command in _SUBCOMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InvalidInputError as error:
            print_error(str(error))
            ctx.exit(ERROR_EXIT_STATUS)


def print_error(message: str) -> None:
    click.echo(f"Error: {sanitize_text(message)}", err=True)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bananagrams-companion")
def main() -> None:
    """A referee, bunch counter and scorekeeper for a real game of Bananagrams."""
    # A console encoding that lacks a letter must not raise UnicodeEncodeError.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
