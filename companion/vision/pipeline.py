"""Orders the stages. No other module calls one stage after another, or repeats one."""

from dataclasses import replace

import numpy as np

from companion.rules.edition import Edition
from companion.rules.reading import Reading
from companion.vision import bunch_detection, classification, rectification, uncertainty
from companion.vision.bunch_detection import Bunch
from companion.vision.classification import LetterClassifier, classify_with_augmentation
from companion.vision.detection import detect_tiles
from companion.vision.layout import SelectedTiles, assemble_groups, make_layout, select_tiles
from companion.vision.linking import TileGroup
from companion.vision.mirroring import estimate_mirror_logit
from companion.vision.models import Models, load_models
from companion.vision.multiscale import CoarseDetections, detect_backs_multiscale, detect_multiscale
from companion.vision.neighbor_search import NeighborCells, classify_neighbors, propose_missed_tiles
from companion.vision.occlusion.still_image import estimate_occlusion
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from companion.vision.readings import build_reading
from companion.vision.scene import GridAnalysis, SceneAnalysis
from companion.vision.tile_scoring import Candidates, score_tiles
from companion.vision.tiles import TileBoxes
from companion.vision.uncertainty import score_grid
from companion.vision.view import DETECTOR_SCALE, View, make_view

_MARGINS_TILES = (2.5, 3, 5, 9)
"""The surface kept around the known tiles in each rectification pass."""
_MAX_NEIGHBOR_PASSES, _MAX_BUNCH_PASSES = 5, 3


def analyze_photo(
    photo: Photo,
    edition: Edition,
    letter_classifier: LetterClassifier | None = None,
    models: Models | None = None,
) -> SceneAnalysis | None:
    """Run every stage on `photo`. Return None if nothing in it resembles a tile."""
    models, pyramid, alphabet = models or load_models(), ImagePyramid(photo), edition.alphabet
    if not (coarse := detect_multiscale(pyramid, models)):
        return None
    view, candidates = _rectify_until_stable(pyramid, coarse, alphabet, models)
    mirror_logit = estimate_mirror_logit(view.image, candidates, alphabet, models.classifier)
    if mirror_logit > 0:
        view, candidates = _find_candidates(view.image.mirror(), alphabet, models)
    assembly = _assemble_until_stable(view, candidates, alphabet, letter_classifier, models)
    candidates, selected, groups, neighbors = assembly
    all_tiles = selected.face_up + selected.face_down
    maps = estimate_occlusion(pyramid, view.image, all_tiles, models.occlusion)

    unsupported = [] if letter_classifier else classification.find_unsupported_letters(alphabet)
    shared = uncertainty.find_scene_uncertainties(unsupported, candidates.cube_logit)
    grids = []
    for group, cells in zip(groups, neighbors, strict=False):
        layout = make_layout(group, selected.face_up, selected.classes, alphabet)
        scores = score_grid(view, maps, candidates, selected, layout, cells, models.scorers)
        own = uncertainty.find_uncertainties(layout, cells, scores, selected, mirror_logit, edition)
        grids.append(GridAnalysis(layout, cells, scores, shared or own))
    return SceneAnalysis(pyramid, view, candidates, selected, groups, grids, maps, mirror_logit)


def read_photo(
    photo: Photo,
    edition: Edition,
    letter_classifier: LetterClassifier | None = None,
    models: Models | None = None,
) -> Reading:
    return build_reading(photo, analyze_photo(photo, edition, letter_classifier, models), edition)


def _rectify_until_stable(
    pyramid: ImagePyramid, coarse: CoarseDetections, alphabet: str, models: Models
) -> tuple[View, Candidates]:
    """Each pass may reveal tiles at the border, or a better homography."""
    known = coarse.tiles
    for margin in _MARGINS_TILES:
        image = rectification.rectify_image(pyramid, known, margin, coarse.scale)
        view, candidates = _find_candidates(image, alphabet, models)
        known = candidates.boxes[candidates.guides_rectification]
        if not len(known) or rectification.is_rectification_final(image, known):
            break
        known = known.transform(image.to_photo)
    return view, candidates


def _find_candidates(
    image: rectification.RectifiedImage, alphabet: str, models: Models
) -> tuple[View, Candidates]:
    view = _detect_view(image, models)
    boxes = view.detections.tiles
    softmax = classify_with_augmentation(image.pixels, boxes, models.classifier)
    return view, score_tiles(view, boxes, softmax, alphabet, models.scorers)


