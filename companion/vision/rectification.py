"""Warps a photo to a top-down image, in which every tile is a square of the same size."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.rules.reading import Outline
from companion.vision.arrays import BoolArray, FloatArray, ImageArray
from companion.vision.geometry import (
    BORDER_GRAY,
    compute_jacobians,
    encode_axes,
    make_rotation,
    make_scaling,
    project_points,
)
from companion.vision.pyramid import ImagePyramid
from companion.vision.tiles import TileBoxes, make_outlines

TILE_PX = 32
WIDE_MARGIN_TILES = 5
_MAX_RADIUS_TILES = 64
"""The largest distance from the center of a rectified image to its edge."""
_MAX_SHAPE_ERROR = 0.14
"""In log units: how far from square the tiles of an accurate rectification may be."""
_CLEARANCE_POINTS = np.array([[1.6, 0], [-1.6, 0], [0, 1.6], [0, -1.6]])
_MIN_TILE_PX = 7
"""Smaller tiles are not detected."""
_MAX_UNSEARCHED_RADIUS_TILES = 22


@dataclass(frozen=True)
class RectifiedImage:
    """The methods take (..., 2) points in this image's pixels."""

    pixels: ImageArray
    to_photo: FloatArray
    """The homography from this image to the photo."""
    photo_size: tuple[int, int]

    def to_photo_fractions(self, points: FloatArray) -> FloatArray:
        return np.asarray((project_points(self.to_photo, points) + 0.5) / self.photo_size)

    def contains(self, points: FloatArray) -> BoolArray:
        return np.asarray(((points >= 0) & (points < self.pixels.shape[1::-1])).all(-1))

    def is_in_photo(self, points: FloatArray) -> BoolArray:
        return np.asarray(np.abs(self.to_photo_fractions(points) - 0.5).max(-1) <= 0.5)

    def is_visible(self, points: FloatArray) -> BoolArray:
        return self.contains(points) & self.is_in_photo(points)

    def draw_photo_mask(self) -> ImageArray:
        """Return 1 for each pixel that lies in the photo, and 0 for the others."""
        # A small image of ones stands for the photo.
        to_ones = make_scaling(*(8 / np.array(self.photo_size))) @ self.to_photo
        flags, size = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP, self.pixels.shape[1::-1]
        return cv2.warpPerspective(np.ones((8, 8), np.uint8), to_ones, size, flags=flags)

    def mirror(self) -> RectifiedImage:
        """Return the image flipped left to right."""
        flip = np.array([[-1, 0, self.pixels.shape[1] - 1], [0, 1, 0], [0, 0, 1]])
        return replace(self, pixels=cv2.flip(self.pixels, 1), to_photo=self.to_photo @ flip)

    def get_outlines(self, tiles: TileBoxes) -> list[Outline]:
        return make_outlines(self.to_photo_fractions(tiles.get_corners()))

    def get_homography_to(self, other: RectifiedImage) -> FloatArray:
        return np.asarray(np.linalg.inv(np.linalg.inv(self.to_photo) @ other.to_photo))


def estimate_homography(tiles: TileBoxes) -> tuple[FloatArray, FloatArray]:
    """Return the homography that maps `tiles` to unit squares around 0, and their inlier weights.

    On a plane, size to the power of 2/3 is linear across the image, and 0 at the horizon.
    """
    median_size = float(np.median(tiles.sizes))
    center = np.median(tiles.centers, axis=0)
    positions = np.column_stack([(tiles.centers - center) / median_size, np.ones(len(tiles))])
    inverse_depths = (tiles.sizes / median_size) ** (2 / 3)
    slope = np.array([0, 0, 1.0])
    for tolerance in (0.3, 0.15, 0.08, 0.08):
        weights = 1 / (1 + ((positions @ slope - inverse_depths) / tolerance) ** 4)
        weighted = positions.T * weights * tiles.scores**2
        # A few tiles close together barely constrain the tilt, so it is regularized.
        regularizer = np.diag([2, 2, 1e-9])
        slope = np.linalg.solve(weighted @ positions + regularizer, weighted @ inverse_depths)
    centering = np.vstack([np.column_stack([np.eye(2), -center]) / median_size, [0, 0, 1]])
    perspective = np.vstack([np.eye(3)[:2], slope]) @ centering
    is_below_horizon = positions @ slope > 0.1
    axes = tiles[is_below_horizon].transform(perspective).axes
    stretch = np.eye(3)
    stretch[:2, :2] = np.linalg.cholesky(np.median(axes @ axes.mT, axis=0))
    return np.linalg.inv(stretch) @ perspective, weights * is_below_horizon


