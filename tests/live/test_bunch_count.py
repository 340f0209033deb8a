import numpy as np
import pytest

from calibration.evaluate.live.bunches import SURFACE_GROUPS, evaluate_bunch
from companion.live.bunch_count import BunchCount, CountObstacle, count_bunch_in_photo
from companion.live.camera_config import Area
from companion.rules.edition import ENGLISH
from companion.vision.photo import Photo
from tests.readings import make_outline
from tests.videos import RIGHT_ORIGIN, VALID_GRID, make_occluder, render_surface


def count_tiles(image, area=None):
    """Return the tile count and the obstacle for `image`."""
    count = count_bunch_in_photo(Photo.from_array(image), ENGLISH, area)
    return count.tile_count, count.obstacle


def assert_rendered_bunch_is_exact(surface_group, seed, kind="small"):
    result = evaluate_bunch(kind, surface_group, seed)
    assert (result.count.tile_count, result.count.obstacle) == (result.expected_count, None)


def load_image(shared_directory, name):
    return Photo.open((shared_directory / f"photos/{name}.jpg").read_bytes()).decode()


@pytest.mark.parametrize("face_down_count", [0, 1, 7, 20])
def test_count_is_exact_and_excludes_face_up_tiles(face_down_count):
    image = render_surface(VALID_GRID, face_down_count=face_down_count)
    assert count_tiles(image) == (face_down_count, None)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("surface_group", SURFACE_GROUPS)
def test_count_is_exact_on_held_out_scenes(surface_group, seed):
    assert_rendered_bunch_is_exact(surface_group, seed)


@pytest.mark.parametrize("seed", range(6))
def test_count_is_exact_for_rows_and_blocks(seed):
    assert_rendered_bunch_is_exact("plain or wooden", seed, "rows")


@pytest.mark.parametrize("name", ["20-plain", "20-wood", "20-touching", "30-wood"])
def test_frame_of_rows_is_counted_exactly(shared_directory, name):
    photo = Photo.open((shared_directory / f"cases/frames/rows-{name}.jpg").read_bytes())

    assert count_tiles(photo.decode()) == (int(name[:2]), None)


@pytest.mark.parametrize("tile_count", [5, 7])
def test_frame_of_small_heap_gives_lower_bound(shared_directory, tile_count):
    photo = Photo.open((shared_directory / f"cases/frames/heap-{tile_count}.jpg").read_bytes())

    count, obstacle = count_tiles(photo.decode())

    assert 0 < count <= tile_count
    assert obstacle is CountObstacle.HEAPED


@pytest.mark.parametrize("seed", [5274, 5284, 5345])
def test_count_is_exact_on_ring_patterned_background(seed):
    assert_rendered_bunch_is_exact("patterned", seed)


def test_tile_at_edge_of_search_region_is_not_reported_as_cut_off():
    assert_rendered_bunch_is_exact("patterned", 7328)


def test_skin_colored_surface_is_not_an_occluder():
    assert_rendered_bunch_is_exact("plain or wooden", 7425)


def test_count_is_exact_across_shadow_edge():
    image = render_surface(face_down_count=20)
    y, x = np.indices(image.shape[:2])
    illumination = np.where(x + y / 2 > 650, 0.4, 1)[..., None]

    assert count_tiles((image * illumination).astype(np.uint8)) == (20, None)


@pytest.mark.parametrize(
    ("seed", "visible_count"),
    [(1, 11), (2, 17), (3, 10), (4, 10), (5, 17), (6, 18), (7, 11), (8, 12), (9, 15)],
)
def test_occluded_bunch_gives_visible_tiles_as_lower_bound(seed, visible_count):
    """`visible_count` is the number of tiles of which the occluder covers under about half."""
    image = make_occluder(RIGHT_ORIGIN, seed=seed).composite(render_surface(face_down_count=20))
    assert count_tiles(image) == (visible_count, CountObstacle.OCCLUDED)


def test_heap_gives_visible_tiles_as_lower_bound():
    """Of the 18 tiles, 6 are stacked on others, and each shows in part."""
    image = render_surface(face_down_count=12, heaped=True)
    assert count_tiles(image) == (18, CountObstacle.HEAPED)


def test_bunch_at_image_edge_gives_visible_tiles_as_lower_bound():
    """The crop removes the last of four columns of three tiles."""
    image = render_surface(face_down_count=12)[:, :592].copy()
    assert count_tiles(image) == (9, CountObstacle.CUT_OFF)


@pytest.mark.parametrize(
    ("area", "expected"),
    [
        pytest.param(Area(0.55, 0, 1, 1), (12, None), id="all inside"),
        pytest.param(Area(0, 0, 0.5, 1), (0, None), id="all outside"),
        pytest.param(Area(0.76, 0, 1, 1), (6, CountObstacle.OUT_OF_AREA), id="half inside"),
    ],
)
def test_count_is_restricted_to_marked_area(area, expected):
    assert count_tiles(render_surface(face_down_count=12), area) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("grids/heap-ideas", (14, CountObstacle.HEAPED)),
        ("reference/face-down-heap", (2, CountObstacle.LOW_ANGLE)),
    ],
)
def test_real_heap_gives_lower_bound(shared_directory, name, expected):
    """The counts are regression values: each photo shows about 20 face-down tiles."""
    assert count_tiles(load_image(shared_directory, name)) == expected


def test_real_face_down_tile_among_letters_is_counted(shared_directory):
    """The photo has one face-down tile, less than one tile from the image edge."""
    image = load_image(shared_directory, "reference/face-down-close-up")
    assert count_tiles(image) == (1, CountObstacle.CUT_OFF)


@pytest.mark.parametrize(
    ("tile_count", "obstacle", "is_exact", "message"),
    [
        (0, None, True, "No face-down tiles are in view."),
        (1, None, True, "1 tile face down."),
        (20, None, True, "20 tiles face down."),
        (12, CountObstacle.HEAPED, False, "At least 12 tiles. Spread the bunch out flat."),
        (0, CountObstacle.CUT_OFF, False, "None can be counted. Bring the whole bunch into view."),
    ],
)
def test_count_reports_exactness_and_message(tile_count, obstacle, is_exact, message):
    count = BunchCount((make_outline(0, 0),) * tile_count, obstacle)
    assert (count.tile_count, count.is_exact, count.message) == (tile_count, is_exact, message)
