"""Detection of faults: the rule violations in the words and the shape of a grid."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from companion.rules.dictionary import Dictionary
from companion.rules.game import Corners, Game, Shape
from companion.rules.grid import (
    ACROSS,
    DOWN,
    Cell,
    Grid,
    Word,
    format_cell,
    get_neighbors,
    shift_cell,
)
from companion.rules.reading import NO_TILE, Doubt, DoubtKind, GridReading, Reading
from companion.rules.text import format_count, format_list


class FaultKind(StrEnum):
    BAD_WORD = "bad_word"
    SHORT_WORD = "short_word"
    IN_PIECES = "in_pieces"
    NOT_A_PAIR = "not_a_pair"
    TOO_FEW_PAIRS = "too_few_pairs"
    BRANCH = "branch"
    LOOP = "loop"


@dataclass(frozen=True)
class Fault:
    """One rule violation. The field names are keys in the verdict's JSON."""

    kind: FaultKind
    sentence: str
    """The message that is shown to the players."""
    grid: int | None = None
    """An index into `Reading.grids`, or None if the fault is not in one grid."""
    cells: tuple[Cell, ...] = ()
    certain: bool = True
    """False if resolving a doubt could remove the fault."""


@dataclass(frozen=True)
class CheckedWord:
    word: Word
    text: str
    """`word.text`, reversed if the game allows that and only the reverse is in the dictionary."""
    grid_index: int
    is_valid: bool | None
    """None if there is no dictionary."""
    doubts: tuple[Doubt, ...]
    """The doubts that could change the word."""
    is_only_in_bundled: bool = False
    """True if the word is invalid under the everyday dictionary, and valid under the bundled."""


def check_words(
    grid_reading: GridReading, grid_index: int, dictionary: Dictionary | None, game: Game
) -> Iterator[CheckedWord]:
    """Yield each word of `grid_reading`, checked against `dictionary` and the rules of `game`."""
    for word in grid_reading.grid.find_words():
        text, is_valid = word.text, None
        if dictionary is not None:
            spellings = [text, text[::-1]] if game.corners is Corners.EITHER_WAY else [text]
            text = next((spelling for spelling in spellings if spelling in dictionary), text)
            is_valid = text in dictionary and len(text) >= game.min_word_length
        # The cells of the word and one beyond each end. None matches a whole-grid doubt.
        relevant_cells = {
            None,
            *(shift_cell(word.start, word.direction, index) for index in range(-1, len(text) + 1)),
        }
        doubts = tuple(doubt for doubt in grid_reading.doubts if doubt.cell in relevant_cells)
        is_only_in_bundled = (
            dictionary is not None
            and len(text) >= game.min_word_length
            and dictionary.is_only_in_bundled(text)
        )
        yield CheckedWord(word, text, grid_index, is_valid, doubts, is_only_in_bundled)


def find_word_faults(checked_word: CheckedWord, game: Game) -> Iterator[Fault]:
    """Yield a fault if `checked_word` is too short for `game` or is not in the dictionary."""
    word = checked_word.word
    label = f"{checked_word.text} ({word.location})"
    if len(word.text) < game.min_word_length:
        kind = FaultKind.SHORT_WORD
        sentence = (
            f"{label} is too short: {game.title} needs {game.min_word_length} letters or more."
        )
    elif checked_word.is_valid is False:
        kind, sentence = FaultKind.BAD_WORD, f"{label} is not in the dictionary."
        if checked_word.is_only_in_bundled:
            sentence += " The bundled list has it, so the table may allow it."
    else:
        return
    yield Fault(
        kind, sentence, checked_word.grid_index, tuple(word.cells), certain=not checked_word.doubts
    )


def find_shape_faults(grid_readings: Mapping[int, GridReading], game: Game) -> Iterator[Fault]:
    """Yield the violations of `game.shape` in `grid_readings`, which is keyed by grid index."""
    if game.shape is Shape.CROSSWORD:
        return
    find_violations = _find_pair_violations if game.shape is Shape.PAIRS else _find_worm_violations
    # A missed tile can split one pair into two invalid grids, of which only one has the doubt.
    is_certain = all(map(_is_shape_certain, grid_readings.values()))
    for grid_index, grid_reading in grid_readings.items():
        for kind, sentence, cells in find_violations(grid_reading.grid):
            yield Fault(kind, sentence, grid_index, tuple(sorted(cells)), is_certain)


def find_connectivity_faults(reading: Reading, main_grid_index: int) -> Iterator[Fault]:
    """Yield a fault for each loose tile of `reading` and each grid except `main_grid_index`."""
    for grid_index, grid_reading in enumerate(reading.grids):
        if grid_index != main_grid_index:
            grid = grid_reading.grid
            sentence = f"The grid is in pieces: {next(grid.find_words()).text} is not joined to it."
            yield Fault(FaultKind.IN_PIECES, sentence, grid_index, tuple(sorted(grid.letters)))
    for tile in reading.loose:
        yield Fault(FaultKind.IN_PIECES, f"The grid is in pieces: one {tile.letter} lies apart.")


def find_pair_count_faults(reading: Reading, game: Game) -> Iterator[Fault]:
    """Yield a fault if `reading` has too few pairs to win `game`.

    If `game.player_count` is None, the lowest requirement for any player count applies.
    """
    required_count = (
        game.pairs_to_win[game.player_count]
        if game.player_count
        else min(game.pairs_to_win.values())
    )
    if (pair_count := count_pairs(reading)) < required_count:
        sentence = (
            f"It takes at least {required_count} pairs to win, and the caller has {pair_count}."
        )
        # The cause of any doubt, such as glare, may also have hidden a whole pair.
        is_certain = not any(grid_reading.doubts for grid_reading in reading.grids)
        yield Fault(FaultKind.TOO_FEW_PAIRS, sentence, certain=is_certain)


def count_pairs(reading: Reading) -> int:
    return sum(_is_pair(grid_reading.grid) for grid_reading in reading.grids)


def _is_shape_certain(grid_reading: GridReading) -> bool:
    """Return whether every doubt of `grid_reading` concerns only which letter one tile shows."""
    return all(
        doubt.kind is DoubtKind.LETTER and doubt.cell is not None and NO_TILE not in doubt.choices
        for doubt in grid_reading.doubts
    )


def _is_pair(grid: Grid) -> bool:
    """Return whether `grid`, which must be connected, is two words that cross on one tile."""
    return [word.direction for word in grid.find_words()] == [ACROSS, DOWN]


def _find_pair_violations(grid: Grid) -> Iterator[tuple[FaultKind, str, list[Cell]]]:
    if not _is_pair(grid):
        words = [word.text for word in grid.find_words()]
        sentence = (
            f"The group with {format_list(words)} has {format_count(len(words), 'word')}: "
            "a pair is two words that cross on one tile."
        )
        yield FaultKind.NOT_A_PAIR, sentence, list(grid.letters)


def _find_worm_violations(grid: Grid) -> Iterator[tuple[FaultKind, str, list[Cell]]]:
    neighbor_counts = {
        cell: sum(neighbor in grid.letters for neighbor in get_neighbors(cell))
        for cell in sorted(grid.letters)
    }
    for cell, neighbor_count in neighbor_counts.items():
        if neighbor_count > 2:
            sentence = (
                f"The worm branches at the {grid.letters[cell]} in {format_cell(cell)}, "
                f"which touches {neighbor_count} tiles."
            )
            yield FaultKind.BRANCH, sentence, [cell]
    if set(neighbor_counts.values()) == {2}:
        yield FaultKind.LOOP, "The worm is a loop, with no end to play on.", list(neighbor_counts)