def rectify_image(
    pyramid: ImagePyramid, tiles: TileBoxes, margin_tiles: float, search_scale: float = np.inf
) -> RectifiedImage:
    """Rectify the part of the photo within `margin_tiles` of `tiles`, given in photo pixels.

    The result also includes any region where tiles were too small to detect at `search_scale`.
    """
    homography, weights = estimate_homography(tiles)
    tiles = tiles[weights >= min(0.1, weights.max())]
    unsearched = _find_unsearched_points(pyramid.size, homography, search_scale)
    points = np.vstack([project_points(homography, tiles.centers), unsearched])
    points = points.clip(-_MAX_RADIUS_TILES, _MAX_RADIUS_TILES).astype(np.float32)

    placement = np.eye(3)
    placement[:2, :2] = make_rotation(-np.radians(cv2.minAreaRect(points)[2])) * TILE_PX
    points = project_points(placement, points)
    start, end = points.min(0) - margin_tiles * TILE_PX, points.max(0) + margin_tiles * TILE_PX
    placement[:2, 2] = -start
    width, height = (end - start).astype(int).tolist()
    return _warp_photo(pyramid, placement @ homography, (width, height), tiles, TILE_PX)


def resample_around(
    pyramid: ImagePyramid,
    image: RectifiedImage,
    tiles: TileBoxes,
    margin_tiles: float,
    tile_px: int,
) -> RectifiedImage:
    """Return the plane of `image` at `tile_px`, within `margin_tiles` of one or more `tiles`."""
    start = tiles.centers.min(0) - margin_tiles * TILE_PX
    end = tiles.centers.max(0) + margin_tiles * TILE_PX
    scale = tile_px / TILE_PX
    placement = np.vstack([np.column_stack([np.eye(2), -start]) * scale, [0, 0, 1]])
    width, height = ((end - start) * scale).astype(int).tolist()
    from_photo = placement @ np.linalg.inv(image.to_photo)
    return _warp_photo(
        pyramid, from_photo, (width, height), tiles.transform(image.to_photo), tile_px
    )


def _warp_photo(
    pyramid: ImagePyramid,
    from_photo: FloatArray,
    size: tuple[int, int],
    tiles: TileBoxes,
    tile_px: int,
) -> RectifiedImage:
    """Warp the smallest level in which `tiles`, given in photo pixels, are about `tile_px` wide."""
    short_sides = np.linalg.svdvals(tiles.axes)[:, 1]
    source, to_source = pyramid.get_level(0.8 * tile_px / float(np.quantile(short_sides, 0.25)))
    # warpPerspective does not filter, so a lined or dotted letter would alias.
    reduction = np.median(short_sides) * to_source[0, 0] / tile_px
    if reduction > 1.1:
        source = cv2.GaussianBlur(source, (5, 5), 0.55 * np.sqrt(reduction**2 - 1))
    warp = from_photo @ np.linalg.inv(to_source)
    pixels = cv2.warpPerspective(source, warp, size, borderValue=(BORDER_GRAY,) * 3)
    return RectifiedImage(pixels, np.linalg.inv(from_photo), pyramid.size)


def widen_image(pyramid: ImagePyramid, image: RectifiedImage, tiles: TileBoxes) -> RectifiedImage:
    """Rectify again, with WIDE_MARGIN_TILES around `tiles`, given in the pixels of `image`."""
    unweighted = replace(tiles, scores=np.ones(len(tiles)))
    return rectify_image(pyramid, unweighted.transform(image.to_photo), WIDE_MARGIN_TILES)


def is_rectification_final(image: RectifiedImage, tiles: TileBoxes) -> bool:
    """Return whether `tiles` are square in `image`, and it crops nothing of the photo near them."""
    shape_errors = np.linalg.norm(encode_axes(tiles.axes / TILE_PX)[:, :3], axis=1)
    if np.quantile(shape_errors, 0.8) >= _MAX_SHAPE_ERROR:
        return False
    points = tiles.map_points(_CLEARANCE_POINTS)
    return not (image.is_in_photo(points) & ~image.contains(points)).any()


def _find_unsearched_points(
    photo_size: tuple[int, int], homography: FloatArray, search_scale: float
) -> FloatArray:
    """Return points where a tile is detectable in the photo, but was not at `search_scale`."""
    steps = np.linspace(0, 1, 13)
    points = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) * photo_size
    points = points[points @ homography[2, :2] + homography[2, 2] > 0.1]
    short_sides = 1 / np.linalg.svd(compute_jacobians(homography, points))[1][:, 0]
    is_unsearched = (short_sides > _MIN_TILE_PX) & (short_sides * search_scale < _MIN_TILE_PX)
    points = project_points(homography, points[is_unsearched])
    nearby: FloatArray = points[np.hypot(*points.T) < _MAX_UNSEARCHED_RADIUS_TILES]
    return nearby
