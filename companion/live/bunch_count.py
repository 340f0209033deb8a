"""Bunch counting. A count is exact only if the bunch is a single layer and fully visible."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from companion.live.camera_config import Area
from companion.rules.edition import Edition
from companion.rules.reading import Outline
from companion.rules.text import format_count
from companion.vision.bunch_scoring import ADJACENT_DISTANCE_TILES, measure_count_features
from companion.vision.image_quality import MIN_FORESHORTENING
from companion.vision.models import Models, load_models
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo, find_bunch
from companion.vision.pyramid import ImagePyramid
from companion.vision.scene import SceneAnalysis
from companion.vision.scorers import compute_sigmoid
from companion.vision.tiles import compute_nearest_distance
from companion.vision.uncertainty import MAX_ERROR_PROBABILITY

_OCCLUDER_ADVICE_LOGIT, _HEAP_ADVICE_LOGIT = 2, -2
"""They choose the advice for a count that is already in doubt."""


class CountObstacle(StrEnum):
    """Why a count is only a lower bound. Each value is the advice shown to players."""

    HEAPED = "Spread the bunch out flat."
    UNCLEAR = "Some are hard to see: spread the bunch out flat, in even light."
    OCCLUDED = "Spread the bunch out flat, with nothing else against it."
    LOW_ANGLE = "Look down on the bunch from higher up."
    CUT_OFF = "Bring the whole bunch into view."
    OUT_OF_AREA = "Move the whole bunch into its marked area."


@dataclass(frozen=True)
class BunchCount:
    outlines: tuple[Outline, ...] = ()
    """One for each counted tile."""
    obstacle: CountObstacle | None = None
    """If set, `tile_count` is a lower bound."""

    @property
    def tile_count(self) -> int:
        return len(self.outlines)

    @property
    def is_exact(self) -> bool:
        return self.obstacle is None

    @property
    def message(self) -> str:
        """The result as shown to players."""
        if self.obstacle and not self.tile_count:
            return f"None can be counted. {self.obstacle}"
        if self.obstacle:
            return f"At least {format_count(self.tile_count, 'tile')}. {self.obstacle}"
        if not self.tile_count:
            return "No face-down tiles are in view."
        return f"{format_count(self.tile_count, 'tile')} face down."


def count_bunch_in_photo(
    photo: Photo, edition: Edition, area: Area | None = None, models: Models | None = None
) -> BunchCount:
    """Run the pipeline on `photo`, and count the face-down tiles in `area` (default: anywhere)."""
    return count_bunch_tiles(photo, analyze_photo(photo, edition, models=models), area, models)


def count_bunch_tiles(
    photo: Photo, analysis: SceneAnalysis | None, area: Area | None, models: Models | None
) -> BunchCount:
    """Count the face-down tiles in `area`. `analysis` is the pipeline's result for `photo`."""
    models = models or load_models()
    bunch = find_bunch(analysis.pyramid if analysis else ImagePyramid(photo), analysis, models)
    if bunch is None:
        return BunchCount()
    image, tiles = bunch.view.image, bunch.tiles
    is_in_area = np.ones(len(tiles), bool)
    if area:
        is_in_area = area.contains(image.to_photo_fractions(tiles.centers))
    counted, features = measure_count_features(bunch, is_in_area)
    [error_probability] = compute_sigmoid(models.scorers.count_error(features))
    is_adjacent = compute_nearest_distance(counted, tiles) < ADJACENT_DISTANCE_TILES
    is_adjacent &= tiles.scores > 0
    is_doubtful = error_probability > MAX_ERROR_PROBABILITY
    # In order of priority.
    conditions = {
        CountObstacle.OCCLUDED: is_doubtful and features["occluder_logit"] > _OCCLUDER_ADVICE_LOGIT,
        CountObstacle.LOW_ANGLE: features["foreshortening"] < MIN_FORESHORTENING,
        CountObstacle.HEAPED: is_doubtful and features["heap_logit"] > _HEAP_ADVICE_LOGIT,
        CountObstacle.CUT_OFF: (is_adjacent & ~bunch.has_clear_margin).any(),
        CountObstacle.OUT_OF_AREA: (is_adjacent & ~is_in_area).any(),
        CountObstacle.UNCLEAR: is_doubtful,
    }
    obstacle = next((obstacle for obstacle, applies in conditions.items() if applies), None)
    is_certain = compute_sigmoid(-counted.scores) <= MAX_ERROR_PROBABILITY
    if obstacle and is_certain.any():
        # Beside certain tiles, an uncertain box is often a pattern, which a bound must leave out.
        counted = counted[is_certain]
    return BunchCount(tuple(image.get_outlines(counted)), obstacle)
