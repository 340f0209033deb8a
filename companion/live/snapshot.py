"""The pipeline's results for one denoised image of a stationary scene."""

from dataclasses import dataclass

import numpy as np

from companion.rules.doubts import DEFECT_ADVICE
from companion.rules.edition import Edition
from companion.rules.reading import Reading
from companion.vision.arrays import ImageArray
from companion.vision.image_quality import find_defects
from companion.vision.occlusion.frame_comparison import Thumbnail
from companion.vision.photo import Photo
from companion.vision.readings import build_reading
from companion.vision.scene import SceneAnalysis
from companion.vision.tiles import TileBoxes

CUT_OFF_ADVICE = "The picture's edge cuts the tiles off: leave table showing all round."
_NEIGHBOR_OFFSETS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])


@dataclass(frozen=True)
class Snapshot:
    image: ImageArray
    start_time: float
    """No frame that was averaged into `image` has an earlier timestamp."""
    analysis: SceneAnalysis | None
    """None if the pipeline detected no tile."""
    reading: Reading
    face_up: TileBoxes
    """In the pixels of `image`, as is `face_down`."""
    face_down: TileBoxes
    thumbnail: Thumbnail
    advice: list[str]
    """Messages that tell players how to improve the image, most important first."""


def build_snapshot(
    image: ImageArray, start_time: float, analysis: SceneAnalysis | None, edition: Edition
) -> Snapshot:
    """Derive a snapshot from `analysis`, the pipeline's result for `image`. No model runs."""
    reading = build_reading(Photo.from_array(image), analysis, edition)
    face_up = face_down = TileBoxes.empty()
    if analysis is not None:
        face_up = analysis.tiles.transform(analysis.view.image.to_photo)
        face_down = analysis.face_down.transform(analysis.view.image.to_photo)
    thumbnail = Thumbnail.from_image(image, face_up + face_down)
    advice = build_advice(reading, analysis)
    return Snapshot(image, start_time, analysis, reading, face_up, face_down, thumbnail, advice)


def build_advice(reading: Reading, analysis: SceneAnalysis | None) -> list[str]:
    """Return messages on how to improve the image that gave `analysis` and `reading`."""
    if analysis is None or not len(analysis.tiles + analysis.face_down):
        return [reading.advice]
    # Face-down tiles are excluded: they have no contrast from which to measure glare or focus.
    advice = [DEFECT_ADVICE[defect] for defect in find_defects(analysis.view, analysis.tiles)]
    if not analysis.view.image.is_visible(analysis.tiles.map_points(_NEIGHBOR_OFFSETS)).all():
        advice.insert(0, CUT_OFF_ADVICE)
    return advice
