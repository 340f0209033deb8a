"""Image registration that compensates for camera shake."""

from dataclasses import replace

import cv2
import numpy as np

from companion.vision.arrays import FloatArray, ImageArray
from companion.vision.geometry import UNIT_SQUARE, project_points
from companion.vision.occlusion.frame_comparison import Thumbnail

_MAX_KEYPOINTS = 80
_MIN_INLIERS = 6
_MIN_INLIER_FRACTION = 0.2
_MAX_SAME_VIEW_SHIFT = 0.02
"""As a fraction of the image's long side."""


def detect_keypoints(gray: ImageArray, mask: ImageArray | None = None) -> FloatArray:
    """Return the (N, 1, 2) corners of `gray` that are best to track, where `mask` is nonzero."""
    corners = cv2.goodFeaturesToTrack(gray, _MAX_KEYPOINTS, 0.03, 12, mask=mask, blockSize=5)
    return np.zeros((0, 1, 2), np.float32) if corners is None else corners


def estimate_camera_motion(
    reference: ImageArray, keypoints: FloatArray, gray: ImageArray
) -> FloatArray | None:
    """Return the 3x3 similarity transform from `reference` to `gray`, both grayscale.

    Return None if too few of `keypoints`, which are in `reference`, agree on a transform.
    """
    if len(keypoints) < _MIN_INLIERS:
        return None
    # Optical flow assumes constant brightness, so the exposures are equalized first.
    gain = (cv2.mean(reference)[0] + 1) / (cv2.mean(gray)[0] + 1)
    equalized = cv2.convertScaleAbs(gray, alpha=gain)
    tracked, status, _ = cv2.calcOpticalFlowPyrLK(
        reference, equalized, keypoints, keypoints.copy(), winSize=(13, 13), maxLevel=2
    )
    if status.sum() < _MIN_INLIERS:
        return None
    affine, inliers = cv2.estimateAffinePartial2D(
        keypoints[status > 0], tracked[status > 0], ransacReprojThreshold=0.6, maxIters=200
    )
    if affine is None or inliers.sum() < max(_MIN_INLIERS, _MIN_INLIER_FRACTION * len(keypoints)):
        return None
    return np.vstack([affine, [0, 0, 1]])


def is_same_view(reference: ImageArray, gray: ImageArray) -> bool:
    """Return whether the grayscale images register with almost no camera motion."""
    camera_motion = estimate_camera_motion(reference, detect_keypoints(reference), gray)
    if camera_motion is None:
        return False
    corners = (UNIT_SQUARE + 0.5) * gray.shape[::-1]
    shift_px = np.abs(project_points(camera_motion, corners) - corners).max()
    return bool(shift_px < _MAX_SAME_VIEW_SHIFT * max(gray.shape))


def stabilize_image(
    image: ImageArray, camera_motion: FloatArray, interpolation: int = cv2.INTER_LINEAR
) -> ImageArray:
    """Return `image` warped by the inverse of `camera_motion`."""
    return cv2.warpAffine(
        image,
        camera_motion[:2],
        image.shape[1::-1],
        flags=interpolation | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def align_thumbnail(thumbnail: Thumbnail, reference: Thumbnail) -> Thumbnail:
    """Return `thumbnail` registered to `reference`, or unchanged if registration fails."""
    reference_gray = cv2.cvtColor(reference.image, cv2.COLOR_RGB2GRAY)
    gray = cv2.cvtColor(thumbnail.image, cv2.COLOR_RGB2GRAY)
    camera_motion = estimate_camera_motion(reference_gray, detect_keypoints(reference_gray), gray)
    if camera_motion is None:
        return thumbnail
    # Bilinear interpolation blurs, so every edge of a patterned surface would count as changed.
    image = stabilize_image(thumbnail.image, camera_motion, cv2.INTER_LANCZOS4)
    tiles = thumbnail.tiles.transform(np.linalg.inv(camera_motion))
    return replace(thumbnail, image=image, tiles=tiles)
