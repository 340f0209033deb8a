"""The model of who sits where in a camera's view, and the assignment of grids to players."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from companion.live.camera_config import Area, Rectangle
from companion.rules.reading import Doubt, DoubtKind, GridReading, Outline, Reading
from companion.rules.submission import SubmittedReading
from companion.rules.verdict import MIN_RIVAL_TILE_COUNT
from companion.vision.arrays import FloatArray
from companion.vision.tiles import TileBoxes

# Distances are from center to center, in tiles.
_MIN_SEPARATION_TILES = 2.5
"""A group closer than this to the caller's grid may be a part of it, whoever's seat it is at."""
_MIN_UNSEATED_SEPARATION_TILES = 6
"""A group at no known seat may be a part of any grid that is closer than this."""
_MAX_RELATIVE_DISTANCE = 2
"""A tile or a group is not the caller's if another player's grid is this many times closer."""
_MIN_SEAT_OVERLAP = 0.3
"""A grid is at a seat if more than this fraction of its tiles is inside the seat's rectangle."""


class SeatMap:
    """The seats of `players`. An assignment that they do not determine is left to the table."""

    def __init__(
        self, players: Collection[str], marked_areas: Mapping[str, Area] = frozendict()
    ) -> None:
        self._players = players
        self._seats: dict[str, Rectangle] = {
            player: area for player, area in marked_areas.items() if player in players
        }

    def record_seat(self, player: str, submitted: SubmittedReading) -> None:
        """Seat `player` at their grid in `submitted`, which the table has confirmed.

        This overrides any earlier seat or marked area that contradicts it.
        """
        if player not in self._players or submitted.caller is None:
            return
        outlines = submitted.reading.grids[submitted.caller].outlines
        corners = np.array(list(outlines.values())).reshape(-1, 2)
        center, seat = corners.mean(0), self._seats.get(player)
        if not (isinstance(seat, Area) and seat.contains(center)):
            seat = Rectangle(*corners.min(0).tolist(), *corners.max(0).tolist())
        # A player whose seat contains this grid must have moved.
        other_seats = {
            name: other for name, other in self._seats.items() if not other.contains(center)
        }
        self._seats = other_seats | {player: seat}

    def remove_seat(self, player: str) -> None:
        """Remove `player`'s seat or marked area, since the table rejected the grid that it gave."""
        self._seats.pop(player, None)

    def assign_grid(self, reading: Reading, player: str) -> SubmittedReading:
        """Select `player`'s grid and loose tiles in `reading`, or make the verdict ask for them.

        Unlike in a photo, a single grid may be anyone's: the caller's may be out of view.
        """
        grids = reading.grids
        if len(self._players) == 1 == len(grids):
            return SubmittedReading(reading, caller=0)
        # It is set even with a `caller`, which a correction may clear.
        owner_question = self._build_owner_question(grids, player)
        caller_index = self._find_grid_index(grids, player)
        if caller_index is None:
            return SubmittedReading(reading, owner_question=owner_question)
        caller_grid = grids[caller_index]
        other_grids = grids[:caller_index] + grids[caller_index + 1 :]
        foreign_grids = self._select_foreign_grids(caller_grid, other_grids, player)
        seat = self._seats.get(player)

        def is_near_caller(outlines: Collection[Outline]) -> bool:
            foreign_distances = (_measure_distance(grid, outlines) for grid in foreign_grids)
            max_distance = _MAX_RELATIVE_DISTANCE * min(foreign_distances, default=np.inf)
            return _measure_distance(caller_grid, outlines) < max_distance

        def may_belong_to_caller(outline: Outline | None) -> bool:
            if outline is None or (seat and seat.contains(_compute_centers([outline])).all()):
                return True
            is_far = _measure_distance(caller_grid, [outline]) >= _MIN_UNSEATED_SEPARATION_TILES
            return not (isinstance(seat, Area) and is_far) and is_near_caller([outline])

        for grid in other_grids:
            if is_near_caller(outlines := list(grid.outlines.values())):
                letters = "".join(letter for _, letter in sorted(grid.grid.letters.items()))
                sentence = f"The tiles {letters} lie apart from this grid. Are they {player}'s too?"
                doubt = Doubt(DoubtKind.JOIN, sentence, outline=outlines[len(outlines) // 2])
                reading = _prepend_doubt(reading, caller_index, doubt)
        loose_tiles = tuple(tile for tile in reading.loose if may_belong_to_caller(tile.outline))
        excluded = tuple(tile for tile in reading.loose if tile not in loose_tiles)
        reading = replace(reading, loose=loose_tiles)
        return SubmittedReading(
            reading, caller_index, excluded_loose=excluded, owner_question=owner_question
        )

    def assign_pairs(self, reading: Reading, player: str) -> SubmittedReading:
        """Add a doubt to each grid that is not at `player`'s seat alone, since all are judged."""
        for index, grid in enumerate(reading.grids):
            if self._list_seated_players(grid) != [player]:
                word = next(grid.grid.find_words())
                sentence = f"Is the group with {word.text} {player}'s?"
                doubt = Doubt(DoubtKind.CUT_OFF, sentence, outline=grid.outlines[word.start])
                reading = _prepend_doubt(reading, index, doubt)
        return SubmittedReading(reading)

    def _list_seated_players(self, grid: GridReading) -> list[str]:
        """Return the players at whose seats `grid` lies."""
        centers = _compute_centers(grid.outlines.values())
        return [
            player
            for player, seat in self._seats.items()
            if seat.contains(centers).mean() > _MIN_SEAT_OVERLAP
        ]

    def _find_grid_index(self, grids: Sequence[GridReading], player: str) -> int | None:
        """Return the index of the only grid that can be `player`'s, if there is one."""
        owners = [self._list_seated_players(grid) for grid in grids]
        if seat := self._seats.get(player):
            indices = [index for index, names in enumerate(owners) if player in names]
            if len(indices) != 1 or owners[indices[0]] != [player]:
                return None
            center = _compute_centers(grids[indices[0]].outlines.values()).mean(0)
            is_identified, min_distance = bool(seat.contains(center)), _MIN_SEPARATION_TILES
        else:
            # By elimination: every other player has a grid at their own seat.
            indices = [index for index, names in enumerate(owners) if not names]
            is_identified = (
                len(indices) == 1
                and len(grids[indices[0]].grid) >= MIN_RIVAL_TILE_COUNT
                and all([name] in owners for name in self._players if name != player)
            )
            min_distance = _MIN_UNSEATED_SEPARATION_TILES
        if is_identified and all(
            _measure_distance(grids[indices[0]], other.outlines.values()) >= min_distance
            for index, other in enumerate(grids)
            if index != indices[0]
        ):
            return indices[0]
        return None

    def _select_foreign_grids(
        self, caller_grid: GridReading, other_grids: Sequence[GridReading], player: str
    ) -> list[GridReading]:
        """Return the grids at other seats, and one distant grid for each player who has none."""
        owners = [self._list_seated_players(grid) for grid in other_grids]
        unseated_players = set(self._players).difference([player], *owners)
        distant_grids = [
            grid
            for grid, names in zip(other_grids, owners, strict=True)
            if not names
            and _measure_distance(caller_grid, grid.outlines.values())
            >= _MIN_UNSEATED_SEPARATION_TILES
        ]
        seated_grids = [grid for grid, names in zip(other_grids, owners, strict=True) if names]
        return seated_grids + distant_grids[: len(unseated_players)]

    def _build_owner_question(self, grids: Sequence[GridReading], player: str) -> str:
        """Return the question for a single grid, which corrections may leave of several `grids`."""
        if len(grids) == 1:
            owners = self._list_seated_players(grids[0])
            if other_owners := [name for name in owners if name != player]:
                return f"This grid is in {other_owners[0]}'s place. Is it {player}'s?"
            if player in self._seats and not owners:
                return f"This grid is not in {player}'s place. Is it theirs?"
        return f"Is this grid {player}'s?"


def _prepend_doubt(reading: Reading, grid_index: int, doubt: Doubt) -> Reading:
    grids = list(reading.grids)
    grids[grid_index] = replace(grids[grid_index], doubts=(doubt, *grids[grid_index].doubts))
    return replace(reading, grids=tuple(grids))


def _compute_centers(outlines: Iterable[Outline]) -> FloatArray:
    centers: FloatArray = np.array(list(outlines)).mean(1)
    return centers


def _measure_distance(grid: GridReading, outlines: Iterable[Outline]) -> float:
    """Return the Chebyshev distance, in tiles, from `grid` to the nearest of `outlines`."""
    # Tile coordinates do not depend on the image size.
    grid_tiles = TileBoxes.from_outlines(grid.outlines.values(), (1, 1))
    other_tiles = TileBoxes.from_outlines(outlines, (1, 1))
    return float(np.abs(grid_tiles.to_tile_coordinates(other_tiles.centers)).max(2).min())
