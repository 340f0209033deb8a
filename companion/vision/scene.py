"""The combined results of the stages for one photo."""

from dataclasses import dataclass

from companion.rules.doubts import Uncertainty
from companion.vision.classification import ClassProbabilities
from companion.vision.layout import GridLayout, SelectedTiles
from companion.vision.linking import TileGroup
from companion.vision.neighbor_search import NeighborCells
from companion.vision.occlusion.still_image import OcclusionMaps
from companion.vision.pyramid import ImagePyramid
from companion.vision.tile_scoring import Candidates
from companion.vision.tiles import TileBoxes
from companion.vision.uncertainty import GridScores
from companion.vision.view import View


@dataclass(frozen=True)
class GridAnalysis:
    layout: GridLayout
    neighbors: NeighborCells
    scores: GridScores
    uncertainties: list[Uncertainty]


@dataclass(frozen=True)
class SceneAnalysis:
    """Every box is in the pixels of `view`."""

    pyramid: ImagePyramid
    view: View
    candidates: Candidates
    selected: SelectedTiles
    groups: list[TileGroup]
    """Upright, largest first."""
    grids: list[GridAnalysis]
    """One for each group of two or more tiles."""
    occlusion: OcclusionMaps
    mirror_logit: float
    """That the photo is a mirror image. If it is positive, `view` has been flipped back."""

    @property
    def tiles(self) -> TileBoxes:
        """The face-up tiles."""
        return self.selected.face_up

    @property
    def probabilities(self) -> ClassProbabilities:
        return self.selected.classes

    @property
    def face_down(self) -> TileBoxes:
        return self.selected.face_down
