"""Samples tile poses: in a grid, scattered, in rows or stacked."""

import numpy as np

from calibration.render.pieces import Pose
from calibration.render.scene_random import SceneRandom
from companion.rules.grid import ACROSS, DOWN, Cell, shift_cell
from companion.vision.arrays import FloatArray
from companion.vision.geometry import make_rotation

_MAX_ATTEMPTS_PER_POSE = 10


def sample_crossword_cells(rng: SceneRandom, min_cell_count: int) -> list[Cell]:
    """Return at least `min_cell_count` connected cells that form crossing rows and columns."""
    cells = {(0, 0): None}  # an insertion-ordered set
    dense_run_probability = rng.choice((0.1, 0.2, 0.7))
    while len(cells) < min_cell_count:
        anchor, direction = rng.choice(list(cells)), rng.choice((ACROSS, DOWN))
        length = rng.randint(2, 7)
        start_offset = -rng.randrange(length)
        run = [shift_cell(anchor, direction, start_offset + index) for index in range(length)]
        side_neighbor_count = sum(
            shift_cell(cell, direction[::-1], side) in cells for cell in run for side in (-1, 1)
        )
        if side_neighbor_count <= 2 or rng.sample_bool(dense_run_probability):
            cells.update(dict.fromkeys(run))
    return list(cells)


def sample_grid_poses(
    rng: SceneRandom, cells: list[Cell], center: FloatArray, angle: float, jitter: float
) -> list[Pose]:
    """Return a pose for each of `cells`, in a grid at `center` that is rotated by `angle`.

    At a `jitter` of 1, rows bend by up to one tile and gaps reach a fifth of a tile.
    """
    positions = np.array(cells, float)[:, ::-1]
    positions -= (positions.min(0) + positions.max(0)) / 2
    gap = 0.01 + jitter * rng.uniform(0.02, 0.14)
    phase = positions[:, ::-1] * rng.uniform(0.15, 0.35) + rng.sample_point(np.pi)
    amplitude = jitter * rng.sample_point(0.5)
    slope = np.cos(phase) * amplitude * 0.25
    positions = positions * (1 + gap) + np.sin(phase) * amplitude
    positions += rng.sample_normal(len(cells), 2).clip(-2, 2) * (gap * 0.3 + jitter * 0.012)
    angle_noise = rng.sample_normal(len(cells)) * (0.01 + gap * 0.4)
    angle_offsets = (slope[:, 1] - slope[:, 0]) / 2 + angle_noise
    return [
        Pose(center + make_rotation(angle) @ position, angle + float(angle_offset))
        for position, angle_offset in zip(positions, angle_offsets, strict=True)
    ]


def is_collision_free(pose: Pose, obstacles: list[Pose], clearance: float = 0) -> bool:
    """Return whether a tile at `pose` is at least `clearance` from each tile at `obstacles`.

    This is the separating axis test for unit squares.
    """
    if not obstacles:
        return True
    x, y = (np.array([obstacle.center for obstacle in obstacles]) - pose.center).T
    obstacle_angles = np.array([obstacle.angle for obstacle in obstacles])
    relative_angles = obstacle_angles - pose.angle
    half_extents = (np.abs(np.cos(relative_angles)) + np.abs(np.sin(relative_angles))) / 2
    separations = [
        np.maximum(
            abs(x * np.cos(angle) + y * np.sin(angle)), abs(y * np.cos(angle) - x * np.sin(angle))
        )
        for angle in (obstacle_angles, pose.angle)
    ]
    return bool((np.maximum(*separations) >= 0.5 + half_extents + clearance).all())


def sample_scattered_poses(
    rng: SceneRandom,
    count: int,
    center: FloatArray,
    max_offset: float,
    obstacles: list[Pose],
    clearance: float = 0,
) -> list[Pose]:
    """Return up to `count` non-overlapping poses, each at least `clearance` from `obstacles`.

    A pose is either within `max_offset` of `center` or adjacent to an earlier one, as in a bunch.
    """
    poses: list[Pose] = []
    adjacency_probability = rng.choice((0, 0.6, 0.95))
    for _ in range(count * _MAX_ATTEMPTS_PER_POSE):
        if len(poses) == count:
            break
        pose = Pose(center + rng.sample_point(max_offset), rng.sample_angle())
        if poses and rng.sample_bool(adjacency_probability):
            pose = _sample_adjacent_pose(rng, rng.choice(poses))
        if is_collision_free(pose, poses) and is_collision_free(pose, obstacles, clearance):
            poses.append(pose)
    return poses


def _sample_adjacent_pose(rng: SceneRandom, neighbor: Pose) -> Pose:
    side_angle = neighbor.angle + rng.randrange(4) * np.pi / 2
    offset = np.array([rng.uniform(1.02, 1.25), rng.uniform(-0.6, 0.6)])
    angle = side_angle + rng.randrange(4) * np.pi / 2 + rng.gauss(0, rng.choice((0.03, 0.3)))
    return Pose(neighbor.center + make_rotation(side_angle) @ offset, angle)


def sample_row_poses(rng: SceneRandom, count: int, center: FloatArray) -> list[Pose]:
    """Return `count` poses in neat rows, which touch or are evenly spaced."""
    column_count = rng.randint(min(2, count), min(count, 10))
    positions = np.array([divmod(index, column_count) for index in range(count)], float)
    gaps = np.array([rng.choice((0.005, rng.sample_log_uniform(0.02, 0.5))) for _ in range(2)])
    if rng.sample_bool(0.4):
        gaps[1] = gaps[0]
    positions = (positions - positions.max(0) / 2) * (1 + gaps)
    positions += rng.sample_normal(count, 2).clip(-2, 2) * gaps * 0.2
    angle, angle_spread = rng.sample_angle(), 0.004 + gaps.min() * 0.2
    return [
        Pose(center + make_rotation(angle) @ position, angle + rng.gauss(0, angle_spread))
        for position in positions
    ]


def sample_stacked_poses(
    rng: SceneRandom, count: int, lower_poses: list[Pose], is_aligned: bool = False
) -> list[Pose]:
    """Return up to `count` non-overlapping poses, one layer above `lower_poses`.

    If `is_aligned`, each lies nearly square on the tile below it.
    """
    poses: list[Pose] = []
    for support in rng.choices(lower_poses, k=count):
        offset = rng.sample_point(0.12 if is_aligned else 0.65)
        angle = rng.gauss(support.angle, 0.1) if is_aligned else rng.sample_angle()
        if is_collision_free(
            pose := Pose(support.center + offset, angle, support.layer + 1), poses
        ):
            poses.append(pose)
    return poses


def sample_bunch_poses(
    rng: SceneRandom, count: int, center: FloatArray, max_offset: float, layer_count: int
) -> list[Pose]:
    """Return up to `count` poses, scattered or in rows, and `layer_count - 1` layers on them."""
    if count and rng.sample_bool(0.4):
        poses = sample_row_poses(rng, count, center)
    else:
        poses = sample_scattered_poses(rng, count, center, max_offset, [])
    layer, is_aligned = poses[: rng.randint(1, 40)], rng.sample_bool(0.2)
    for _ in range(layer_count - 1):
        if layer:
            upper_count = rng.randint(1, rng.choice((2, len(layer))))
            layer = sample_stacked_poses(rng, upper_count, layer, is_aligned)
            poses += layer
    return poses
