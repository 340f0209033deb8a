"""Decides whether an occluder covers the tiles in a video, where earlier images are available.

The occlusion network finds most occluders, as it does in a photo. A comparison with the last
unoccluded image adds those that resemble the surface, and those that hide every tile.

Color differences and gradients are in natural-log intensity. Spans are the side, in tiles, of a
square centered on each tile. Areas are in tile areas.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from companion.vision.arrays import BoolArray, FloatArray, ImageArray
from companion.vision.geometry import make_scaling, project_points
from companion.vision.pyramid import resize_to_long_side
from companion.vision.scene import SceneAnalysis
from companion.vision.tiles import TileBoxes

THUMBNAIL_LONG_SIDE_PX = 320

# Spans.
CONTACT_SPAN = 2.4
"""An occluder within this square could hide the tile's neighbor."""
TILE_CENTER_SPAN = 0.5
"""Locates a background tile that is no longer visible."""
SCENE_CHANGE_FACE_SPAN = 0.8
"""The pixels of a tile's face that are compared to detect a scene change."""
CHANGE_EXCLUSION_SPAN = 1.3
"""A change within this square is attributed to the tile."""
TILE_SHADOW_SPAN = 1.5
"""Pixels outside this square show neither the tile nor its shadow."""

# Pixel differences.
MIN_COLOR_CHANGE = 0.15
"""A pixel differs if green, or blue relative to green, changes by more than this."""
MIN_HUE_CHANGE = 0.07
"""A pixel also differs if red relative to green changes by more than this."""
GRADIENT_TOLERANCE = 0.04
"""Smaller differences between gradients are noise."""

# Scene changes. Both fractions must be exceeded.
SCENE_CHANGE_FACE_FRACTION = 0.5
"""The fraction of the pixels on tile faces that differ from the background."""
SCENE_CHANGE_IMAGE_FRACTION = 0.25
"""The fraction of all pixels that differ from the background."""

# Connected components.
MIN_COMPONENT_WIDTH_TILES = 0.5
"""Anything thinner than a finger is removed."""
MIN_COMPONENT_AREA = 3
"""A few fingers."""
MIN_BORDER_COMPONENT_AREA = 0.6
"""Fingertips, for a component that the image border truncates."""
MIN_CHANGED_FRACTION = 0.2
"""A component with fewer changed pixels than this is part of the surface."""
MIN_ENCLOSED_FRACTION = 0.85
"""A component encloses a tile if it covers this much of the surface in the tile's CONTACT_SPAN."""
MIN_ENCLOSED_TILE_COUNT = 2
"""A component is under the tiles only if it encloses at least this many."""
MIN_ENCLOSED_TILE_FRACTION = 0.4
"""It must also enclose this fraction of the tiles that it touches."""

MIN_OCCLUDER_PROBABILITY, MIN_UNCONFIRMED_PROBABILITY = 0.8, 0.995
"""The level at which the occlusion network's map is segmented, with and without a background."""

# The background cue. Any one of the three thresholds suffices.
MIN_CONTOUR_GRADIENT_GAIN = MIN_COLOR_CHANGE / 2
"""A new object has a sharp contour. A shadow's is soft, and a removed object's is only old."""
MIN_TEXTURE_LOSS_FACTOR = 2
"""An opaque object hides the texture of the surface."""
MIN_CHROMA_CHANGE = MIN_COLOR_CHANGE
"""A component that hides tiles is opaque if it changes the color, and not only the brightness."""


@dataclass(frozen=True)
class Thumbnail:
    """A downscaled RGB image and its tiles: small enough to segment quickly and to retain."""

    image: ImageArray
    tiles: TileBoxes
    """In thumbnail pixels."""
    tile_px: float | None
    """The median tile size, or None if there are no tiles."""
    from_frame: FloatArray
    """The homography from full-size pixels to thumbnail pixels."""

    @classmethod
    def from_image(cls, image: ImageArray, tiles: TileBoxes) -> Self:
        """Downscale `image`, and `tiles`, which are in its pixels."""
        from_frame = make_scaling(THUMBNAIL_LONG_SIDE_PX / max(image.shape[:2]))
        tiles = tiles.transform(from_frame)
        tile_px = float(np.median(tiles.sizes)) if len(tiles) else None
        return cls(resize_to_long_side(image, THUMBNAIL_LONG_SIDE_PX), tiles, tile_px, from_frame)

    @cached_property
    def log_color(self) -> FloatArray:
        return np.asarray(cv2.GaussianBlur(np.log(self.image + np.float32(16)), (3, 3), 0))

    @cached_property
    def gradient(self) -> FloatArray:
        """The morphological gradient of `log_color`, in its strongest channel."""
        by_channel = cv2.morphologyEx(self.log_color, cv2.MORPH_GRADIENT, _make_disk_kernel(5))
        gradient: FloatArray = by_channel.max(2)
        return gradient

    def draw_tile_mask(self, span: float) -> BoolArray:
        return self.tiles.draw_mask(span, self.image.shape)


