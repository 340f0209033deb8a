"""Converts a SceneAnalysis to a Reading, which holds no pixels."""

from dataclasses import replace

import numpy as np

from companion.rules.doubts import advise_without_grid, make_doubt
from companion.rules.edition import Edition
from companion.rules.reading import GridReading, LooseTile, Reading
from companion.vision.image_quality import find_defects, find_photo_defects
from companion.vision.photo import Photo
from companion.vision.rectification import RectifiedImage
from companion.vision.scene import GridAnalysis, SceneAnalysis


def build_reading(photo: Photo, analysis: SceneAnalysis | None, edition: Edition) -> Reading:
    """Return the grids of `photo` with their questions, or advice if it has none."""
    reading = Reading()
    if analysis:
        image = analysis.view.image
        grids = tuple(_build_grid_reading(grid, image, edition) for grid in analysis.grids)
        face_down = tuple(image.get_outlines(analysis.face_down))
        reading = Reading(grids, _list_loose_tiles(analysis, edition.alphabet), face_down)
    if reading.grids:
        return reading
    if analysis and reading.loose:
        defects = find_defects(analysis.view, analysis.tiles)
    else:
        defects = find_photo_defects(photo)
    return replace(reading, advice=advise_without_grid(defects, reading))


def _build_grid_reading(
    analysis: GridAnalysis, image: RectifiedImage, edition: Edition
) -> GridReading:
    grid, neighbors = analysis.layout.grid, analysis.neighbors
    cells, boxes = [*grid.letters, *neighbors.cells], analysis.layout.tiles + neighbors.boxes
    outlines = dict(zip(cells, image.get_outlines(boxes), strict=True))
    doubts, weak_doubts = (
        tuple(
            make_doubt(uncertainty, grid, outlines, edition)
            for uncertainty in analysis.uncertainties
            if uncertainty.is_weak is is_weak
        )
        for is_weak in (False, True)
    )
    return GridReading(grid, {cell: outlines[cell] for cell in grid.letters}, doubts, weak_doubts)


def _list_loose_tiles(analysis: SceneAnalysis, alphabet: str) -> tuple[LooseTile, ...]:
    groups = analysis.groups[len(analysis.grids) :]
    indexes = np.array([index for group in groups for index in group.cells], int)
    best = analysis.probabilities.letters[indexes].sum(2).argmax(1)
    outlines = analysis.view.image.get_outlines(analysis.tiles[indexes])
    return tuple(map(LooseTile, [alphabet[index] for index in best], outlines, strict=True))
