"""Joins tiles edge to edge. Real rows bend, so each link is measured in its tiles' own axes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import starmap

import numpy as np

from companion.rules.grid import Cell, shift_cell
from companion.vision.arrays import FloatArray, IndexArray
from companion.vision.geometry import make_rotation
from companion.vision.tiles import TileBoxes

# A link's cost is its largest error, relative to these tolerances (in tiles, and in radians).
_GAP_TOLERANCE, _OVERLAP_TOLERANCE, _OFFSET_TOLERANCE = 0.36, 0.4, 0.5
_ANGLE_TOLERANCE = np.radians(32)
_CERTAIN_COST, _MAX_JOINED_COST, _MAX_AMBIGUOUS_COST = 0.8, 1.0, 1.4
_MAX_ROTATED_COST = 0.6
"""For letters at different rotations, which is common in loose tiles and rare in played ones."""
_MAX_LINK_DISTANCE = 1.8
"""Center to center. Beyond it, the gap alone exceeds _MAX_AMBIGUOUS_COST."""
_SIDES: tuple[Cell, ...] = ((0, 1), (1, 0), (0, -1), (-1, 0))
"""Clockwise from the right."""


@dataclass(frozen=True)
class _Link:
    cost: float
    first: int
    second: int
    first_side: int
    """The side of the first tile that faces the second, as an index into _SIDES."""
    second_side: int
    is_joined: bool


@dataclass
class TileGroup:
    """Joined tiles, keyed by their indexes in a TileBoxes."""

    cells: dict[int, Cell]
    turns: dict[int, int]
    """Quarter turns clockwise from the group's axes to each tile's axes."""
    ambiguous_links: set[tuple[int, Cell]] = field(default_factory=set)
    """A tile and a neighboring cell, wherever it is uncertain whether they are joined."""

    @property
    def indexes(self) -> IndexArray:
        return np.array(list(self.cells))

    def rotate(self, turns: int) -> TileGroup:
        """Return the group rotated by `turns` clockwise, with its top row and left column at 0."""
        cells = {tile: _rotate_cell(cell, turns) for tile, cell in self.cells.items()}
        top, left = map(min, zip(*cells.values(), strict=True))
        return TileGroup(
            {tile: shift_cell(cell, (top, left), -1) for tile, cell in cells.items()},
            {tile: (tile_turns + turns) % 4 for tile, tile_turns in self.turns.items()},
            {
                (tile, shift_cell(_rotate_cell(cell, turns), (top, left), -1))
                for tile, cell in self.ambiguous_links
            },
        )

    def align_tiles(self, tiles: TileBoxes) -> TileBoxes:
        """Return the group's boxes in the order of `cells`, rotated onto the group's axes."""
        members = tiles[self.indexes]
        turns = np.array([self.turns[tile] for tile in self.cells])
        axes = members.axes @ make_rotation(-turns * np.pi / 2)
        return TileBoxes(members.centers, axes, members.scores)

    def align_rotations(self, values: FloatArray) -> FloatArray:
        """Reorder (group size, ..., 4) `values` from each tile's quarter turns to the group's."""
        turns = np.arange(4) - np.array([self.turns[tile] for tile in self.cells])[:, None]
        return np.take_along_axis(values, (turns % 4).reshape(-1, *[1] * (values.ndim - 2), 4), -1)

    def get_adjacent_cell(self, tile: int, side: int) -> Cell:
        return shift_cell(self.cells[tile], _SIDES[(side + self.turns[tile]) % 4])


def link_tiles(tiles: TileBoxes, rotations: FloatArray) -> list[TileGroup]:
    """Partition `tiles` into groups, largest first, by merging the cheapest links first.

    `rotations` is (N, 4): the probability of each tile's letter at each quarter turn in its axes.
    """
    links = sorted(_find_links(tiles, rotations), key=lambda link: link.cost)
    group_by_tile = [TileGroup({tile: (0, 0)}, {tile: 0}) for tile in range(len(tiles))]
    for link in links:
        if link.is_joined and group_by_tile[link.first] is not group_by_tile[link.second]:
            _merge_groups(group_by_tile, link)
    groups = list({id(group): group for group in group_by_tile}.values())
    _mark_ambiguous_links(groups, group_by_tile, links)
    return sorted(groups, key=lambda group: -len(group.cells))


def _rotate_cell(cell: Cell, turns: int) -> Cell:
    for _ in range(turns % 4):
        cell = cell[1], -cell[0]
    return cell


def _find_links(tiles: TileBoxes, rotations: FloatArray) -> Iterator[_Link]:
    positions = tiles.to_tile_coordinates(tiles.centers)
    distances = np.abs(positions).max(2)
    pairs = np.array(np.nonzero(np.triu(distances + distances.T < 2 * _MAX_LINK_DISTANCE, 1)))
    # The first index of each array is the end of the link from which the other end is seen.
    positions = positions[pairs, pairs[::-1]]
    bearings = np.arctan2(positions[..., 1], positions[..., 0])
    sides = np.rint(bearings / (np.pi / 2)).astype(int) % 4
    angle = np.abs((bearings[0] - bearings[1] + np.pi / 4) % (np.pi / 2) - np.pi / 4)
    gap, offset = np.abs(positions).max(2).mean(0) - 1, np.abs(positions).min(2).mean(0)
    # Some players leave space between all their tiles, so the median gap is subtracted.
    if (is_aligned := (np.abs(gap) < 0.45) & (offset < 0.2) & (angle < 0.2)).any():
        gap -= np.median(gap[is_aligned]).clip(0, 0.25)
    errors = [
        gap / _GAP_TOLERANCE,
        -gap / _OVERLAP_TOLERANCE,
        offset / _OFFSET_TOLERANCE,
        angle / _ANGLE_TOLERANCE,
    ]
    costs = np.max(errors, axis=0)
    # A tile that is offset by more than half its width is closer to the next cell.
    is_near = (costs < _MAX_AMBIGUOUS_COST) & (offset < 1.15 * _OFFSET_TOLERANCE)
    matching_turns = (np.arange(4) - 2 + (sides[1] - sides[0])[:, None]) % 4
    agreement = (rotations[pairs[0]] * rotations[pairs[1][:, None], matching_turns]).sum(1)
    is_joined = costs < np.where(agreement > 0.02, _MAX_JOINED_COST, _MAX_ROTATED_COST)
    columns = (values[is_near].tolist() for values in (costs, *pairs, *sides, is_joined))
    return starmap(_Link, zip(*columns, strict=True))


def _merge_groups(group_by_tile: list[TileGroup], link: _Link) -> None:
    """Merge the smaller group into the larger, unless two tiles would share a cell."""
    ends = (link.first, link.first_side), (link.second, link.second_side)
    (source_tile, source_side), (target_tile, target_side) = sorted(
        ends, key=lambda end: len(group_by_tile[end[0]].cells)
    )
    source, target = group_by_tile[source_tile], group_by_tile[target_tile]
    source = source.rotate(
        target_side + target.turns[target_tile] + 2 - source_side - source.turns[source_tile]
    )
    target_cell = target.get_adjacent_cell(target_tile, target_side)
    shift = shift_cell(target_cell, source.cells[source_tile], -1)
    shifted = {tile: shift_cell(cell, shift) for tile, cell in source.cells.items()}
    if set(shifted.values()).isdisjoint(target.cells.values()):
        target.cells |= shifted
        target.turns |= source.turns
        for tile in shifted:
            group_by_tile[tile] = target


def _mark_ambiguous_links(
    groups: list[TileGroup], group_by_tile: list[TileGroup], links: list[_Link]
) -> None:
    """Mark where cells and geometry disagree, or a costly link is the only connection."""
    parents = list(range(len(group_by_tile)))

    def find_root(tile: int) -> int:
        while parents[tile] != tile:
            tile = parents[tile]
        return tile

    touching_pairs = set()
    for link in links:
        group, other = group_by_tile[link.first], group_by_tile[link.second]
        cell = group.get_adjacent_cell(link.first, link.first_side)
        is_consistent = group is other and cell == group.cells[link.second]
        if is_consistent:
            touching_pairs |= {(link.first, link.second), (link.second, link.first)}
        first_root, second_root = find_root(link.first), find_root(link.second)
        if is_consistent and (link.cost < _CERTAIN_COST or first_root == second_root):
            parents[first_root] = second_root
        elif is_consistent or group is not other or link.cost < _MAX_JOINED_COST:
            group.ambiguous_links.add((link.first, cell))
            if group is not other:
                other_cell = other.get_adjacent_cell(link.second, link.second_side)
                other.ambiguous_links.add((link.second, other_cell))
    for group in groups:
        tile_by_cell = {cell: tile for tile, cell in group.cells.items()}
        for tile, cell in group.cells.items():
            for neighbor in (shift_cell(cell, side) for side in _SIDES[:2]):
                if (
                    neighbor in tile_by_cell
                    and (tile, tile_by_cell[neighbor]) not in touching_pairs
                ):
                    group.ambiguous_links.add((tile, neighbor))
