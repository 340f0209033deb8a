"""A verdict: the result of applying a dictionary and the rules of a game to a reading."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from companion.errors import InvalidInputError
from companion.rules.dictionary import Dictionary
from companion.rules.faults import (
    CheckedWord,
    Fault,
    FaultKind,
    check_words,
    count_pairs,
    find_connectivity_faults,
    find_pair_count_faults,
    find_shape_faults,
    find_word_faults,
)
from companion.rules.game import BANANAGRAMS, Game, Shape
from companion.rules.grid import Cell
from companion.rules.reading import Doubt, DoubtKind, GridReading, Reading
from companion.rules.text import format_count, format_list
from companion.rules.weak_doubts import promote_weak_doubts

_JSON_DECIMAL_PLACES = 4

MAX_HIDDEN_TILE_COUNT = 6
"""A larger shortfall means that the count is wrong: no unnoticed occluder hides so many."""
MIN_RIVAL_TILE_COUNT = 5
"""Another grid may be the caller's if it has this many tiles, or half as many as the largest."""


class Outcome(StrEnum):
    VALID = "valid"
    INVALID = "invalid"
    UNSURE = "unsure"
    NO_GRID = "no_grid"


class Mark(StrEnum):
    """The display status of one cell."""

    GOOD = "good"
    BAD = "bad"
    DOUBTED = "doubted"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    summary: str
    reading: Reading
    judged_indices: tuple[int, ...] = ()
    """The indices in `reading.grids` that were judged: the caller's grid, or all for pairs."""
    words: tuple[CheckedWord, ...] = ()
    faults: tuple[Fault, ...] = ()
    questions: tuple[str, ...] = ()
    """The questions for the players that arise from the rules, not from doubts in `reading`."""

    @property
    def doubts(self) -> list[tuple[int, Doubt]]:
        """The doubts of the judged grids, as (grid index, doubt)."""
        return [
            (grid_index, doubt)
            for grid_index in self.judged_indices
            for doubt in self.reading.grids[grid_index].doubts
        ]

    @property
    def headline(self) -> str:
        return f"{self.outcome.replace('_', ' ').upper()}: {self.summary}"

    @property
    def open_questions(self) -> list[str]:
        """`questions`, followed by the sentence of each doubt."""
        return [*self.questions, *(doubt.sentence for _, doubt in self.doubts)]

    def get_marks(self, grid_index: int) -> dict[Cell, Mark]:
        """Return the mark of each tile, and each doubted empty cell, of grid `grid_index`."""
        grid_reading = self.reading.grids[grid_index]
        is_checked = (
            grid_index in self.judged_indices
            and all(word.is_valid is not None for word in self.words)
            and all(doubt.cell is not None for doubt in grid_reading.doubts)
        )
        default_mark = Mark.GOOD if is_checked else Mark.UNCHECKED
        marks = dict.fromkeys(grid_reading.grid.letters, default_mark)
        # Certain faults sort last, so BAD overrides DOUBTED where two faults share a cell.
        for fault in sorted(self.faults, key=lambda fault: fault.certain):
            if fault.grid == grid_index:
                marks |= dict.fromkeys(fault.cells, Mark.BAD if fault.certain else Mark.DOUBTED)
        for index, doubt in self.doubts:
            if index == grid_index and doubt.cell is not None:
                marks[doubt.cell] = Mark.DOUBTED
        return marks

    def to_json(self) -> dict[str, Any]:
        """Return the JSON object that `companion check --json` prints."""
        grids = [grid_reading.grid.to_rows() for grid_reading in self.reading.grids]
        main_grid = grids.pop(self.judged_indices[0]) if self.judged_indices else []
        return {
            "verdict": self.outcome.value,
            "summary": self.summary,
            "grid": main_grid,
            "words": [
                {
                    "word": checked_word.text,
                    "valid": checked_word.is_valid,
                    "in_doubt": bool(checked_word.doubts),
                    "grid": checked_word.grid_index,
                    "direction": checked_word.word.direction_name,
                    "cells": _to_json_value(checked_word.word.cells),
                }
                for checked_word in self.words
            ],
            "doubts": [
                _to_json_value(asdict(doubt) | {"grid": grid_index})
                for grid_index, doubt in self.doubts
            ],
            "faults": [_to_json_value(asdict(fault)) for fault in self.faults],
            "questions": list(self.questions),
            "other_grids": grids,
            "loose": "".join(tile.letter for tile in self.reading.loose),
            "face_down": len(self.reading.face_down),
        }


