"""Pieces: the tiles and distractors that lie on the surface."""

from dataclasses import dataclass

import numpy as np

from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import make_rotation

FACE_DOWN = " "
"""The `Piece.letter` of a face-down tile."""


@dataclass(frozen=True)
class PieceShape:
    """The dimensions of a box with rounded corners and a beveled top edge."""

    width: float = 1
    length: float = 1
    thickness: float = 0.3
    corner_radius: float = 0.1
    bevel_width: float = 0.06


@dataclass(frozen=True)
class Pose:
    center: FloatArray
    angle: float
    """Clockwise, in radians."""
    layer: int = 0
    """The stacking order: 0 on the surface, 1 on top of another piece, -1 under the tiles."""


@dataclass(frozen=True)
class Piece:
    pose: Pose
    shape: PieceShape
    face: ImageArray
    side_color: FloatArray
    letter: str | None = None
    """An uppercase letter, FACE_DOWN, or None for a distractor."""
    side_face: ImageArray | None = None
    """The texture of the four sides, for a letter cube."""

    def to_surface_coordinates(self, points: FloatArray) -> FloatArray:
        """Transform `points` from piece coordinates, whose origin is the piece's center."""
        surface_points: FloatArray = points @ make_rotation(self.pose.angle).T + self.pose.center
        return surface_points

    @property
    def elevation(self) -> float:
        """The height of the face above that of a tile on the surface."""
        return max(self.pose.layer, 0) * self.shape.thickness

    @property
    def size(self) -> FloatArray:
        return np.array([self.shape.width, self.shape.length])
