"""Verifies a bunch count of zero. In one image, a hidden bunch looks the same as an empty one."""

from dataclasses import replace

import numpy as np

from companion.live.snapshot import Snapshot
from companion.live.stabilization import align_thumbnail
from companion.vision.occlusion.frame_comparison import (
    CONTACT_SPAN,
    GRADIENT_TOLERANCE,
    MIN_COLOR_CHANGE,
    MIN_TEXTURE_LOSS_FACTOR,
    TILE_SHADOW_SPAN,
)
from companion.vision.tiles import TileBoxes

_MAX_EXPOSURE_CHANGE = 0.7
"""In natural-log intensity: a factor of two."""
_MAX_SURROUND_CHANGE_FRACTION = 0.25
_MIN_TILE_CHANGE_FRACTION = 0.15
"""It is low because, on a surface of the tiles' own color, only their edges change."""


def is_surface_bare(current: Snapshot, reference: Snapshot, bunch: TileBoxes) -> bool:
    """Return whether `bunch`, which is in the pixels of `reference`, is gone from `current`.

    The tiles' pixels must have changed and the surface around them must not, which rules out
    an occluder, a covered lens, darkness and tiles that the detector missed.
    """
    if len(reference.face_up) and not len(current.face_up):
        return False
    if len(current.face_down) >= max(len(reference.face_down), 1):
        # The bunch was moved out of its marked area.
        return False
    after = current.thumbnail
    before = replace(reference.thumbnail, tiles=bunch.transform(reference.thumbnail.from_frame))
    before = align_thumbnail(before, after)
    difference = after.log_color - before.log_color
    exposure_change = np.median(difference[::4, ::4], axis=(0, 1))
    is_changed = np.abs(difference - exposure_change).max(2) > MIN_COLOR_CHANGE
    surround = before.draw_tile_mask(CONTACT_SPAN + 1) & ~(
        before.draw_tile_mask(TILE_SHADOW_SPAN)
        | reference.thumbnail.draw_tile_mask(TILE_SHADOW_SPAN)
        | after.draw_tile_mask(TILE_SHADOW_SPAN)
    )
    if not surround.any():
        return False
    # An occluder of the surface's own color still hides its texture.
    max_old_texture = MIN_TEXTURE_LOSS_FACTOR * np.median(after.gradient[surround])
    faces = before.draw_tile_mask(1)
    return bool(
        np.abs(exposure_change).max() < _MAX_EXPOSURE_CHANGE
        and is_changed[surround].mean() < _MAX_SURROUND_CHANGE_FRACTION
        and np.median(before.gradient[surround]) < max_old_texture + GRADIENT_TOLERANCE
        and is_changed[faces].sum() > _MIN_TILE_CHANGE_FRACTION * faces.sum()
    )
