"""Per-camera settings: mirroring, and the areas marked on the image."""

import math
from typing import Self

import msgspec
import numpy as np

from companion.vision.arrays import BoolArray, FloatArray


class Rectangle(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """An axis-aligned rectangle, in fractions of the image's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    def contains(self, points: FloatArray) -> BoolArray:
        """Return whether each of the (..., 2) `points` is inside or on the boundary."""
        is_inside = (points >= (self.left, self.top)) & (points <= (self.right, self.bottom))
        return np.asarray(is_inside.all(-1))


class Area(Rectangle, frozen=True):
    """A non-empty rectangle within the image, marked by the host."""

    def __post_init__(self) -> None:
        if not (0 <= self.left < self.right <= 1 and 0 <= self.top < self.bottom <= 1):
            values = ", ".join(str(x).removesuffix(".0") for x in msgspec.structs.astuple(self))
            raise ValueError(
                "area must be [left, top, right, bottom] in [0, 1], with left < right and "
                f"top < bottom; got [{values}]"
            )

    def flip(self) -> Self:
        """Return the area mirrored horizontally."""
        right = 1 - self.left
        # Rounding must not reduce a very narrow area to zero width.
        left = min(1 - self.right, math.nextafter(right, 0))
        return type(self)(left, self.top, right, self.bottom)


class CameraConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mirrored: bool = False
    """Whether each frame must be flipped horizontally before it is analyzed."""
    bunch: Area | None = None
    players: frozendict[str, Area] = frozendict()
    """The area of each player's grid, by player name."""

    def flip(self) -> Self:
        """Toggle `mirrored`, and flip each area so that it stays on the same part of the scene."""
        return type(self)(
            mirrored=not self.mirrored,
            bunch=self.bunch.flip() if self.bunch else None,
            players=frozendict({player: area.flip() for player, area in self.players.items()}),
        )
