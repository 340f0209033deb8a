"""Compares readings and verdicts with the ground truth, for any game or edition."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from companion.rules.dictionary import Dictionary
from companion.rules.game import BANANAGRAMS, Game
from companion.rules.grid import Grid
from companion.rules.reading import GridReading, Reading
from companion.rules.verdict import Outcome, Verdict, compute_verdict


def is_wrong_verdict(
    verdict: Verdict,
    expected_grids: Sequence[Grid],
    dictionary: Dictionary,
    game: Game = BANANAGRAMS,
) -> bool:
    """Return whether `verdict` is VALID or INVALID, and `expected_grids` contradict it.

    Its outcome must equal that of `expected_grids`. A VALID verdict must also have an exact
    reading, and each word that an INVALID verdict rejects without doubt must be in the grids.
    """
    if verdict.outcome not in (Outcome.VALID, Outcome.INVALID):
        return False
    expected_reading = Reading(tuple(map(GridReading, expected_grids)))
    expected_verdict = compute_verdict(expected_reading, dictionary, game=game)
    if verdict.outcome is not expected_verdict.outcome:
        return True
    if verdict.outcome is Outcome.VALID:
        return _format_grids(_list_grids(verdict.reading)) != _format_grids(expected_grids)
    rejected_words = {
        word.text for word in verdict.words if word.is_valid is False and not word.doubts
    }
    return not rejected_words <= {word.text for word in expected_verdict.words}


@dataclass
class AccuracyMetrics:
    """Counts that accumulate over a sequence of scenes."""

    scene_count: int = 0
    exact_count: int = 0
    wrong_verdict_count: int = 0
    unsure_count: int = 0
    letter_count: int = 0
    letter_error_count: int = 0

    def record_reading(
        self,
        expected_grids: Sequence[Grid],
        reading: Reading,
        dictionary: Dictionary,
        game: Game = BANANAGRAMS,
    ) -> str | None:
        """Count `reading`, and return a description of how it differs from `expected_grids`.

        Return None if the reading is exact and its verdict is not wrong.
        """
        verdict = compute_verdict(reading, dictionary, game=game)
        actual_grids = _list_grids(reading)
        expected_text, actual_text = _format_grids(expected_grids), _format_grids(actual_grids)
        is_exact = actual_text == expected_text
        is_wrong = is_wrong_verdict(verdict, expected_grids, dictionary, game)
        expected_letters = _count_letters(expected_grids)
        actual_letters = _count_letters(actual_grids)

        self.scene_count += 1
        self.exact_count += is_exact
        self.wrong_verdict_count += is_wrong
        self.unsure_count += verdict.outcome is Outcome.UNSURE
        self.letter_count += expected_letters.total()
        self.letter_error_count += max(
            (expected_letters - actual_letters).total(), (actual_letters - expected_letters).total()
        )
        if is_exact and not is_wrong:
            return None
        prefix = "WRONG " if is_wrong else ""
        return f"{prefix}{verdict.outcome}: expected {expected_text}; got {actual_text}"

    @property
    def letter_accuracy(self) -> float:
        return 1 - self.letter_error_count / self.letter_count

    def __str__(self) -> str:
        return (
            f"{self.exact_count}/{self.scene_count} scenes exact, "
            f"{self.wrong_verdict_count} wrong verdicts, {self.unsure_count} unsure, "
            f"{self.letter_accuracy:.2%} of {self.letter_count} letters correct"
        )


def _list_grids(reading: Reading) -> list[Grid]:
    return [grid_reading.grid for grid_reading in reading.grids]


def _count_letters(grids: Iterable[Grid]) -> Counter[str]:
    return Counter(letter for grid in grids for letter in grid.letters.values())


def _format_grids(grids: Iterable[Grid]) -> str:
    """Return one line of text that does not depend on the order of `grids`."""
    return " + ".join(sorted("/".join(grid.to_rows()) for grid in grids)) or "no grid"