def _to_json_value(value: Any) -> Any:
    """Return `value` with its tuples converted to lists and its floats rounded, recursively."""
    if isinstance(value, dict):
        return {key: _to_json_value(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_to_json_value(item) for item in value]
    return round(value, _JSON_DECIMAL_PLACES) if isinstance(value, float) else value


def compute_verdict(
    reading: Reading,
    dictionary: Dictionary | None,
    *,
    caller: int | None = None,
    game: Game = BANANAGRAMS,
    held_count: int | None = None,
    owner_question: str | None = None,
) -> Verdict:
    """Judge `reading` by the rules of `game`. If `dictionary` is None, no word is looked up.

    `caller` is the index of the grid that the players identified as the caller's. If it is None,
    the largest grid is judged. `held_count` is how many tiles the caller holds, if that is known.
    With an `owner_question`, the outcome is UNSURE until `caller` is set, even for a single grid.
    """
    grids = reading.grids
    if not grids:
        summary = f"No grid of letter tiles is in view. {reading.advice}".strip()
        return Verdict(Outcome.NO_GRID, summary, reading)
    if caller is not None and not 0 <= caller < len(grids):
        raise InvalidInputError(
            f"There is no such grid: the reading has {format_count(len(grids), 'grid')}."
        )
    judged_indices = tuple(range(len(grids))) if game.shape is Shape.PAIRS else (caller or 0,)
    is_typed = not any(grid_reading.outlines for grid_reading in grids)
    missing_counts = [0] * len(grids)
    if held_count is not None and not is_typed:
        missing_counts[judged_indices[0]] = _count_missing_tiles(
            reading, judged_indices[0], held_count
        )
    reading = promote_weak_doubts(reading, dictionary, game, missing_counts)
    grids = reading.grids
    judged_grids = {index: grids[index] for index in judged_indices}
    unclaimed_grids = () if is_typed or caller is not None else grids[len(judged_indices) :]

    words = [
        word
        for index, grid_reading in judged_grids.items()
        for word in check_words(grid_reading, index, dictionary, game)
    ]
    faults = _find_grid_faults(judged_grids, words, game)
    if game.shape is Shape.PAIRS:
        faults += find_pair_count_faults(reading, game)
    elif is_typed:
        # Every typed tile belongs to the caller, so all of them must be connected.
        faults += find_connectivity_faults(reading, judged_indices[0])
    questions = tuple(
        _generate_questions(
            reading, dictionary, game, is_typed=is_typed, has_unclaimed_grids=bool(unclaimed_grids)
        )
    )

    is_owner_unconfirmed = owner_question is not None and caller is None
    if owner_question and is_owner_unconfirmed and not unclaimed_grids:
        questions = (owner_question, *questions)

    # A tile that is out of sight could complete a rejected word, or spoil an accepted one.
    if may_hide_tiles := max(missing_counts) > 0:
        visible_count = len(grids[judged_indices[0]].grid) + len(reading.loose)
        questions += (
            f"The caller holds {held_count} tiles, and {visible_count} are in view: "
            "is a tile hidden?",
        )

    certain_faults = [fault for fault in faults if fault.certain]
    is_caller_ambiguous = is_owner_unconfirmed or any(
        len(other.grid) >= min(MIN_RIVAL_TILE_COUNT, len(grids[0].grid) / 2)
        for other in unclaimed_grids
    )
    unresolved_sentences = [
        *questions,
        *(doubt.sentence for index in judged_indices for doubt in grids[index].doubts),
        *(fault.sentence for fault in faults),
    ]
    if certain_faults and not is_caller_ambiguous and not may_hide_tiles:
        outcome, summary = Outcome.INVALID, _summarize_faults(certain_faults, words)
    elif unresolved_sentences:
        outcome, summary = Outcome.UNSURE, unresolved_sentences[0]
    else:
        outcome, summary = Outcome.VALID, _summarize_valid_words(words)
    return Verdict(
        outcome, summary, reading, judged_indices, tuple(words), tuple(faults), questions
    )


def _count_missing_tiles(reading: Reading, grid_index: int, held_count: int) -> int:
    """Return how many of `held_count` tiles may be hidden, or minus the grid's surplus.

    Loose tiles reduce a shortfall but are never a surplus, since they may be another player's.
    """
    grid_shortfall = held_count - len(reading.grids[grid_index].grid)
    hidden_count = grid_shortfall - len(reading.loose)
    return hidden_count if 0 < hidden_count <= MAX_HIDDEN_TILE_COUNT else min(grid_shortfall, 0)


def _find_grid_faults(
    judged_grids: Mapping[int, GridReading], words: list[CheckedWord], game: Game
) -> list[Fault]:
    """Return the faults of `words`, followed by the shape faults of `judged_grids`."""
    shape_faults = list(find_shape_faults(judged_grids, game))
    # In a grid that may have undetected tiles, an invalid word may be a fragment of a valid one.
    unreliable_indices = {fault.grid for fault in shape_faults if not fault.certain}
    if any(
        doubt.kind is DoubtKind.POOR_PHOTO
        for grid_reading in judged_grids.values()
        for doubt in grid_reading.doubts
    ):
        unreliable_indices = set(judged_grids)
    word_faults = [
        replace(fault, certain=False) if fault.grid in unreliable_indices else fault
        for word in words
        for fault in find_word_faults(word, game)
    ]
    return word_faults + shape_faults


def _generate_questions(
    reading: Reading,
    dictionary: Dictionary | None,
    game: Game,
    *,
    is_typed: bool,
    has_unclaimed_grids: bool,
) -> Iterator[str]:
    """Yield the questions that the players must answer before `reading` can be valid."""
    if (
        game.shape is Shape.PAIRS
        and not game.player_count
        and count_pairs(reading) < max(game.pairs_to_win.values())
    ):
        yield "How many are playing? That sets the number of pairs needed."
    if has_unclaimed_grids:
        yield f"{len(reading.grids)} grids are in view: which is the caller's?"
    # Unplayed tiles are normal in games of the other shapes.
    if reading.loose and game.shape is Shape.CROSSWORD and not is_typed:
        if len(reading.loose) == 1:
            yield f"Does the caller own the loose {reading.loose[0].letter}?"
        else:
            yield f"Does the caller own any of the {len(reading.loose)} loose tiles?"
    if dictionary is None:
        yield "No word was checked: which word list is the table using?"


def _summarize_faults(faults: list[Fault], words: list[CheckedWord]) -> str:
    """Describe the first of `faults` that is not BAD_WORD, or else list the invalid `words`."""
    if other_faults := [fault for fault in faults if fault.kind is not FaultKind.BAD_WORD]:
        suffix = f" (and {format_count(len(faults) - 1, 'more fault')})" if len(faults) > 1 else ""
        return f"{other_faults[0].sentence.removesuffix('.')}{suffix}."
    fault_locations = {(fault.grid, fault.cells) for fault in faults}
    invalid_words = list(
        dict.fromkeys(
            checked_word.text
            for checked_word in words
            if (checked_word.grid_index, tuple(checked_word.word.cells)) in fault_locations
        )
    )
    verb = "is" if len(invalid_words) == 1 else "are"
    return f"{format_list(invalid_words)} {verb} not in the dictionary."


def _summarize_valid_words(words: list[CheckedWord]) -> str:
    if len(words) == 1:
        return f"{words[0].text} is in the dictionary."
    return f"{'Both' if len(words) == 2 else f'All {len(words)}'} words are in the dictionary."
