"""Procedural surface textures. Each generator returns a square image that is tiled by mirroring."""

import string
from collections.abc import Callable

import cv2
import numpy as np

from calibration.render import glyphs
from calibration.render.scene_random import SceneRandom
from companion.vision.arrays import FloatArray, ImageArray

TEXTURE_PX = 384
type TextureGenerator = Callable[[SceneRandom], ImageArray]
_SKIN_HUE_RANGE = -0.04, 0.11


def _blend_colors(
    first_color: FloatArray, second_color: FloatArray, weight: FloatArray
) -> ImageArray:
    """Interpolate per pixel from `first_color` (`weight` <= 0) to `second_color` (>= 1)."""
    gradient = np.linspace(first_color, second_color, 256).clip(0, 255).astype(np.uint8)
    blended: ImageArray = np.take(gradient, (weight.clip(0, 1) * 255).astype(np.uint8), axis=0)
    return blended


def _sample_color_pair(rng: SceneRandom, max_saturation: float) -> list[FloatArray]:
    """Return any color and one of at most `max_saturation`, in random order."""
    return rng.sample([rng.sample_color(), rng.sample_color(saturation=(0, max_saturation))], 2)


def _sample_fractal_noise(rng: SceneRandom, persistence: float) -> FloatArray:
    """Return unit-variance noise of five octaves, with an amplitude ratio of `persistence`."""
    octaves = [
        rng.sample_smooth_noise(TEXTURE_PX, TEXTURE_PX, 3**octave, 3**octave) * persistence**octave
        for octave in range(1, 6)
    ]
    noise: FloatArray = np.sum(octaves, axis=0)
    return noise / float(noise.std())


def make_plain(rng: SceneRandom) -> ImageArray:
    color = rng.choice((rng.sample_color(), rng.sample_color(saturation=(0, 0.15))))
    noise = _sample_fractal_noise(rng, rng.uniform(0.5, 1.5)) * rng.sample_log_uniform(0.01, 0.2)
    return _blend_colors(color * 0.7, color * 1.3, 0.5 + noise)


def make_pale(rng: SceneRandom) -> ImageArray:
    """Return a nearly uniform texture in the color range of plastic tiles."""
    color = rng.sample_color((0.06, 0.17), (0, 0.3), (0.75, 1))
    noise = _sample_fractal_noise(rng, 0.8) * rng.uniform(0, 0.15)
    return _blend_colors(color * 0.9, color * 1.1, 0.5 + noise)