def _assemble_until_stable(
    view: View,
    candidates: Candidates,
    alphabet: str,
    letter_classifier: LetterClassifier | None,
    models: Models,
) -> tuple[Candidates, SelectedTiles, list[TileGroup], list[NeighborCells]]:
    """Join the tiles and search the cells beside them. A tile found there has neighbors too."""

    def assemble(selected: SelectedTiles) -> tuple[list[TileGroup], list[NeighborCells]]:
        groups = assemble_groups(selected.face_up, selected.classes)
        return groups, classify_neighbors(
            view, groups, selected.face_up, alphabet, models.classifier
        )

    proposed = TileBoxes.empty()
    for remaining_passes in reversed(range(_MAX_NEIGHBOR_PASSES)):
        groups, neighbors = assemble(selected := select_tiles(candidates, alphabet))
        known = selected.face_up + selected.face_down + proposed
        if not remaining_passes or not len(
            boxes := propose_missed_tiles(view, neighbors, known, models.classifier)
        ):
            break
        proposed += boxes
        softmax = classify_with_augmentation(view.image.pixels, boxes, models.classifier)
        softmax = np.vstack([candidates.softmax, softmax])
        candidates = score_tiles(view, candidates.boxes + boxes, softmax, alphabet, models.scorers)
    if letter_classifier and len(selected.face_up):
        classes = classification.reclassify_letters(
            selected.classes, view.gray, selected.face_up, letter_classifier
        )
        groups, neighbors = assemble(selected := replace(selected, classes=classes))
    return candidates, selected, groups, neighbors


def find_bunch(
    pyramid: ImagePyramid, analysis: SceneAnalysis | None, models: Models | None = None
) -> Bunch | None:
    """Find the face-down tiles, in the view of `analysis` if it is reliable."""
    models, bunches = models or load_models(), []
    if analysis and len(candidates := analysis.candidates.boxes):
        face_up = replace(analysis.tiles, scores=analysis.probabilities.best_letter)
        face_up = face_up[analysis.selected.logits > bunch_detection.CERTAIN_LOGIT]
        seeds = replace(candidates, scores=analysis.candidates.logits)
        bunches.append(_refine_bunch(pyramid, analysis.view, seeds, face_up, models))
        if bunch_detection.is_view_reliable(analysis, bunches[0]):
            return bunches[0]
    for detections in detect_backs_multiscale(pyramid, models):
        seeds = bunch_detection.select_best_detections(detections)
        unweighted = replace(seeds, scores=np.ones(len(seeds)))
        image = rectification.rectify_image(pyramid, unweighted, rectification.WIDE_MARGIN_TILES)
        view, seeds = _detect_view(image, models), seeds.transform(np.linalg.inv(image.to_photo))
        bunches.append(_refine_bunch(pyramid, view, seeds, TileBoxes.empty(), models))
        if bunches[-1].evidence > bunch_detection.SUFFICIENT_EVIDENCE:
            break
    return max(bunches, key=lambda bunch: bunch.evidence, default=None)


def _refine_bunch(
    pyramid: ImagePyramid, view: View, seeds: TileBoxes, face_up: TileBoxes, models: Models
) -> Bunch:
    """Start from the color of the best `seeds`. Each pass corrects the color and the view."""
    color = bunch_detection.estimate_tile_color(view, bunch_detection.select_best_detections(seeds))
    passes = [bunch := bunch_detection.detect_bunch(view, color, face_up, models)]
    for _ in range(_MAX_BUNCH_PASSES):
        if not len(bunch.certain):
            break
        color = bunch_detection.estimate_tile_color(bunch.view, bunch.certain)
        image = rectification.widen_image(pyramid, bunch.view.image, bunch.counted)
        face_up = bunch.face_up.transform(bunch.view.image.get_homography_to(image))
        bunch = bunch_detection.detect_bunch(_detect_view(image, models), color, face_up, models)
        passes.append(bunch)
        if bunch.is_complete:
            break
    bunch = bunch_detection.select_best_pass(passes)
    tiles = bunch.counted + bunch.face_up
    occlusion = estimate_occlusion(pyramid, bunch.view.image, tiles, models.occlusion)
    return replace(bunch, occlusion=occlusion)


def _detect_view(image: rectification.RectifiedImage, models: Models) -> View:
    return make_view(image, detect_tiles(image.pixels, models.detector, DETECTOR_SCALE))
