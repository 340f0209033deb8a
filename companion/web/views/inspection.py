"""Serializes an inspection: a verdict laid out for drawing, so that the page needs no rules."""

from companion.rules.dictionary import Dictionary
from companion.rules.faults import CheckedWord, FaultKind
from companion.rules.game import Shape
from companion.rules.grid import Grid, get_neighbors
from companion.rules.grid_editing import estimate_outline
from companion.rules.reading import Doubt, DoubtKind, Reading
from companion.rules.settings import MatchSettings
from companion.rules.submission import SubmittedReading
from companion.rules.verdict import Mark, Verdict
from companion.services.checks import Check
from companion.services.game import GameService
from companion.web.views import JsonObject


def serialize_submission(
    games: GameService,
    table_id: str,
    submission_id: int,
    settings: MatchSettings,
    held_count: int | None = None,
) -> JsonObject:
    """Return the inspection of the stored submission `submission_id` under `settings`."""
    stored = games.submissions.get(submission_id)
    photo = _serialize_photo(f"/api/games/{table_id}/photos/{stored.image_id}", stored.image_size)
    inspection = _serialize_inspection(games, stored.submission, photo, settings, held_count)
    return {"id": submission_id} | inspection


def serialize_check(games: GameService, check: Check, settings: MatchSettings) -> JsonObject:
    """Return the inspection of `check` under `settings`."""
    image_size = check.image.size if check.image else None
    photo = _serialize_photo(f"/api/checks/{check.id}/photo", image_size)
    return {"id": check.id} | _serialize_inspection(games, check.submission, photo, settings)


def _serialize_photo(url: str, size: tuple[int, int] | None) -> JsonObject | None:
    return {"url": url, "width": size[0], "height": size[1]} if size else None


def _serialize_inspection(
    games: GameService,
    submission: SubmittedReading,
    photo: JsonObject | None,
    settings: MatchSettings,
    held_count: int | None = None,
) -> JsonObject:
    verdict = games.compute_verdict(submission, settings, held_count)
    reading, shape = submission.reading, settings.game.shape
    has_multiple_grids = photo is not None and len(reading.grids) > 1
    is_single_grid_unclaimed = len(reading.grids) == 1 and submission.caller is None
    return {
        "verdict": verdict.outcome,
        "summary": verdict.summary,
        "advice": _find_advice(verdict),
        "question_count": len(verdict.open_questions),
        "photo": photo,
        "alphabet": settings.edition.alphabet,
        "wild_tiles": settings.allows_wild_tiles,
        "grids": [
            _serialize_grid(verdict, submission, index) for index in range(len(reading.grids))
        ],
        "loose": [{"letter": tile.letter, "outline": tile.outline} for tile in reading.loose],
        "words": [{"word": word.text, "mark": _get_word_mark(word)} for word in verdict.words],
        "bad_words": [
            {"word": word.text, "grid": word.grid_index, "cells": word.word.cells}
            for word in verdict.words
            if _get_word_mark(word) is Mark.BAD
        ],
        "rare_words": _serialize_rare_words(verdict, games.word_lists.load_dictionary(settings)),
        "in_bundled": sorted(
            {word.text for word in verdict.words if word.is_only_in_bundled and not word.doubts}
        ),
        # An invalid word is already marked in "words".
        "faults": [
            fault.sentence for fault in verdict.faults if fault.kind is not FaultKind.BAD_WORD
        ],
        "doubts": [
            _serialize_doubt(reading, index, doubt, settings) for index, doubt in verdict.doubts
        ],
        "can_leave_out": has_multiple_grids and shape is Shape.PAIRS,
        "can_choose": has_multiple_grids and shape is not Shape.PAIRS,
        "chosen": submission.caller,
        "owner_question": submission.owner_question if is_single_grid_unclaimed else None,
        "asks_loose": bool(photo and reading.grids and reading.loose) and shape is Shape.CROSSWORD,
    }


def _find_advice(verdict: Verdict) -> str | None:
    """Return how to take a better photo, if this one has no grid or is too poor to judge."""
    sentences = (
        doubt.sentence for _, doubt in verdict.doubts if doubt.kind is DoubtKind.POOR_PHOTO
    )
    return next(sentences, verdict.reading.advice or None)


def _serialize_grid(verdict: Verdict, submission: SubmittedReading, grid_index: int) -> JsonObject:
    grid_reading, marks = verdict.reading.grids[grid_index], verdict.get_marks(grid_index)
    letters = grid_reading.grid.letters
    neighbor_cells = {neighbor for cell in letters for neighbor in get_neighbors(cell)}
    return {
        "index": grid_index,
        "name": _find_longest_word(grid_reading.grid),
        "judged": grid_index in verdict.judged_indices,
        "tiles": [
            {
                "cell": cell,
                "letter": letters.get(cell, ""),
                "mark": mark,
                "wild": (grid_index, cell) in submission.wild_cells,
                "outline": estimate_outline(grid_reading, cell),
            }
            for cell, mark in sorted(marks.items())
        ],
        "gaps": sorted(neighbor_cells - set(marks)),
    }


def _find_longest_word(grid: Grid) -> str:
    words = ("".join(grid.letters[cell] for cell in word.cells) for word in grid.find_words())
    return max(words, key=len, default="")


def _serialize_rare_words(verdict: Verdict, dictionary: Dictionary) -> list[JsonObject]:
    """Return the valid words whose definitions are shown without being requested."""
    valid_words = {word.text for word in verdict.words if _get_word_mark(word) is Mark.GOOD}
    return [
        {"word": word, "definition": dictionary.get_definition(word)}
        for word in sorted(valid_words)
        if dictionary.is_rare(word) and not dictionary.is_offensive(word)
    ]


def _get_word_mark(word: CheckedWord) -> Mark:
    if word.doubts:
        return Mark.DOUBTED
    return Mark.GOOD if word.is_valid else Mark.BAD


def _serialize_doubt(
    reading: Reading, grid_index: int, doubt: Doubt, settings: MatchSettings
) -> JsonObject:
    grid_reading = reading.grids[grid_index]
    return {
        "grid": grid_index,
        "index": grid_reading.all_doubts.index(doubt),
        "kind": doubt.kind,
        "sentence": doubt.sentence,
        "may_be_wild": settings.allows_wild_tiles and doubt.kind is DoubtKind.FACE_DOWN,
        "cell": doubt.cell,
        "choices": doubt.choices if doubt.cell else (),
        "outline": doubt.outline or (doubt.cell and estimate_outline(grid_reading, doubt.cell)),
    }