@dataclass(frozen=True)
class NetworkEvidence:
    """The still-image pipeline's occlusion estimates, in thumbnail pixels."""

    probability_map: FloatArray
    occluded_cells: TileBoxes
    """Empty cells next to a grid that the pipeline classified as occluded."""


@dataclass(frozen=True)
class OcclusionMask:
    mask: BoolArray
    from_frame: FloatArray
    """The homography from full-size pixels to `mask`."""

    def touches_tiles(self, tiles: TileBoxes) -> bool:
        """Return whether the mask is within CONTACT_SPAN of `tiles`, given in full-size pixels."""
        contact_mask = tiles.transform(self.from_frame).draw_mask(CONTACT_SPAN, self.mask.shape)
        return bool((self.mask & contact_mask).any())


@dataclass(frozen=True)
class OcclusionDecision:
    occlusion: OcclusionMask | None
    """None if no occluder touches the tiles."""
    has_scene_changed: bool
    """Whether the background and the known tiles were ignored as obsolete."""


@dataclass(frozen=True)
class _ChangeFeatures:
    """Measurements of one component that differs from the background. Each float is a median."""

    contour_gradient_gain: float
    """The increase of the gradient along the contour."""
    background_texture: float
    """The gradient of the visible surface inside the component, in the background."""
    current_texture: float
    """The gradient of the same pixels in the current image."""
    chroma_change: float
    """The range of the change across the color channels, in the same pixels."""
    hides_tiles: bool
    """Whether it covers a tile of the background, and more than one tile area of surface."""

    @property
    def is_occluder(self) -> bool:
        """False for a shadow, and for the former position of tiles or of an occluder."""
        has_sharp_contour = self.contour_gradient_gain > MIN_CONTOUR_GRADIENT_GAIN
        hides_texture = (
            self.background_texture
            > MIN_TEXTURE_LOSS_FACTOR * self.current_texture + GRADIENT_TOLERANCE
        )
        is_opaque = (
            self.hides_tiles
            and self.contour_gradient_gain > -GRADIENT_TOLERANCE
            and self.chroma_change > MIN_CHROMA_CHANGE
        )
        return has_sharp_contour or hides_texture or is_opaque


def extract_network_evidence(
    analysis: SceneAnalysis | None, thumbnail: Thumbnail
) -> NetworkEvidence:
    """Resample the occlusion estimates of `analysis` to `thumbnail`, which shows the same image."""
    if analysis is None:
        return NetworkEvidence(np.zeros(thumbnail.image.shape[:2]), TileBoxes.empty())
    image = analysis.view.image
    to_thumbnail = thumbnail.from_frame @ image.to_photo
    pixel_grid = np.indices(thumbnail.image.shape[1::-1]).T
    points = project_points(np.linalg.inv(to_thumbnail), pixel_grid)
    probability_map = image.contains(points) * analysis.occlusion.sample_occluder(points)
    occluded = (grid.neighbors.boxes[grid.scores.is_occluded] for grid in analysis.grids)
    return NetworkEvidence(
        probability_map, sum(occluded, TileBoxes.empty()).transform(to_thumbnail)
    )


def decide_occlusion(
    current: Thumbnail,
    evidence: NetworkEvidence,
    *,
    background: Thumbnail | None,
    known_tiles: TileBoxes,
    visible_tiles: TileBoxes,
) -> OcclusionDecision:
    """Decide whether an occluder in `current` touches `known_tiles` or `visible_tiles`.

    `background` is the last unoccluded image, if there is one, aligned to `current`. `known_tiles`
    are from the background and `visible_tiles` from the current image, both in full-size pixels.
    """
    has_scene_changed = background is not None and _detect_scene_change(current, background)
    if has_scene_changed:
        background, known_tiles = None, TileBoxes.empty()
    mask = _segment_occluders(current, evidence, background)
    occlusion = OcclusionMask(mask, current.from_frame)
    is_occluded = occlusion.touches_tiles(known_tiles + visible_tiles)
    return OcclusionDecision(occlusion if is_occluded else None, has_scene_changed)


def _detect_scene_change(current: Thumbnail, background: Thumbnail) -> bool:
    """Return whether the camera was moved, or the video cut, since `background`."""
    changed = _threshold_difference(_compute_difference(current, background))
    faces = current.draw_tile_mask(SCENE_CHANGE_FACE_SPAN)
    return bool(
        faces.any()
        and changed[faces].mean() > SCENE_CHANGE_FACE_FRACTION
        and changed.mean() > SCENE_CHANGE_IMAGE_FRACTION
    )


def _segment_occluders(
    current: Thumbnail, evidence: NetworkEvidence, background: Thumbnail | None
) -> BoolArray:
    """Return the union of the components that either cue identifies as occluders."""
    mask = np.zeros(current.image.shape[:2], bool)
    tile_px = current.tile_px or (background.tile_px if background else None)
    if tile_px is None:
        return mask
    level = MIN_OCCLUDER_PROBABILITY if background else MIN_UNCONFIRMED_PROBABILITY
    components = [
        *_find_components(evidence.probability_map > level, tile_px),
        evidence.occluded_cells.draw_mask(1, mask.shape),
    ]
    if background:
        changed = _threshold_difference(_compute_difference(current, background))
        new = _find_new_components(current, background, changed, tile_px)
        components += (component for component in new if not _is_under_tiles(component, current))
        components = [component for component in components if _has_changed(component, changed)]
    return np.asarray(np.logical_or.reduce([mask, *components]))


