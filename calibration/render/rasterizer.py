"""Rasterizes a surface and its pieces through a camera, under uniform illumination."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import cv2
import numpy as np

from calibration.render import surfaces
from calibration.render.camera import Camera
from calibration.render.pieces import Piece, PieceShape
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray, IndexArray
from companion.vision.geometry import UNIT_SQUARE, make_rotation, make_scaling, project_points

_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Lighting:
    """The parameters of the directional light that shades all pieces in a scene."""

    direction: FloatArray
    """The unit vector toward the light, in the surface plane."""
    diffuse_gain: float
    bevel_darkening: float
    specular_gain: float
    shadow_opacity: float
    shadow_length: float
    shadow_blur: float
    side_brightness: float

    @classmethod
    def sample_parameters(cls, rng: SceneRandom) -> Lighting:
        return cls(
            direction=rng.sample_direction(),
            diffuse_gain=rng.uniform(0, 0.3),
            bevel_darkening=rng.uniform(0, 0.3),
            specular_gain=rng.uniform(0, 110) * rng.sample_bool(0.5),
            shadow_opacity=rng.uniform(0.08, 0.7),
            shadow_length=rng.sample_log_uniform(0.1, 2),
            shadow_blur=rng.sample_log_uniform(0.02, 0.25),
            side_brightness=rng.uniform(0.5, 1),
        )


def rasterize_scene(
    rng: SceneRandom,
    camera: Camera,
    textures: list[ImageArray],
    pieces: list[Piece],
    tile_px: float,
) -> tuple[ImageArray, IndexArray]:
    """Return the image of `pieces` on the surface `textures`, and its instance map.

    The instance map holds, for each pixel, the index in `pieces` of the visible face, or -1.
    """
    oversampling = 2 if tile_px < 40 else 1
    size = camera.width, camera.height
    scaling = make_scaling(oversampling)[:2]
    large_camera = camera.transform(scaling, size[0] * oversampling, size[1] * oversampling)
    image = _render_background(rng, large_camera, textures)
    instance_map = np.full(size[::-1], -1, np.int32)
    lighting = Lighting.sample_parameters(rng)

    def get_layer(index: int) -> int:
        return pieces[index].pose.layer

    def get_depth(index: int) -> float:
        return float(large_camera.matrix[2, :2] @ pieces[index].pose.center)

    # Painter's algorithm: draw from the bottom layer to the top one, and from far to near.
    for _, group in groupby(sorted(range(len(pieces)), key=get_layer), key=get_layer):
        layer = {index: pieces[index] for index in sorted(group, key=get_depth, reverse=True)}
        layer_camera = large_camera.raise_plane(next(iter(layer.values())).elevation)
        _draw_shadows(image, layer_camera, list(layer.values()), lighting, tile_px * oversampling)
        for piece in layer.values():
            _draw_sides(image, layer_camera, piece, lighting)
        for index, piece in layer.items():
            surface_corners = piece.to_surface_coordinates(UNIT_SQUARE * piece.size)
            corners = project_points(layer_camera.get_homography(), surface_corners)
            _draw_texture(image, *_shade_face(rng, piece, lighting), corners)
            polygon = np.rint(corners / oversampling).astype(np.int32)
            cv2.fillConvexPoly(instance_map, polygon, index)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA), instance_map


def _render_background(rng: SceneRandom, camera: Camera, textures: list[ImageArray]) -> ImageArray:
    """Render the first of `textures` everywhere, and each other one in a random half-plane."""
    size = camera.width, camera.height
    layers = []
    for texture in textures:
        rotation = make_rotation(rng.sample_angle())
        linear = rotation * rng.sample_log_uniform(7, 28) / surfaces.TEXTURE_PX
        texture_to_surface = np.vstack([np.column_stack([linear, rng.sample_point(9)]), [0, 0, 1]])
        homography = camera.get_homography(-0.3) @ texture_to_surface
        layers.append(cv2.warpPerspective(texture, homography, size, borderMode=cv2.BORDER_REFLECT))
    for layer in layers[1:]:
        cv2.copyTo(layer, sample_half_plane_mask(rng, *size), layers[0])
    return layers[0]


def sample_half_plane_mask(rng: SceneRandom, width: int, height: int) -> ImageArray:
    """Return a (height, width) uint8 mask that is 255 on one side of a random line."""
    rotation = make_rotation(rng.sample_angle())
    polygon = (UNIT_SQUARE + np.array([0.5, 0])) @ rotation.T * 4 * (width + height)
    normal = polygon.mean(0) / np.hypot(*polygon.mean(0))
    origin = (0.5 + normal * rng.uniform(0.05, 0.45)) * (width, height)
    mask = np.zeros((height, width), np.uint8)
    return cv2.fillConvexPoly(mask, (polygon + origin).astype(np.int32), 255)


@lru_cache(64)
def _compute_outline(shape: PieceShape) -> FloatArray:
    """Return the (12, 2) outline of `shape`, with three points for each rounded corner."""
    angles = np.radians([[180, 225, 270], [270, 315, 360], [0, 45, 90], [90, 135, 180]])
    radius = shape.corner_radius
    arc_centers = UNIT_SQUARE * (shape.width - 2 * radius, shape.length - 2 * radius)
    directions = np.stack([np.cos(angles), np.sin(angles)], -1)
    points: FloatArray = arc_centers[:, None] + radius * directions
    return points.reshape(-1, 2)


def _fill_convex_hull(image: ImageArray, points: FloatArray, color: list[float]) -> None:
    hull = cv2.convexHull((points * 2**_SUBPIXEL_BITS).astype(np.int32))
    cv2.fillConvexPoly(image, hull, color, cv2.LINE_8, _SUBPIXEL_BITS)


def _draw_shadows(
    image: ImageArray, camera: Camera, pieces: list[Piece], lighting: Lighting, tile_px: float
) -> None:
    illumination: ImageArray = np.full(image.shape[:2], 255, np.uint8)
    for piece in pieces:
        base = piece.to_surface_coordinates(_compute_outline(piece.shape) * 1.04)
        shadow_outline = base - lighting.direction * lighting.shadow_length * piece.shape.thickness
        homography = camera.get_homography(-piece.shape.thickness)
        pixels = project_points(homography, np.vstack([base, shadow_outline]))
        _fill_convex_hull(illumination, pixels, [255 * (1 - lighting.shadow_opacity)])
    kernel_size = (round(tile_px * lighting.shadow_blur * 2) | 1,) * 2
    illumination = cv2.blur(cv2.blur(illumination, kernel_size), kernel_size)
    cv2.multiply(image, cv2.cvtColor(illumination, cv2.COLOR_GRAY2RGB), image, 1 / 255)


def _draw_sides(image: ImageArray, camera: Camera, piece: Piece, lighting: Lighting) -> None:
    outline = piece.to_surface_coordinates(_compute_outline(piece.shape))
    top = project_points(camera.get_homography(), outline)
    base = project_points(camera.get_homography(-piece.shape.thickness), outline)
    corner_color = piece.side_color * lighting.side_brightness * 0.85
    _fill_convex_hull(image, np.vstack([top, base]), corner_color.tolist())
    for start_index in (2, 5, 8, 11):
        end_index = (start_index + 1) % 12
        quad = np.array([top[end_index], top[start_index], base[start_index], base[end_index]])
        if cv2.contourArea(quad.astype(np.float32), oriented=True) > 2:  # back-face culling
            normal = outline[start_index] + outline[end_index] - 2 * piece.pose.center
            incidence = float(normal @ lighting.direction) / (float(np.hypot(*normal)) + 1e-6)
            shading = lighting.side_brightness * (0.95 + 0.6 * lighting.diffuse_gain * incidence)
            _fill_convex_hull(image, quad, (piece.side_color * shading).tolist())
            if piece.side_face is not None:
                side_texture = cv2.convertScaleAbs(piece.side_face, alpha=shading)
                opacity = np.ones(side_texture.shape[:2], np.float32)
                _draw_texture(image, side_texture, opacity, quad)


@lru_cache(64)
def _compute_bevel_maps(
    shape: PieceShape, height: int, width: int
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """Return (height, width) maps of the face of `shape`: opacity, steepness, x slope, y slope."""
    rows, columns = np.indices((height, width), np.float32) + 0.5
    x, y = (columns / width - 0.5) * shape.width, (rows / height - 0.5) * shape.length
    radius = max(shape.corner_radius, shape.bevel_width)
    excess_x = (np.abs(x) - shape.width / 2 + radius).clip(0) * np.sign(x)
    excess_y = (np.abs(y) - shape.length / 2 + radius).clip(0) * np.sign(y)
    distance = np.hypot(excess_x, excess_y) + 1e-6
    opacity = ((radius - distance) * width / shape.width + 0.3).clip(0, 1)
    steepness = (1 - (radius - distance) / shape.bevel_width).clip(0, 1)
    return opacity, steepness**2, steepness * excess_x / distance, steepness * excess_y / distance


def _shade_face(
    rng: SceneRandom, piece: Piece, lighting: Lighting
) -> tuple[ImageArray, FloatArray]:
    """Return the face texture of `piece` under `lighting`, and its opacity."""
    opacity, steepness, slope_x, slope_y = _compute_bevel_maps(piece.shape, *piece.face.shape[:2])
    light_x, light_y = (lighting.direction @ make_rotation(piece.pose.angle)).tolist()
    incidence = slope_x * light_x + slope_y * light_y
    shading = (
        rng.gauss(0.98, 0.02)
        + lighting.diffuse_gain * incidence
        - lighting.bevel_darkening * steepness
    )
    highlight = (1 - np.abs(incidence - 0.55) * 4).clip(0) * (lighting.specular_gain * rng.random())
    return cv2.convertScaleAbs(piece.face * shading[..., None] + highlight[..., None]), opacity


def _draw_texture(
    image: ImageArray, texture: ImageArray, opacity: FloatArray, corners: FloatArray
) -> None:
    """Warp `texture` to the quadrilateral `corners`, and blend it into `image` by `opacity`."""
    left, top = np.maximum(np.floor(corners.min(0)), 0).astype(int)
    right, bottom = np.maximum(np.ceil(corners.max(0)) + 1, 0).astype(int)
    region = image[top:bottom, left:right]
    if region.size:
        texture_corners = (UNIT_SQUARE + 0.5) * texture.shape[1::-1] - 0.5
        homography = cv2.getPerspectiveTransform(
            texture_corners.astype(np.float32), (corners - (left, top)).astype(np.float32)
        )
        size = region.shape[1], region.shape[0]
        foreground = cv2.warpPerspective(texture, homography, size, borderMode=cv2.BORDER_REPLICATE)
        alpha = cv2.warpPerspective(opacity, homography, size)
        region[:] = cv2.blendLinear(foreground, region, alpha, 1 - alpha)
