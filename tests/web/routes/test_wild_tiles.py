from copy import replace

import pytest

from companion.rules.reading import NO_TILE, Doubt, DoubtKind, Reading
from tests.readings import make_outline, make_photo_reading
from tests.web.api_client import assert_error, get_inspection


def make_blank_doubt(cell):
    return Doubt(DoubtKind.FACE_DOWN, "What is it?", cell, (NO_TILE,))


@pytest.fixture
def open_call(host, reader, blank_jpeg):
    """Return a function that opens a call whose grid is CA? across and ?OE down."""
    (across,) = make_photo_reading("CA", doubts=[make_blank_doubt((0, 2))]).grids
    (down,) = make_photo_reading("O E", doubts=[make_blank_doubt((-1, 0))]).grids
    down = replace(down, outlines={(row, 0): make_outline(row + 1, 2) for row in range(2)})
    reader.reading = Reading((across, down))

    def open_call_with(**settings):
        table_path = host.create_table(**settings)
        host.post_events(table_path, "split,bananas A")
        host.post(f"{table_path}/photo", blank_jpeg)
        return table_path

    return open_call_with


def post_correction(host, table_path, correction_type="tile", **fields):
    submission_id = get_inspection(host.get(table_path))["id"]
    body = {"type": correction_type, **fields}
    return host.post(f"{table_path}/corrections", body, exhibit=submission_id)


def list_wild_tiles(response):
    tiles = [tile for grid in get_inspection(response)["grids"] for tile in grid["tiles"]]
    return [(tile["letter"], tile["cell"]) for tile in tiles if tile["wild"]]


@pytest.mark.parametrize(
    ("letter", "expected_summary"),
    [
        ("t", "Both words are in the dictionary."),
        ("P", "POE is not in the dictionary."),
        ("H", "CAH is not in the dictionary."),
    ],
)
def test_named_letter_must_serve_across_and_down(host, open_call, letter, expected_summary):
    table_path = open_call(wild_tiles=True)
    inspection = get_inspection(host.get(table_path))
    assert (inspection["verdict"], inspection["doubts"][0]["may_be_wild"]) == ("unsure", True)
    response = post_correction(host, table_path, cell=[0, 2], letter=letter, wild=True)
    inspection = get_inspection(response)
    assert (inspection["summary"], inspection["doubts"]) == (expected_summary, [])
    assert list_wild_tiles(response) == [(letter.upper(), [0, 2])]


def test_wild_tile_is_refused_by_default(host, open_call):
    table_path = open_call()
    assert get_inspection(host.get(table_path))["doubts"][0]["may_be_wild"] is False
    response = post_correction(host, table_path, cell=[0, 2], letter="T", wild=True)
    assert_error(response, 409, "Wild tiles are not allowed")


def test_wild_tile_needs_a_letter(host, open_call):
    response = post_correction(host, open_call(wild_tiles=True), cell=[0, 2], letter="", wild=True)
    assert_error(response, 400, "A wild tile needs a letter")


def test_wild_mark_follows_its_tile_through_corrections(host, open_call):
    table_path = open_call(wild_tiles=True)
    post_correction(host, table_path, cell=[0, 2], letter="T", wild=True)
    response = post_correction(host, table_path, cell=[0, -1], letter="S")
    assert list_wild_tiles(response) == [("T", [0, 3])]
    assert list_wild_tiles(post_correction(host, table_path, "turn")) == [("T", [3, 2])]
    assert list_wild_tiles(post_correction(host, table_path, cell=[3, 2], letter="T")) == []


def test_wild_tiles_stay_allowed_in_the_next_hand(host, open_call):
    assert host.post_events(open_call(wild_tiles=True), "win,split")["wild_tiles"] is True
