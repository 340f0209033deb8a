"""`companion word`: looks words up in a dictionary."""

import json
import sys

import click

from companion.cli.inputs import describe_missing_dictionary, load_dictionary
from companion.cli.options import dictionary_option, edition_option
from companion.errors import InvalidInputError
from companion.rules.edition import Edition
from companion.rules.lookup import WordLookup, look_up_word
from companion.rules.text import sanitize_text


@click.command("word")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each word.")
@dictionary_option
@edition_option
def look_up_words(
    words: tuple[str, ...], as_json: bool, dictionary_source: str | None, edition: Edition
) -> None:
    """Look words up. The exit status is 0 if all are in the dictionary, and 1 if not."""
    dictionary = load_dictionary(dictionary_source, edition)
    if dictionary is None:
        raise InvalidInputError(describe_missing_dictionary(edition))
    lookups = [look_up_word(word, dictionary) for word in words]
    for lookup in lookups:
        if as_json:
            click.echo(json.dumps(lookup.to_json()))
        else:
            color = "green" if lookup.is_valid else "red"
            click.secho(sanitize_text(_format_lookup(lookup)), fg=color)
    sys.exit(0 if all(lookup.is_valid for lookup in lookups) else 1)


def _format_lookup(lookup: WordLookup) -> str:
    if lookup.definition:
        return f"{lookup.word} is valid: {lookup.definition}"
    if lookup.is_valid:
        return f"{lookup.word} is valid. There is no definition for it."
    sentences = [f"{lookup.word} is not in the dictionary."]
    if lookup.is_only_in_bundled:
        sentences.append("The bundled list has it.")
    if lookup.suggestions:
        sentences.append(f"Near misses: {', '.join(lookup.suggestions)}.")
    return " ".join(sentences)
