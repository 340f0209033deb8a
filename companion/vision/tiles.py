"""Oriented boxes of tiles in an image: the value that the stages pass to each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from companion.rules.reading import Outline
from companion.vision.arrays import BoolArray, FloatArray, ImageArray, IndexArray
from companion.vision.geometry import BORDER_GRAY, UNIT_SQUARE, compute_jacobians, project_points


def make_lattice(size: int, span: float) -> FloatArray:
    """Return the (size * size, 2) pixel centers of a square `span` tiles wide, row by row."""
    steps = ((np.arange(size) + 0.5) / size - 0.5) * span
    return np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)


@cache
def _get_homogeneous_lattice(size: int, span: float) -> FloatArray:
    return np.vstack([make_lattice(size, span).T, np.ones(size * size)], dtype=np.float32)


def make_outlines(corners: FloatArray) -> list[Outline]:
    """Convert (N, 4, 2) `corners`, in fractions of the image size, to outlines."""
    return [(tuple(a), tuple(b), tuple(c), tuple(d)) for a, b, c, d in corners.tolist()]


@dataclass(frozen=True)
class TileBoxes:
    """N parallelograms. Tile coordinates have their origin at a center, and one tile as unit."""

    centers: FloatArray
    """(N, 2), in pixels."""
    axes: FloatArray
    """(N, 2, 2). The columns are the vectors across the tile and down it."""
    scores: FloatArray
    """(N,): the detector's probability of a tile, unless the producer documents another score."""

    def __len__(self) -> int:
        return len(self.centers)

    def __getitem__(self, selection: IndexArray | BoolArray | slice) -> TileBoxes:
        return TileBoxes(self.centers[selection], self.axes[selection], self.scores[selection])

    def __add__(self, other: TileBoxes) -> TileBoxes:
        return TileBoxes(
            np.concatenate([self.centers, other.centers]),
            np.concatenate([self.axes, other.axes]),
            np.concatenate([self.scores, other.scores]),
        )

    @classmethod
    def empty(cls) -> TileBoxes:
        return cls(np.zeros((0, 2)), np.zeros((0, 2, 2)), np.zeros(0))

    @classmethod
    def from_outlines(cls, outlines: Iterable[Outline], image_size: tuple[int, int]) -> TileBoxes:
        """Invert `to_outlines`. Every score is 1."""
        corners = np.array(list(outlines)).reshape(-1, 4, 2) * image_size - 0.5
        top_left, top_right, bottom_right, bottom_left = corners.swapaxes(0, 1)
        axes = np.stack([top_right - top_left, bottom_left - top_left], -1)
        return cls((top_left + bottom_right) / 2, axes, np.ones(len(corners)))

    def to_outlines(self, image_size: tuple[int, int]) -> list[Outline]:
        """Return each box's corners as fractions of `image_size` (width, height)."""
        return make_outlines((self.get_corners() + 0.5) / image_size)

    @property
    def sizes(self) -> FloatArray:
        """The side of a square with each box's area, in pixels."""
        sizes: FloatArray = np.sqrt(np.abs(np.linalg.det(self.axes)))
        return sizes

    def transform(self, homography: FloatArray) -> TileBoxes:
        axes = compute_jacobians(homography, self.centers) @ self.axes
        return TileBoxes(project_points(homography, self.centers), axes, self.scores)

    def map_points(self, points: FloatArray) -> FloatArray:
        """Map (M, 2) `points` in tile coordinates to (N, M, 2) pixels."""
        pixels: FloatArray = points @ self.axes.transpose(0, 2, 1) + self.centers[:, None]
        return pixels

    def get_corners(self) -> FloatArray:
        return self.map_points(UNIT_SQUARE)

    def to_tile_coordinates(self, points: FloatArray) -> FloatArray:
        """Map (M, 2) `points` in pixels to (N, M, 2) in each box's tile coordinates."""
        inverses = np.linalg.inv(self.axes).swapaxes(0, 1)
        # One matrix product. Storing x and y as planes makes reductions over them fast.
        planes = (inverses.reshape(-1, 2) @ points.T).reshape(2, len(self), len(points))
        planes -= (inverses * self.centers).sum(2, keepdims=True)
        coordinates: FloatArray = np.moveaxis(planes, 0, 2)
        return coordinates

    def measure_distances(self, points: FloatArray) -> FloatArray:
        """Return the (N, M) Chebyshev distances, in tiles, to (M, 2) `points` in pixels."""
        distances: FloatArray = np.abs(self.to_tile_coordinates(points)).max(2)
        return distances

    def crop(self, image: ImageArray, size: int, span: float) -> ImageArray:
        """Return (N, size, size, *channels): a rectified square `span` tiles wide at each box."""
        shape = len(self), size, size, *image.shape[2:]
        if not len(self):
            return np.zeros(shape, image.dtype)
        affines = np.dstack([self.axes, self.centers]).astype(np.float32)
        x, y = (affines[:, axis] @ _get_homogeneous_lattice(size, span) for axis in (0, 1))
        border = (BORDER_GRAY,) * 3
        return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderValue=border).reshape(shape)

    def draw_mask(self, span: float, shape: tuple[int, ...]) -> BoolArray:
        """Return a mask for an image of `shape`, with a square `span` tiles wide at each box."""
        mask = np.zeros(shape[:2], np.uint8)
        for square in np.rint(self.map_points(UNIT_SQUARE * span)).astype(np.int32):
            cv2.fillConvexPoly(mask, square, 1)
        return mask > 0


def compute_nearest_distance(tiles: TileBoxes, queries: TileBoxes) -> FloatArray:
    """Return the Chebyshev distance, in tiles, from each of `queries` to the nearest of `tiles`."""
    nearest: FloatArray = queries.measure_distances(tiles.centers).min(1, initial=99)
    return nearest
