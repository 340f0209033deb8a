"""Bunch count accuracy on rendered bunches, scattered, in rows and heaped."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.evaluate.live.clips import fit_720p_camera
from calibration.render import layouts, surfaces
from calibration.render.pieces import FACE_DOWN
from calibration.render.scene_random import SceneRandom
from calibration.render.scenes import Scene, SceneConfig, place_tiles, render_scene
from companion.live.bunch_count import BunchCount, count_bunch_in_photo
from companion.rules.edition import ENGLISH
from companion.vision.photo import Photo

TILE_COUNT_RANGES = frozendict(
    small=(1, 30), rows=(1, 30), large=(31, 102), heaped=(2, 30), stacked=(2, 30)
)
"""The inclusive range of the number of tiles in the bottom layer, by kind of bunch."""
LAYERED_KINDS = "heaped", "stacked"
SURFACE_GROUPS = frozendict(
    {
        "plain or wooden": (surfaces.make_plain, surfaces.make_wood),
        "patterned": surfaces.HELD_OUT_SURFACES,
    }
)
"""The documentation recommends the first group. The second is held out from training."""


@dataclass(frozen=True)
class CountResult:
    seed: int
    expected_count: int
    count: BunchCount

    @property
    def is_reported_exact(self) -> bool:
        """Whether a nonzero count was reported as exact, instead of as a lower bound."""
        return self.count.tile_count > 0 and self.count.is_exact

    def is_within_tolerance(self, tolerance: int) -> bool:
        """Return whether the count was reported as exact and is off by at most `tolerance`."""
        error = abs(self.count.tile_count - self.expected_count)
        return self.is_reported_exact and error <= tolerance


def render_bunch(kind: str, surface_group: str, seed: int) -> Scene:
    """Render a 720p bunch, given keys of TILE_COUNT_RANGES and SURFACE_GROUPS."""
    rng = SceneRandom(f"{kind} bunch {seed}")
    config = SceneConfig.sample_held_out(rng)
    config = replace(config, surface=rng.choice(SURFACE_GROUPS[surface_group])(rng))
    count, is_layered = rng.randint(*TILE_COUNT_RANGES[kind]), kind in LAYERED_KINDS
    if kind == "rows" or (is_layered and rng.sample_bool(0.3)):
        poses = layouts.sample_row_poses(rng, count, np.zeros(2))
    else:
        poses = [piece.pose for piece in place_tiles(rng, config, [], face_down_count=count)]
    if is_layered:
        upper_count = rng.randint(1, rng.choice((2, count)))
        poses += layouts.sample_stacked_poses(rng, upper_count, poses, kind == "stacked")
    pieces = [config.tile_set.make_tile(FACE_DOWN, pose) for pose in poses]
    config, camera = fit_720p_camera(rng, config, pieces)
    return render_scene(rng, config, pieces, camera)


def evaluate_bunch(kind: str, surface_group: str, seed: int) -> CountResult:
    scene = render_bunch(kind, surface_group, seed)
    count = count_bunch_in_photo(Photo.from_array(scene.image), ENGLISH)
    return CountResult(seed, len(scene.tiles), count)
