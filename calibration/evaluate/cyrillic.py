"""A Russian edition, and rendered scenes of its tiles in a font that is held out from training."""

from dataclasses import replace

from calibration.evaluate.grids import normalize_grid
from calibration.render import glyphs, layouts, tile_sets
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import Scene, SceneConfig, place_tiles, render_scene
from calibration.render.tile_sets import TileSet
from companion.rules.edition import parse_edition
from companion.rules.grid import Grid

# Not a published distribution: rare letters are oversampled, so that each is tested often.
RUSSIAN = parse_edition(
    """
    language: russian
    А8 Б4 В5 Г4 Д4 Е8 Ё3 Ж3 З4 И6 Й4 К4 Л4 М4 Н5 О8 П4
    Р5 С5 Т5 У4 Ф3 Х3 Ц4 Ч3 Ш4 Щ4 Ъ3 Ы4 Ь4 Э4 Ю3 Я4
    """,
    "russian",
)
RUSSIAN_CONFUSABLE_PAIRS = ("ШЩ", "ИЙ", "ЕЁ", "ЬЪ", "БВ", "ЗЭ", "ЛП", "ДЛ", "ГТ", "ОС", "ИН")
_FACE_PX = 128
_MAX_CAP_HEIGHT = 0.6
"""Keeps the diacritics of Й and Ё inside the face."""


def make_russian_tile_set(seed: int) -> TileSet:
    rng = SceneRandom(f"russian tiles {seed}")
    tile_set = tile_sets.sample_plastic_set(rng, _FACE_PX, glyphs.sample_font(rng, ("pt-sans",)))
    return replace(tile_set, cap_height=min(tile_set.cap_height, _MAX_CAP_HEIGHT))


def render_enrollment_scene(tile_set: TileSet, seed: int) -> Scene:
    """Render one tile of each letter of `tile_set`, at random angles and with low degradation."""
    rng = SceneRandom(f"teaching {seed}")
    config = SceneConfig.sample_held_out(rng)
    config = replace(config, tile_set=tile_set, tile_px=56, elevation=75, degradation=0.4)
    return render_scene(rng, config, place_tiles(rng, config, [], loose_letters=RUSSIAN.alphabet))


def generate_russian_grid(rng: SceneRandom, min_tile_count: int) -> Grid:
    """Return a connected grid of random RUSSIAN tiles. Its words are not dictionary words."""
    cells = layouts.sample_crossword_cells(rng, min_tile_count)
    letters = rng.sample(RUSSIAN.alphabet, len(cells), counts=list(RUSSIAN.counts.values()))
    return normalize_grid(Grid(dict(zip(cells, letters, strict=True))))


def render_grid_scene(rng: SceneRandom, tile_set: TileSet, grid: Grid) -> Scene:
    """Render `grid` with `tile_set`, and with a random surface, lighting and camera."""
    config = replace(SceneConfig.sample_held_out(rng), tile_set=tile_set)
    return render_scene(rng, config, place_tiles(rng, config, [grid]))
