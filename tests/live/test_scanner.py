"""The scanner on rendered frames, each from another camera pose."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.evaluate.live.handheld import add_highlight
from companion.live.scanner import MAX_FRAME_AGE_SECONDS, GridScanner
from companion.live.sources import Frame
from companion.rules.edition import ENGLISH
from companion.rules.reading import DoubtKind
from companion.vision.models import load_models
from companion.vision.pipeline import analyze_photo
from tests.videos import (
    IMAGE_SIZE,
    LEFT_ORIGIN,
    MISSPELLED_GRID,
    TILE_PX,
    VALID_GRID,
    make_occluder,
    render_surface,
)

SKIN_COLOR = 205, 140, 115


def locate_cell(row, column):
    """Return the pixel at the center of a cell of the left grid."""
    return np.array(IMAGE_SIZE) / 2 + (LEFT_ORIGIN + np.array([column, row]) * 1.04) * TILE_PX


def add_glare(image, row, column):
    """Return `image` with a highlight that saturates one cell of the left grid."""
    return add_highlight(image, locate_cell(row, column), 0.5 * TILE_PX)


def make_pose(index):
    """Return the affine transform of frame `index`: 4 degrees and 3% more than the previous."""
    pose = cv2.getRotationMatrix2D(tuple(locate_cell(1.5, 1.5)), 4 * index, 1 + 0.03 * index)
    return np.add(pose, [[0, 0, 60 + 15 * index], [0, 0, -6 * index]])


def scan_images(images, interval=0.3):
    """Return the scanner's result for each of `images`."""
    scanner = GridScanner(ENGLISH)
    frames = (
        cv2.warpAffine(image, make_pose(index), (480, 400), borderMode=cv2.BORDER_REPLICATE)
        for index, image in enumerate(images)
    )
    return [
        scanner.process_frame(Frame(index * interval, frame)) for index, frame in enumerate(frames)
    ]


def format_grid(reading):
    return " ".join(reading.grids[0].grid.to_rows())


def list_stable_grids(results):
    return [result.stable and format_grid(result.stable.reading) for result in results]


def test_grid_is_stable_at_second_frame():
    results = scan_images([render_surface(VALID_GRID)] * 2)
    assert list_stable_grids(results) == [None, VALID_GRID]
    assert [format_grid(result.preview) for result in results] == [VALID_GRID] * 2
    assert (results[1].stable.reading.grids[0].doubts, results[1].advice) == ((), "")


@pytest.mark.parametrize(
    "changed_grid", [MISSPELLED_GRID, "PEELS A.... N.... SOFT.", "PEE. A... N... SOFT"]
)
def test_changed_grid_needs_two_new_frames(changed_grid):
    results = scan_images([render_surface(VALID_GRID), *[render_surface(changed_grid)] * 2])
    assert list_stable_grids(results) == [None, None, changed_grid]


def test_sliding_tile_prevents_stable_reading():
    image, images = render_surface(VALID_GRID), []
    x, y = np.rint(locate_cell(3, 3) - TILE_PX * 0.5).astype(int)
    for offset in (80, 65):
        images.append(image.copy())
        images[-1][y : y + 31, x + offset : x + offset + 31] = image[y : y + 31, x : x + 31]
    results = scan_images([*images, images[-1]], interval=0.6)
    assert list_stable_grids(results) == [None, None, VALID_GRID]


def test_expired_frame_does_not_agree():
    results = scan_images([render_surface(VALID_GRID)] * 2, MAX_FRAME_AGE_SECONDS + 1)
    assert list_stable_grids(results) == [None, None]


def test_letters_hidden_by_glare_are_read_from_other_frames():
    # The first and last highlights split the grid in two.
    cells = (1, 0), (0, 2), (3, 1)
    results = scan_images([add_glare(render_surface(VALID_GRID), *cell) for cell in cells])
    for result in results:
        assert format_grid(result.preview) != VALID_GRID or result.preview.grids[0].doubts
    reading = results[-1].stable.reading
    assert format_grid(reading) == VALID_GRID
    assert (len(reading.grids), reading.grids[0].doubts) == (1, ())
    assert (reading.loose, reading.face_down) == ((), ())


def test_stationary_glare_stays_in_doubt():
    results = scan_images([add_glare(render_surface(VALID_GRID), 0, 3)] * 4, interval=1.1)
    assert results[1].stable is None
    assert (0, 3) in {doubt.cell for doubt in results[-1].stable.reading.grids[0].doubts}


def test_tile_under_stationary_occluder_is_not_dropped_silently():
    image = cv2.circle(
        render_surface(VALID_GRID).copy(),
        np.rint(locate_cell(0, 3.3)).astype(int),
        27,
        SKIN_COLOR,
        -1,
    )
    results = scan_images([image] * 4, interval=1.1)
    assert results[1].stable is None
    assert (0, 3) in {doubt.cell for doubt in results[-1].stable.reading.grids[0].doubts}


def test_discarded_frame_does_not_agree():
    scanner, image = GridScanner(ENGLISH), render_surface(VALID_GRID)
    scanner.process_frame(Frame(0, image))
    scanner.discard_frames()
    results = [scanner.process_frame(Frame(timestamp, image)) for timestamp in (1, 2)]
    assert list_stable_grids(results) == [None, VALID_GRID]


