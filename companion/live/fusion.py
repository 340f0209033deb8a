"""Combines registered frames of one scene, so that what one frame hides is read from another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from companion.live.observation import (
    MAX_OVERLAP_DISTANCE_TILES,
    Observation,
    find_nearest,
)
from companion.rules.doubts import UncertaintyKind
from companion.rules.edition import Edition
from companion.vision.arrays import FloatArray
from companion.vision.layout import GridLayout, SelectedTiles, assemble_groups, make_layout
from companion.vision.models import Models
from companion.vision.neighbor_search import NeighborCells, classify_neighbors
from companion.vision.scene import GridAnalysis, SceneAnalysis
from companion.vision.tiles import compute_nearest_distance
from companion.vision.uncertainty import (
    MAX_ERROR_PROBABILITY,
    GridScores,
    find_uncertainties,
    score_grid,
)

_SCENE_UNCERTAINTY_KINDS = UncertaintyKind.UNSUPPORTED_LETTERS, UncertaintyKind.TILE_SIDES
"""No further frame resolves these."""
_MIN_TILE_SEPARATION = 0.8
"""In tiles. A tile from another frame is not added closer than this to a known tile."""


def combine_error_probabilities(probabilities: FloatArray) -> FloatArray:
    """Reduce (frames, N) `probabilities` of one error to (N,). NaN means no evidence.

    Frames of one scene make the same errors, so a product would be overconfident, and a minimum
    would let one chance value dismiss a doubt. As in Simes' procedure, the k-th smallest of n
    values is penalized by n / k, here squared. Equal values are therefore returned unchanged, and
    one frame overrules three only if it is 16 times as certain as the result.
    """
    frame_counts = np.isfinite(probabilities).sum(0)
    ranks = np.arange(1, len(probabilities) + 1)[:, None]
    combined: FloatArray = np.fmin.reduce(np.sort(probabilities, 0) * (frame_counts / ranks) ** 2)
    return combined


def score_frame(observation: Observation) -> float:
    """Return the expected number of correct tiles in the grids, less that of hidden cells."""
    correct = 1 - observation.tile_error[observation.is_in_grid]
    return float(correct.sum() - observation.hidden_cell.sum())


def fuse_frames(
    reference: Observation, others: Sequence[Observation], edition: Edition, models: Models
) -> SceneAnalysis:
    """Return the analysis of `reference`, corrected by `others`, which are mapped to its view."""
    analysis, frames, alphabet = reference.analysis, [reference, *others], edition.alphabet
    if not others:
        return analysis
    view, selected = analysis.view, _merge_tiles(reference, others)
    groups = assemble_groups(selected.face_up, selected.classes)
    neighbors = classify_neighbors(view, groups, selected.face_up, alphabet, models.classifier)
    scene_uncertainties = {
        uncertainty: None
        for frame in frames
        for uncertainty in frame.analysis.grids[0].uncertainties
        if uncertainty.kind in _SCENE_UNCERTAINTY_KINDS
    }
    grids = []
    for group, cells in zip(groups, neighbors, strict=False):
        layout = make_layout(group, selected.face_up, selected.classes, alphabet)
        scores = score_grid(
            view, analysis.occlusion, analysis.candidates, selected, layout, cells, models.scorers
        )
        scores = _combine_scores(scores, layout, cells, selected, frames)
        uncertainties = list(scene_uncertainties) or find_uncertainties(
            layout, cells, scores, selected, analysis.mirror_logit, edition
        )
        grids.append(GridAnalysis(layout, cells, scores, uncertainties))
    return replace(analysis, selected=selected, groups=groups, grids=grids)


def _merge_tiles(reference: Observation, others: Sequence[Observation]) -> SelectedTiles:
    """Return the tiles of `reference`, less those that `others` read better, plus what it lacks."""
    hidden = np.array([frame.sample_hidden(reference.tiles) for frame in (reference, *others)])
    is_kept = reference.is_confident | (combine_error_probabilities(hidden) > MAX_ERROR_PROBABILITY)
    for frame in others:
        indexes, distances = find_nearest(frame.tiles, reference.tiles)
        is_disputed = reference.is_in_grid & (frame.letters[indexes] != reference.letters)
        is_kept &= ~(
            (distances <= MAX_OVERLAP_DISTANCE_TILES)
            & frame.is_evidence[indexes]
            & (frame.tile_error[indexes] < reference.tile_error)
            & (is_disputed | ~reference.is_confident)
        )
    own = reference.analysis.selected
    tiles, classes, logits = own.face_up[is_kept], own.classes[is_kept], own.logits[is_kept]
    candidates = [
        (frame, np.array([index]))
        for frame in others
        for index in np.flatnonzero(
            frame.is_evidence
            & (compute_nearest_distance(tiles, frame.tiles) > _MIN_TILE_SEPARATION)
        )
    ]
    for frame, index in sorted(candidates, key=lambda item: item[0].tile_error[item[1]].item()):
        if compute_nearest_distance(tiles, frame.tiles[index]) > _MIN_TILE_SEPARATION:
            tiles += frame.tiles[index]
            classes += frame.analysis.selected.classes[index]
            logits = np.append(logits, frame.analysis.selected.logits[index])
    # Glare can make a face-up tile look face down.
    is_face_down = compute_nearest_distance(tiles, own.face_down) > MAX_OVERLAP_DISTANCE_TILES
    return SelectedTiles(tiles, classes, logits, own.face_down[is_face_down])


def _combine_scores(
    scores: GridScores,
    layout: GridLayout,
    cells: NeighborCells,
    selected: SelectedTiles,
    frames: Sequence[Observation],
) -> GridScores:
    """Replace the probabilities in `scores` wherever one of `frames` has evidence."""

    def combine(by_frame: Sequence[FloatArray], default: FloatArray) -> FloatArray:
        combined = combine_error_probabilities(np.array(by_frame))
        return np.where(np.isnan(combined), default, combined)

    letters = list(layout.grid.letters.values())
    non_tile, wrong_letter = zip(
        *(frame.sample_tile_errors(layout.tiles, letters) for frame in frames), strict=True
    )
    # Glare can turn an E into a confident F, so the letter needs a majority of confident frames.
    votes = np.array([frame.vote_on_letters(layout.tiles, letters) for frame in frames])
    is_disputed = (votes < 0).any(0) & (votes.sum(0) <= 0)
    hidden = combine([frame.sample_hidden(cells.boxes) for frame in frames], scores.hidden_cell)
    return replace(
        scores,
        non_tile=combine(non_tile, scores.non_tile),
        wrong_letter=combine(wrong_letter, scores.wrong_letter).clip(0.5 * is_disputed),
        hidden_cell=hidden * cells.is_vacant(selected.face_up + selected.face_down),
    )
