"""Assembles face-up tiles into upright grids."""

from dataclasses import dataclass

from companion.rules.grid import Grid
from companion.vision.arrays import FloatArray
from companion.vision.classification import ClassProbabilities, restrict_to_alphabet
from companion.vision.linking import TileGroup, link_tiles
from companion.vision.orientation import Orientation, estimate_orientation
from companion.vision.tile_scoring import Candidates
from companion.vision.tiles import TileBoxes


@dataclass(frozen=True)
class SelectedTiles:
    face_up: TileBoxes
    classes: ClassProbabilities
    """For each of `face_up`, as is `logits`."""
    logits: FloatArray
    face_down: TileBoxes


@dataclass(frozen=True)
class GridLayout:
    """An upright group of two or more tiles. Every field lists the tiles in the same order."""

    group: TileGroup
    grid: Grid
    tiles: TileBoxes
    """Aligned with the grid's axes."""
    orientation: Orientation


def select_tiles(candidates: Candidates, alphabet: str) -> SelectedTiles:
    """Keep the `candidates` that are tiles, and separate the face-down ones."""
    is_tile, classes = candidates.is_tile, restrict_to_alphabet(candidates.softmax, alphabet)
    is_face_down = classes.face_down > classes.any_letter + classes.unclear
    face_up, face_down = is_tile & ~is_face_down, is_tile & is_face_down
    boxes = candidates.boxes
    return SelectedTiles(
        boxes[face_up], classes[face_up], candidates.logits[face_up], boxes[face_down]
    )


def assemble_groups(tiles: TileBoxes, probabilities: ClassProbabilities) -> list[TileGroup]:
    """Return upright groups, largest first. A loose tile is a group of one."""
    groups = link_tiles(tiles, probabilities.rotations)
    return [group.rotate(estimate_orientation(group, probabilities).turns) for group in groups]


def make_layout(
    group: TileGroup, tiles: TileBoxes, probabilities: ClassProbabilities, alphabet: str
) -> GridLayout:
    """Give each cell of the upright `group` its most likely letter."""
    orientation = estimate_orientation(group, probabilities)
    letters = (alphabet[index] for index in orientation.letters.argmax(1))
    grid = Grid(dict(zip(group.cells.values(), letters, strict=True)))
    return GridLayout(group, grid, group.align_tiles(tiles), orientation)