def make_wood(rng: SceneRandom) -> ImageArray:
    color = rng.sample_color((0.03, 0.11), (0.15, 0.75), (0.25, 0.92))
    rings = np.linspace(0, rng.uniform(30, 220), TEXTURE_PX, dtype=np.float32)[:, None]
    phase_noise = rng.sample_smooth_noise(TEXTURE_PX, TEXTURE_PX, 5, 1) * rng.uniform(1, 7)
    rings = np.sin(rings + phase_noise)
    fibers = rng.sample_smooth_noise(
        TEXTURE_PX, TEXTURE_PX, rng.uniform(90, 300), rng.uniform(2, 25)
    )
    grain = rings**3 * rng.uniform(0, 0.25) + fibers * rng.uniform(0.04, 0.2)
    texture = _blend_colors(color * rng.uniform(0.4, 0.85), color * 1.15, 0.6 + grain)
    if rng.sample_bool(0.5):  # planks or parquet
        plank_px = rng.randint(24, 120)
        for top in range(0, TEXTURE_PX, plank_px):
            texture[top : top + plank_px] = texture[top : top + plank_px] * rng.uniform(0.8, 1)
            texture[top] = texture[top] * rng.uniform(0.4, 0.9)
        if rng.sample_bool(0.4):
            texture[:, : TEXTURE_PX // 2] = np.rot90(texture)[:, : TEXTURE_PX // 2].copy()
    return texture


def make_checked(rng: SceneRandom) -> ImageArray:
    """Return stripes, gingham, tartan or graph paper."""
    palette = [
        rng.sample_color(saturation=(0, 0.2), value=(0.7, 1)),
        rng.sample_color(),
        rng.sample_color(),
    ]
    widths = [round(rng.sample_log_uniform(2, 40)) for _ in range(rng.choice((2, 2, 3, 6)))]
    period = np.repeat([palette[index % 3] for index in range(len(widths))], widths, axis=0)
    row = np.resize(period, (TEXTURE_PX, 3))
    stripes = np.tile(row.astype(np.uint8), (TEXTURE_PX, 1, 1))
    if rng.sample_bool(0.35):
        return stripes
    transposed = cv2.transpose(stripes)
    return cv2.min(stripes, transposed) if rng.sample_bool(0.3) else stripes // 2 + transposed // 2


def _make_shape_texture(
    rng: SceneRandom, size_px: int, shape_count: int, max_radius_px: float
) -> ImageArray:
    """Return a square of `size_px` with `shape_count` random ellipses and polygons."""
    hue_range = rng.choice(((0, 1), _SKIN_HUE_RANGE))
    palette = [rng.sample_color(hue_range).tolist() for _ in range(rng.randint(2, 5))]
    palette += [rng.sample_color((0.07, 0.16), (0, 0.3), (0.7, 1)).tolist()] * 2
    palette += [rng.sample_color(value=(0, 0.2)).tolist()]
    texture = np.full((size_px, size_px, 3), rng.choice(palette), np.uint8)
    for radius in sorted(
        (rng.sample_log_uniform(2, max_radius_px) for _ in range(shape_count)), reverse=True
    ):
        x, y, color = rng.randrange(size_px), rng.randrange(size_px), rng.choice(palette)
        thickness_px = rng.choice((-1, -1, 1, 2, 3))
        if rng.sample_bool(0.6):
            axes = round(radius), round(radius * rng.uniform(0.3, 1))
            arc_degrees = rng.choice((360, 360, 200))
            angle = rng.uniform(0, 360)
            cv2.ellipse(
                texture, (x, y), axes, angle, 0, arc_degrees, color, thickness_px, cv2.LINE_AA
            )
        else:
            corners = [
                [rng.sample_point(radius) + np.array([x, y]) for _ in range(rng.randint(2, 5))]
            ]
            cv2.drawContours(
                texture, list(np.array(corners, np.int32)), 0, color, thickness_px, cv2.LINE_AA
            )
    return texture


def make_clutter(rng: SceneRandom) -> ImageArray:
    return _make_shape_texture(rng, TEXTURE_PX, round(rng.sample_log_uniform(10, 400)), 70)


def make_dead_leaves(rng: SceneRandom) -> ImageArray:
    """Return overlapping shaded discs of every size, which have the statistics of a photograph."""
    base_color, spread = rng.sample_color(saturation=(0, 0.6)), rng.sample_log_uniform(0.08, 0.7)
    texture = np.full((TEXTURE_PX, TEXTURE_PX, 3), base_color, np.uint8)
    count = rng.randint(100, 900)
    gains = np.exp((rng.sample_normal(count, 1) + rng.sample_normal(count, 3) * 0.3) * spread)
    for color in (base_color * gains).clip(0, 255).tolist():
        center = rng.randrange(TEXTURE_PX), rng.randrange(TEXTURE_PX)
        cv2.circle(texture, center, min(round(4 / (rng.random() + 1e-3) ** 0.7), 90), color, -1)
    shading = 1 + _sample_fractal_noise(rng, rng.uniform(0.6, 1.3)) * rng.uniform(0.02, 0.2)
    blurred = cv2.GaussianBlur(texture, (0, 0), rng.sample_log_uniform(0.4, 3))
    return np.asarray(cv2.convertScaleAbs(blurred * shading[..., None]))


def make_ornament(rng: SceneRandom) -> ImageArray:
    """Return one motif tiled by mirroring, as on a rug or a printed cloth."""
    motif_px = rng.choice((24, 48, 96, 192))
    shape_count = max(4, round(motif_px * motif_px / rng.uniform(70, 400)))
    motif = _make_shape_texture(rng, motif_px, shape_count, 20)
    padding = TEXTURE_PX - motif_px
    tiled = cv2.copyMakeBorder(motif, 0, padding, 0, padding, cv2.BORDER_REFLECT)
    noise = rng.sample_normal(TEXTURE_PX, TEXTURE_PX)[..., None] * rng.uniform(0, 16)
    texture: ImageArray = (tiled + noise).clip(0, 255).astype(np.uint8)
    return texture


def make_scrollwork(rng: SceneRandom) -> ImageArray:
    """Return curves and rosettes with the stroke width of a letter."""
    background_color = rng.choice(
        (rng.sample_color(), rng.sample_color((0.05, 0.2), (0, 0.3), (0.55, 1)))
    )
    if rng.sample_bool(0.3):
        background_color = rng.sample_color(_SKIN_HUE_RANGE, (0.2, 0.8), (0.3, 0.9))
    palette = [
        rng.sample_color(value=(0, 0.25)),
        rng.sample_color(),
        rng.sample_color(),
        background_color * 0.7,
    ]
    quadrant = np.full((TEXTURE_PX // 2, TEXTURE_PX // 2, 3), background_color, np.uint8)
    for _ in range(round(rng.sample_log_uniform(40, 220))):
        angles = np.linspace(0, rng.uniform(2, 9), 40)
        lobes = np.sin(angles * rng.randint(2, 9)) * rng.uniform(0, 0.35)
        radius = rng.sample_log_uniform(3, 28) * (1 + lobes - angles * rng.uniform(0, 0.08))
        angles += rng.sample_angle()
        curve = np.column_stack([np.cos(angles), np.sin(angles)]) * radius[:, None]
        points = [(curve + rng.sample_point(TEXTURE_PX / 4) + TEXTURE_PX / 4).astype(np.int32)]
        if radius.max() < 14 and rng.sample_bool(0.4):
            cv2.fillPoly(quadrant, points, rng.choice(palette).tolist(), cv2.LINE_AA)
        ink_color = rng.choice(palette).tolist()
        cv2.polylines(quadrant, points, False, ink_color, rng.choice((1, 1, 2, 3)), cv2.LINE_AA)
    return cv2.copyMakeBorder(quadrant, 0, TEXTURE_PX // 2, 0, TEXTURE_PX // 2, cv2.BORDER_REFLECT)


def make_spotted(rng: SceneRandom) -> ImageArray:
    """Return rows of dots, rings, diamonds or flowers, which resemble an O or a tile back."""
    period = rng.choice((8, 12, 16, 24, 32, 48, 64))
    rows, columns = np.indices((TEXTURE_PX, TEXTURE_PX))
    columns += rows // period % 2 * rng.choice((0, period // 2))
    y, x = rows % period - (period - 1) / 2, columns % period - (period - 1) / 2
    petals = np.cos(np.arctan2(y, x) * rng.randint(3, 8)) * rng.choice((0, 0, 0.15, 0.35))
    distance = np.abs(x) + np.abs(y) if rng.sample_bool(0.15) else np.hypot(x, y) * (1 + petals)
    signed_distance = distance - period * rng.uniform(0.1, 0.4)
    if rng.sample_bool(0.15):
        signed_distance = np.abs(signed_distance) - period * rng.uniform(0.02, 0.06)
    colors = [
        rng.sample_color(),
        rng.choice((rng.sample_color(), rng.sample_color(saturation=(0, 0.25)))),
    ]
    dot_color, background_color = rng.sample(colors, 2)
    return _blend_colors(dot_color, background_color, signed_distance)


def make_knitted(rng: SceneRandom) -> ImageArray:
    """Return a small random height map, tiled."""
    period = rng.choice((6, 8, 12, 16, 24, 32))
    height_map = rng.sample_smooth_noise(period, period, rng.uniform(1, 7), rng.uniform(1, 7))
    if rng.sample_bool(0.5):
        height_map = np.block([[height_map, height_map.T], [height_map.T, height_map]])
    color, repeat_count = rng.sample_color(), TEXTURE_PX // len(height_map)
    return _blend_colors(
        color * rng.uniform(0.3, 0.8), color, 0.5 + np.tile(height_map, (repeat_count,) * 2) / 2
    )


def make_wallpaper(rng: SceneRandom) -> ImageArray:
    """Return the contour bands of a periodic height map, with the contrast of letters."""
    radians_per_px = np.float32(2 * np.pi / rng.sample_log_uniform(14, 64))
    y, x = np.indices((TEXTURE_PX, TEXTURE_PX), np.float32) * radians_per_px
    height_map = np.cos(x) + np.cos(y + x * rng.choice((0, 0, 0.5)))
    for _ in range(rng.randint(0, 3)):
        x_frequency, y_frequency = rng.randint(-2, 2), rng.randint(0, 2)
        wave = np.cos(x_frequency * x + y_frequency * y + rng.sample_angle())
        height_map += wave * rng.uniform(0, 0.7)
    phase = height_map * rng.sample_log_uniform(1, 6) + rng.sample_angle()
    bands = np.cos(phase) + rng.uniform(-0.6, 0.6)
    first_color, second_color = _sample_color_pair(rng, 0.4)
    return _blend_colors(first_color, second_color, 0.5 + bands * rng.sample_log_uniform(0.6, 4))


def make_block_print(rng: SceneRandom) -> ImageArray:
    """Return one small motif of rings, arcs and dots in two colors, repeated in offset rows."""
    period = round(rng.sample_log_uniform(12, 56))
    y, x = np.indices((period, period), np.float32) / period
    ink = np.zeros((period, period), np.float32)
    for _ in range(rng.randint(1, 3)):
        x_offset, y_offset = (x + rng.random()) % 1 - 0.5, (y + rng.random()) % 1 - 0.5
        exponent = rng.choice((1, 2, 2, 2, 6))
        radius = (abs(x_offset) ** exponent + abs(y_offset) ** exponent) ** (1 / exponent)
        rings = np.cos(radius * rng.uniform(6, 30) + rng.sample_angle()) + rng.uniform(-0.6, 0.6)
        ink = np.where(radius < rng.uniform(0.25, 0.7), rings, ink)
    shift, count = rng.choice((0, period // 2)), TEXTURE_PX // period + 1
    rows = np.vstack([np.roll(ink, shift * index, 1) for index in range(count)])
    first_color, second_color = _sample_color_pair(rng, 0.4)
    weight = 0.5 + np.tile(rows, count)[:TEXTURE_PX, :TEXTURE_PX] * rng.uniform(0.5, 2)
    return _blend_colors(first_color, second_color, weight)


def make_board(rng: SceneRandom) -> ImageArray:
    """Return a lattice of flat squares, as on a game board, a cutting mat or a mosaic."""
    row_count, font = rng.choice((8, 12, 16, 24)), glyphs.sample_font(rng)
    cell_px = TEXTURE_PX // row_count
    palette = [rng.sample_color()] * 6 + [rng.sample_color() for _ in range(3)]
    texture = np.full((TEXTURE_PX, TEXTURE_PX, 3), rng.sample_color(saturation=(0, 0.3)), np.uint8)
    for row, column in np.ndindex(row_count, row_count):
        top, left = row * cell_px, column * cell_px
        cell = texture[top + 1 : top + cell_px - 1, left + 1 : left + cell_px - 1]
        cell[:] = rng.choice(palette)
        if rng.sample_bool(0.08):
            glyphs.draw_text(
                cell, font, "WORD", cell_px / 2, cell_px / 2, cell_px / 6, palette[0] * 0.2
            )
    return texture


def make_paved(rng: SceneRandom) -> ImageArray:
    """Return Voronoi cells that have the size and the uniform color of tile backs."""
    seeds = (rng.sample_normal(TEXTURE_PX, TEXTURE_PX) < rng.uniform(2.7, 3.5)).astype(np.uint8)
    cells = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5)[1]
    kernel = np.ones((rng.randint(2, 6),) * 2, np.uint8)
    boundaries = cv2.morphologyEx(cells.astype(np.float32), cv2.MORPH_GRADIENT, kernel) > 0
    soft_boundaries = cv2.GaussianBlur(boundaries.astype(np.float32), (0, 0), rng.uniform(0.5, 3))
    cell_color, boundary_color = _sample_color_pair(rng, 0.35)
    cell_gains = 1 + rng.sample_normal(int(cells.max()) + 1) * rng.uniform(0, 0.15)
    texture = (
        _blend_colors(cell_color, boundary_color, soft_boundaries * 4 - 0.5)
        * cell_gains[cells.astype(int)][..., None]
    )
    return np.asarray(cv2.convertScaleAbs(texture))


def make_blotched(rng: SceneRandom) -> ImageArray:
    """Return thresholded noise, as in camouflage or tie-dye."""
    frequency = rng.sample_log_uniform(8, 50)
    x_frequency = frequency * rng.uniform(0.5, 1)
    noise = rng.sample_smooth_noise(TEXTURE_PX, TEXTURE_PX, frequency, x_frequency)
    noise += rng.uniform(-1, 1)
    noise += _sample_fractal_noise(rng, 1.2) * rng.uniform(0, 0.3)
    first_color, second_color = _sample_color_pair(rng, 0.35)
    return _blend_colors(first_color, second_color, noise * rng.sample_log_uniform(1, 12))


def make_scribbled(rng: SceneRandom) -> ImageArray:
    """Return random-walk lines, whose loops enclose regions that resemble tile backs."""
    line_mask = np.zeros((TEXTURE_PX, TEXTURE_PX), np.uint8)
    curvature, thickness_px = rng.uniform(0.15, 0.7), rng.randint(1, 4)
    for _ in range(rng.randint(5, 40)):
        headings = rng.sample_angle() + np.cumsum(
            rng.sample_normal(90) * curvature + rng.gauss(0, 0.12)
        )
        steps = np.column_stack([np.cos(headings), np.sin(headings)]) * 3
        path = np.cumsum(steps, 0) + rng.sample_normal(90, 2)
        path += rng.sample_point(TEXTURE_PX / 2) + TEXTURE_PX / 2
        cv2.polylines(line_mask, [path.astype(np.int32)], False, 255, thickness_px, cv2.LINE_AA)
    blurred_mask = cv2.GaussianBlur(
        line_mask / np.float32(255), (0, 0), rng.sample_log_uniform(0.4, 3)
    )
    background_color = rng.sample_color(saturation=(0, 0.4), value=(0.4, 1))
    return _blend_colors(
        background_color,
        rng.sample_color(value=(0, 0.6)),
        blurred_mask * (1 + 0.3 * _sample_fractal_noise(rng, 1)),
    )


def make_patchwork(rng: SceneRandom) -> ImageArray:
    """Return blocks of stripes at different angles, as in tweed, matting or a quilt."""
    y, x = np.indices((TEXTURE_PX, TEXTURE_PX), np.float32)
    block_height, block_width = rng.randint(10, 60), rng.randint(10, 60)
    angles = np.array([rng.sample_angle() for _ in range(rng.randint(2, 5))], np.float32)
    angle_map = angles[(y // block_height + x // block_width).astype(int) % len(angles)]
    stripes = np.sin(
        (x * np.cos(angle_map) + y * np.sin(angle_map)) * rng.sample_log_uniform(0.25, 1.5)
    )
    color = rng.sample_color(saturation=(0, 0.6), value=(0.4, 1))
    return _blend_colors(
        color * rng.uniform(0.3, 0.85), color, 0.55 + stripes * rng.uniform(0.3, 1)
    )


def make_speckled(rng: SceneRandom) -> ImageArray:
    noise = _sample_fractal_noise(rng, rng.uniform(0.8, 1.8)) * rng.uniform(0.2, 1.5)
    return _blend_colors(
        rng.sample_color(), rng.sample_color(saturation=(0, 0.3)), rng.random() + noise
    )


def make_stained(rng: SceneRandom) -> ImageArray:
    """Return a texture with irregular veins or stains, which are as large as an occluder."""
    texture = rng.choice((make_plain, make_plain, make_wood, make_speckled))(rng).astype(np.float32)
    for _ in range(rng.randint(1, 2)):
        level = _sample_fractal_noise(rng, rng.uniform(0.3, 0.75)) + rng.uniform(-1, 1)
        distance = np.abs(level) if rng.sample_bool(0.75) else (level + 1).clip(0)
        opacity = np.exp(-distance / rng.sample_log_uniform(0.03, 0.6)) * rng.uniform(0.3, 1)
        texture += (rng.sample_color() - texture) * opacity[..., None]
    return np.asarray(cv2.convertScaleAbs(texture))


def make_newsprint(rng: SceneRandom) -> ImageArray:
    paper_color = rng.sample_color(saturation=(0, 0.25), value=(0.7, 1))
    texture = np.full((TEXTURE_PX, TEXTURE_PX, 3), paper_color, np.uint8)
    y, font, ink_color = 0.0, glyphs.sample_font(rng), rng.sample_color(value=(0, 0.35))
    while y < TEXTURE_PX:
        cap_height_px = rng.sample_log_uniform(7, 34)
        letters = rng.choice((string.ascii_uppercase, string.ascii_lowercase)) + "     "
        text = "".join(rng.choices(letters, k=round(TEXTURE_PX / cap_height_px)))
        glyphs.draw_text(
            texture, font, text, TEXTURE_PX / 2, y + cap_height_px, cap_height_px, ink_color
        )
        y += cap_height_px * rng.uniform(1.5, 3)
    return texture


def make_marble(rng: SceneRandom) -> ImageArray:
    veins = np.abs(_sample_fractal_noise(rng, 0.45)) ** rng.uniform(0.3, 0.8)
    return _blend_colors(
        rng.sample_color(value=(0.1, 0.6)), rng.sample_color(saturation=(0, 0.2)), veins * 1.5
    )


def make_honeycomb(rng: SceneRandom) -> ImageArray:
    y, x = np.indices((TEXTURE_PX, TEXTURE_PX)) * 2 * np.pi / rng.uniform(14, 44)
    lattice = np.cos(x) + 2 * np.cos(x / 2) * np.cos(y * np.sqrt(3) / 2)
    return _blend_colors(
        rng.sample_color(), rng.sample_color(), (lattice + rng.uniform(0.9, 1.15)) * 5
    )


def make_scalloped(rng: SceneRandom) -> ImageArray:
    """Return overlapping concentric arcs in a fish-scale pattern."""
    y, x = np.indices((TEXTURE_PX, TEXTURE_PX)) / rng.uniform(14, 50)
    row = np.floor(2 * y)
    front_radius, back_radius = (
        np.hypot((x + row_index / 2) % 1 - 0.5, y - row_index / 2) for row_index in (row + 1, row)
    )
    phase = np.where(front_radius < 0.5, front_radius, back_radius) * 4 * np.pi * rng.randint(1, 3)
    return _blend_colors(
        rng.sample_color(), rng.sample_color(saturation=(0, 0.4)), 1 - 1.5 * np.cos(phase)
    )


# Repeated entries are sampled more often.
TRAINING_SURFACES: tuple[TextureGenerator, ...] = (
    *[make_plain] * 3,
    *[make_pale] * 2,
    *[make_wood] * 4,
    make_checked,
    make_clutter,
    make_ornament,
    *[make_scrollwork] * 2,
    make_board,
    make_speckled,
    make_newsprint,
    *[make_spotted] * 2,
    *[make_knitted] * 2,
    *[make_paved] * 2,
    make_blotched,
    make_ornament,
    *[make_patchwork] * 3,
    *[make_wallpaper] * 3,
    *[make_dead_leaves] * 2,
    make_scribbled,
    *[make_stained] * 4,
    *[make_block_print] * 3,
)
BUNCH_TRAINING_SURFACES: tuple[TextureGenerator, ...] = (
    *TRAINING_SURFACES,
    *[make_scribbled] * 7,
    *[make_patchwork] * 4,
    make_paved,
)
"""Oversamples patterns with closed outlines, because the outline is a back's only feature."""
HELD_OUT_SURFACES: tuple[TextureGenerator, ...] = (make_marble, make_honeycomb, make_scalloped)
