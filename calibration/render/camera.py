"""The pinhole camera model."""

from dataclasses import dataclass

import numpy as np

from companion.vision.arrays import FloatArray
from companion.vision.geometry import make_rotation, project_points


@dataclass(frozen=True)
class Camera:
    matrix: FloatArray
    """(3, 4) projection from (x, y, z) to pixels. z is the height above the tile faces."""
    width: int
    height: int

    def get_homography(self, z: float = 0) -> FloatArray:
        """Return the homography from the horizontal plane at height `z` to pixels."""
        x_axis, y_axis, z_axis, origin = self.matrix.T
        return np.column_stack([x_axis, y_axis, origin + z_axis * z])

    def raise_plane(self, z: float) -> Camera:
        """Return the camera for which the plane at height `z` is at height 0."""
        origin = self.get_homography(z)[:, 2]
        return Camera(np.column_stack([self.matrix[:, :3], origin]), self.width, self.height)

    def transform(self, affine: FloatArray, width: int, height: int) -> Camera:
        """Return a `width` by `height` camera whose pixels are mapped by the (2, 3) `affine`."""
        return Camera(np.vstack([affine, [0, 0, 1]]) @ self.matrix, width, height)

    def crop_to_points(self, points: FloatArray, margin_px: FloatArray) -> Camera:
        """Return a camera cropped to the bounding box of the surface `points`.

        `margin_px` is [[left, top], [right, bottom]].
        """
        pixels = project_points(self.get_homography(), points)
        top_left, bottom_right = pixels.min(0) - margin_px[0], pixels.max(0) + margin_px[1]
        width, height = np.ceil(bottom_right - top_left).astype(int).tolist()
        return self.transform(np.column_stack([np.eye(2), -top_left]), width, height)


def make_camera(
    tile_px: float, elevation: float, distance: float, bearing: float = 0, roll: float = 0
) -> Camera:
    """Return a camera of size 0 by 0 that projects the surface origin to pixel (0, 0).

    `tile_px` is the tile width at the origin, and `distance` is from the camera to the origin.
    `elevation` is in degrees above the surface; `bearing` and `roll` are in radians.
    """
    sine, cosine = np.sin(np.radians(elevation)), np.cos(np.radians(elevation))
    matrix = np.array([[1, 0, 0, 0], [0, sine, -cosine, 0], [0, -cosine, -sine, distance]])
    matrix[:, :2] = matrix[:, :2] @ make_rotation(bearing)
    matrix[:2] = make_rotation(roll) @ matrix[:2] * tile_px * distance
    return Camera(matrix / distance, 0, 0)