def _find_new_components(
    current: Thumbnail, background: Thumbnail, changed: BoolArray, tile_px: float
) -> Iterator[BoolArray]:
    """Yield the components of `changed` that look like an object that `background` lacks."""
    is_surface = ~current.draw_tile_mask(TILE_SHADOW_SPAN)
    was_surface = ~background.draw_tile_mask(TILE_SHADOW_SPAN)
    missing_tiles = background.draw_tile_mask(TILE_CENTER_SPAN) & is_surface
    chroma_change = np.ptp(_compute_difference(current, background), axis=2)
    gradient_gain = current.gradient - background.gradient
    candidates = changed & ~current.draw_tile_mask(CHANGE_EXCLUSION_SPAN)
    for component in _find_components(candidates, tile_px):
        contour = _find_contour(component) & is_surface
        interior = component & is_surface & was_surface
        # The slivers between removed tiles had their edges, which would pass for hidden texture.
        interior &= interior.sum() > tile_px**2
        features = _ChangeFeatures(
            contour_gradient_gain=_compute_median(gradient_gain[contour]),
            background_texture=_compute_median(background.gradient[interior]),
            current_texture=_compute_median(current.gradient[interior]),
            chroma_change=_compute_median(chroma_change[interior]),
            hides_tiles=bool((component & missing_tiles).any() and interior.any()),
        )
        if features.is_occluder:
            yield component


def _is_under_tiles(component: BoolArray, current: Thumbnail) -> bool:
    """Return whether `component` encloses visible tiles, as a shadow or a new cloth does.

    An occluder has visible tiles only along its contour.
    """
    is_surface = ~current.draw_tile_mask(TILE_SHADOW_SPAN)
    rings = (
        current.tiles[index : index + 1].draw_mask(CONTACT_SPAN, component.shape) & is_surface
        for index in range(len(current.tiles))
    )
    coverage = np.array([component[ring].mean() for ring in rings if (ring & component).any()])
    enclosed_count = (coverage > MIN_ENCLOSED_FRACTION).sum()
    required_count = max(MIN_ENCLOSED_TILE_COUNT, MIN_ENCLOSED_TILE_FRACTION * len(coverage))
    return bool(enclosed_count >= required_count)


def _has_changed(component: BoolArray, changed: BoolArray) -> bool:
    return bool(changed[component].sum() > MIN_CHANGED_FRACTION * component.sum())


def _compute_difference(current: Thumbnail, reference: Thumbnail) -> FloatArray:
    """Return the log-color difference, corrected for exposure and white balance."""
    difference = current.log_color - reference.log_color
    corrected: FloatArray = difference - np.median(difference[::4, ::4], axis=(0, 1))
    return corrected


def _threshold_difference(difference: FloatArray) -> BoolArray:
    """Return where the (..., 3) log-color `difference` is significant."""
    red, green, blue = np.moveaxis(difference, -1, 0)
    color_change = np.maximum(np.abs(green), np.abs(blue - green))
    mask: BoolArray = (color_change > MIN_COLOR_CHANGE) | (np.abs(red - green) > MIN_HUE_CHANGE)
    return mask


def _compute_median(values: FloatArray) -> float:
    """Return the median of `values`, or 0 if there are none."""
    return float(np.median(values)) if len(values) else 0


def _find_components(mask: BoolArray, tile_px: float) -> Iterator[BoolArray]:
    """Yield a mask for each connected component of `mask` that is wide and large enough."""
    kernel = _make_disk_kernel(round(MIN_COMPONENT_WIDTH_TILES * tile_px))
    opened = cv2.morphologyEx(cv2.medianBlur(mask.astype(np.uint8), 5), cv2.MORPH_OPEN, kernel)
    label_count, labels, stats, _ = cv2.connectedComponentsWithStats(opened)
    border_labels = np.unique(labels[_make_border_mask(mask.shape)])
    for label in range(1, label_count):
        required_area = MIN_BORDER_COMPONENT_AREA if label in border_labels else MIN_COMPONENT_AREA
        if stats[label, cv2.CC_STAT_AREA] > required_area * tile_px**2:
            yield labels == label


def _find_contour(component: BoolArray) -> BoolArray:
    """Return the boundary pixels of `component`, except those on the image border."""
    kernel = _make_disk_kernel(3)
    boundary = cv2.morphologyEx(component.astype(np.uint8), cv2.MORPH_GRADIENT, kernel) > 0
    return boundary & ~_make_border_mask(component.shape)


def _make_border_mask(shape: tuple[int, ...]) -> BoolArray:
    border = np.ones(shape, bool)
    border[2:-2, 2:-2] = False
    return border


def _make_disk_kernel(diameter_px: int) -> ImageArray:
    """Return a circular structuring element. An even `diameter_px` is rounded up."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter_px | 1,) * 2)
