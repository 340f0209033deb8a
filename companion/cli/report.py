"""Formats a verdict for a terminal. Color only repeats what the characters convey."""

import shutil
import textwrap
from collections.abc import Iterator

import click

from companion.rules.dictionary import Dictionary
from companion.rules.grid import EMPTY
from companion.rules.lookup import look_up_word
from companion.rules.text import sanitize_text
from companion.rules.verdict import Mark, Outcome, Verdict

_CELL_TEMPLATES = frozendict(
    {
        Mark.GOOD: click.style(" {} ", fg="green", bold=True),
        Mark.BAD: click.style("[{}]", fg="red", bold=True),
        Mark.DOUBTED: click.style(" {}?", fg="yellow", bold=True),
        Mark.UNCHECKED: click.style(" {} ", bold=True),
    }
)
_EMPTY_CELL = click.style(f" {EMPTY} ", dim=True)
_OUTCOME_COLORS = frozendict({Outcome.VALID: "green", Outcome.INVALID: "red"})
_LABEL_WIDTH = 12
_MIN_LINE_WIDTH = 40
_MAX_LOOKUP_COUNT = 50


def format_report(verdict: Verdict, dictionary: Dictionary | None) -> str:
    """Return the judged grids of `verdict`, its labeled details and its headline."""
    grids = ("\n".join(_format_grid(verdict, index)) for index in verdict.judged_indices)
    labeled_texts = (*_collect_details(verdict), *_collect_word_notes(verdict, dictionary))
    details = (_format_detail(label, text) for label, text in labeled_texts if text)
    color = _OUTCOME_COLORS.get(verdict.outcome, "yellow")
    paragraphs = *grids, "\n".join(details), click.style(verdict.headline, fg=color, bold=True)
    return "\n\n".join(filter(None, paragraphs))


def _format_grid(verdict: Verdict, grid_index: int) -> Iterator[str]:
    """Yield the column numbers, then each numbered row, of the grid at `grid_index`."""
    letters, marks = verdict.reading.grids[grid_index].grid.letters, verdict.get_marks(grid_index)
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*marks, strict=True))
    yield click.style("    " + "".join(f"{column + 1:>3}" for column in columns), dim=True)
    for row in rows:
        cells = (
            _CELL_TEMPLATES[marks[cell]].format(letters.get(cell, EMPTY))
            if cell in marks
            else _EMPTY_CELL
            for cell in ((row, column) for column in columns)
        )
        yield click.style(f"{row + 1:>4} ", dim=True) + "".join(cells)


def _collect_details(verdict: Verdict) -> Iterator[tuple[str, str]]:
    """Yield (label, text) pairs. The text is empty where there is nothing to report."""
    reading = verdict.reading
    certain_words = [word for word in verdict.words if not word.doubts]
    yield "Good", " ".join(word.text for word in certain_words if word.is_valid)
    yield "Unchecked", " ".join(word.text for word in certain_words if word.is_valid is None)
    yield "In doubt", " ".join(word.text for word in verdict.words if word.doubts)
    for fault in verdict.faults:
        yield "Fault" if fault.certain else "If so read", fault.sentence
    for question in verdict.open_questions:
        yield "Question", question
    for grid_index, grid_reading in enumerate(reading.grids):
        if grid_index not in verdict.judged_indices:
            yield "Other grid", " ".join(word.text for word in grid_reading.grid.find_words())
    yield "Loose", " ".join(sorted(tile.letter for tile in reading.loose))
    yield "Face down", str(len(reading.face_down) or "")


def _collect_word_notes(
    verdict: Verdict, dictionary: Dictionary | None
) -> Iterator[tuple[str, str]]:
    """Yield a (label, text) pair that defines each rare word, or suggests for each rejected one."""
    if dictionary is None:
        return
    words = {word.text: word.is_valid for word in verdict.words if not word.doubts}
    for word, is_valid in list(words.items())[:_MAX_LOOKUP_COUNT]:
        lookup = look_up_word(word, dictionary)
        if is_valid and lookup.is_rare:
            yield "Rare", sanitize_text(f"{word}: {lookup.definition or 'no definition'}")
        elif lookup.suggestions:
            yield "Near misses", f"{word}: {', '.join(lookup.suggestions)}"


def _format_detail(label: str, text: str) -> str:
    return textwrap.fill(
        text,
        width=max(shutil.get_terminal_size().columns, _MIN_LINE_WIDTH),
        initial_indent=f"  {label:<{_LABEL_WIDTH}}",
        subsequent_indent=" " * (_LABEL_WIDTH + 2),
    )
