"""Points, tile axes and homographies. Pixel centers have integer coordinates, as in OpenCV."""

import numpy as np

from companion.vision.arrays import FloatArray

UNIT_SQUARE: FloatArray = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
"""The corners of a tile in tile coordinates, clockwise from the top left."""

BORDER_GRAY = 128
"""The value that fills pixels outside the photo."""


def make_rotation(angle: float | FloatArray) -> FloatArray:
    """Return the (2, 2) matrix for a clockwise `angle` in radians, or (N, 2, 2) for N angles."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([cosine, -sine, sine, cosine]).T.reshape(*np.shape(angle), 2, 2)


def make_scaling(x: float, y: float | None = None) -> FloatArray:
    """Return the homography from an image to a copy resized by the factors `x` and `y`."""
    y = x if y is None else y
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def project_points(homography: FloatArray, points: FloatArray) -> FloatArray:
    """Apply `homography` to (..., 2) `points`."""
    homogeneous = points @ homography[:, :2].T + homography[:, 2]
    projected: FloatArray = homogeneous[..., :2] / homogeneous[..., 2:]
    return projected


def compute_jacobians(homography: FloatArray, points: FloatArray) -> FloatArray:
    """Return the (N, 2, 2) derivatives of `homography` at (N, 2) `points`."""
    depth = points @ homography[2, :2] + homography[2, 2]
    linear = homography[:2, :2] - project_points(homography, points)[:, :, None] * homography[2, :2]
    jacobians: FloatArray = linear / depth[:, None, None]
    return jacobians


def encode_axes(axes: FloatArray) -> FloatArray:
    """Encode (N, 2, 2) tile `axes` as (N, 5) values that are invariant under quarter turns.

    The axes are decomposed into a rotation and a symmetric stretch. The values are the stretch's
    matrix logarithm (size, then two for anisotropy) and the cosine and sine of 4 times the angle.
    """
    left, lengths, right = np.linalg.svd(axes)
    stretch = left * np.log(lengths)[:, None] @ left.transpose(0, 2, 1)
    rotation = left @ right
    angle = 4 * np.arctan2(rotation[:, 1, 0], rotation[:, 0, 0])
    xx, yy, xy = stretch[:, 0, 0], stretch[:, 1, 1], stretch[:, 0, 1]
    return np.column_stack([(xx + yy) / 2, (xx - yy) / 2, xy, np.cos(angle), np.sin(angle)])


def decode_axes(encoded: FloatArray) -> FloatArray:
    """Invert `encode_axes`, up to a quarter turn."""
    log_size, axial, shear, cosine, sine = encoded.T
    anisotropy = np.hypot(axial, shear)[:, None, None] + 1e-9
    direction = np.stack([axial, shear, shear, -axial], -1).reshape(-1, 2, 2) / anisotropy
    stretch = np.cosh(anisotropy) * np.eye(2) + np.sinh(anisotropy) * direction
    rotation = make_rotation(np.arctan2(sine, cosine) / 4)
    axes: FloatArray = np.exp(log_size)[:, None, None] * stretch @ rotation
    return axes