def test_frames_of_different_size_and_orientation_agree():
    scanner, image = GridScanner(ENGLISH), render_surface(VALID_GRID)
    scanner.process_frame(Frame(0, image))
    result = scanner.process_frame(Frame(0.3, cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE)))
    assert list_stable_grids([result]) == [VALID_GRID]


def test_second_grid_is_kept_without_doubts():
    scanner, image = GridScanner(ENGLISH), render_surface(VALID_GRID, "CAT")
    *_, result = (scanner.process_frame(Frame(timestamp, image)) for timestamp in (0, 0.3))
    assert [(grid.grid.to_rows(), grid.doubts) for grid in result.stable.reading.grids] == [
        (VALID_GRID.split(), ()),
        (["CAT"], ()),
    ]


def test_larger_grid_that_left_the_frame_is_not_reported():
    scanner, image = GridScanner(ENGLISH), render_surface(VALID_GRID, "CAT")
    images = image, *[image[:, 360:].copy()] * 2
    results = [scanner.process_frame(Frame(index, item)) for index, item in enumerate(images)]
    assert list_stable_grids(results) == [None, None, "CAT"]


def test_mirrored_frames_are_combined():
    cells = (1, 0), (0, 2), (3, 1)
    scanner, image = GridScanner(ENGLISH), render_surface(VALID_GRID)
    *_, result = (
        scanner.process_frame(Frame(index, cv2.flip(add_glare(image, *cell), 1)))
        for index, cell in enumerate(cells)
    )
    assert list_stable_grids([result]) == [VALID_GRID]


@pytest.mark.parametrize(
    ("letters_and_errors", "is_doubted"),
    [
        pytest.param([("E", 0.0001), ("F", 0.03), ("F", 0.9)], True, id="tie"),
        pytest.param([("E", 0.0001), ("F", 0.03), ("F", 0.03)], True, id="minority"),
        pytest.param([("E", 0.001), ("F", 0.03), ("E", 0.001)], False, id="majority"),
        pytest.param([("E", 0.6), ("E", 0.1), ("E", 0.5)], True, id="chance value"),
    ],
)
def test_frames_that_differ_on_a_letter_give_no_confident_error(
    monkeypatch, letters_and_errors, is_doubted
):
    errors = (error for _, error in letters_and_errors)

    def analyze_with_error(*arguments):
        analysis = analyze_photo(*arguments)
        [grid] = analysis.grids
        grid.scores.wrong_letter[list(grid.layout.grid.letters).index((0, 2))] = next(errors)
        return analysis

    monkeypatch.setattr("companion.live.scanner.analyze_photo", analyze_with_error)
    grids = {"E": VALID_GRID, "F": MISSPELLED_GRID}
    results = scan_images([render_surface(grids[letter]) for letter, _ in letters_and_errors])
    assert list_stable_grids(results) == [None, None, VALID_GRID]
    doubted_cells = [doubt.cell for doubt in results[-1].stable.reading.grids[0].doubts]
    assert doubted_cells == [(0, 2)] * is_doubted


def test_moving_occluder_is_seen_past():
    image = render_surface(VALID_GRID)
    images = [
        cv2.circle(image.copy(), np.rint(locate_cell(*cell)).astype(int), 27, SKIN_COLOR, -1)
        for cell in ((0, 3.6), (3, 3.6), (-0.7, 0))
    ]
    results = scan_images(images)
    assert all(result.preview.grids[0].doubts for result in results)
    reading = results[-1].stable.reading
    assert (format_grid(reading), reading.grids[0].doubts) == (VALID_GRID, ())


def test_stationary_occluder_gives_advice():
    image = make_occluder(np.add(LEFT_ORIGIN, (2, 0))).composite(render_surface(VALID_GRID))
    results = scan_images([image] * 3)
    assert list_stable_grids(results) == [None] * 3
    assert results[-1].advice == "Keep hands and glare clear of the grid."


def test_too_many_doubts_are_reported_after_timeout():
    doubtful_scorers = replace(load_models().scorers, letter_error=lambda features: np.zeros(1))
    scanner = GridScanner(ENGLISH, models=replace(load_models(), scorers=doubtful_scorers))
    image = render_surface(VALID_GRID)
    results = [scanner.process_frame(Frame(timestamp, image)) for timestamp in (0, 2, 3.9, 4)]
    assert list_stable_grids(results) == [None, None, None, VALID_GRID]
    [doubt] = results[-1].stable.reading.grids[0].doubts
    assert doubt.kind is DoubtKind.POOR_PHOTO


def test_outlines_refer_to_clearest_frame():
    image = render_surface(VALID_GRID)
    stable = scan_images([image, add_glare(image, 0, 3)])[-1].stable
    center = np.mean(stable.reading.grids[0].outlines[0, 3], 0) * stable.image.shape[1::-1]
    assert center == pytest.approx(make_pose(0) @ [*locate_cell(0, 3), 1], abs=TILE_PX / 5)
    assert stable.image.min(2).max() < 255


@pytest.mark.parametrize(
    ("render_image", "expected_advice"),
    [
        (render_surface, "If there are tiles, they are too far away: move closer."),
        (
            lambda: cv2.GaussianBlur(render_surface(VALID_GRID), (0, 0), 3),
            "Hold still, and let the camera focus.",
        ),
    ],
    ids=["empty", "blurred"],
)
def test_unreadable_frames_give_only_advice(render_image, expected_advice):
    results = scan_images([render_image()] * 3)
    assert [(result.stable, result.advice) for result in results] == [(None, expected_advice)] * 3
