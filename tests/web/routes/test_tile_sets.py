import json

import pytest

from companion.rules.edition import ENGLISH
from companion.vision.pipeline import read_photo
from tests.rendered import needs_tesseract, render_enrollment_rows, render_grids, save_scene
from tests.web.api_client import assert_error, get_inspection


@pytest.fixture
def reader():
    return read_photo


@pytest.fixture
def examples(host, tmp_path):
    """Return the examples that the server proposes for a photo of the English alphabet."""
    photo_path = save_scene(render_enrollment_rows(ENGLISH.alphabet), tmp_path / "alphabet.jpg")
    tiles = host.post("/api/lessons", photo_path.read_bytes()).json["tiles"]
    assert "".join(tile["letter"] for tile in tiles) == ENGLISH.alphabet
    return [{"letter": tile["letter"], "png": tile["png"]} for tile in tiles]


def post_tile_set(client, examples, **query):
    return client.post("/api/tile-sets", {"name": "Ours", "examples": examples}, **query)


def test_saved_tile_set_is_used_by_api_and_cli(host, examples, run_companion, tmp_path):
    examples[0]["letter"], examples[20]["letter"] = "U", "A"
    post_tile_set(host, examples)
    assert host.get("/api/choices").json["tile_sets"] == [{"name": "Ours", "edition": "english"}]
    photo_path = save_scene(render_grids("CATS"), tmp_path / "grid.jpg")
    assert host.post("/api/check", photo_path.read_bytes(), reader="Ours").json["grid"] == ["CUTS"]
    result = run_companion("check", "--json", photo_path, "--reader", "Ours", "--data", tmp_path)
    assert json.loads(result.stdout)["grid"] == ["CUTS"]


def test_existing_name_requires_replace_parameter(host, examples):
    responses = [post_tile_set(host, examples, **query) for query in ({}, {}, {"replace": 1})]
    assert [response.status_code for response in responses] == [200, 409, 200]


@pytest.mark.parametrize(
    ("overrides", "expected_error"),
    [
        ({"letter": "B"}, "No tile is named A"),
        ({"letter": "Ж"}, "not a tile of the english edition"),
        ({"png": "not a picture"}, "must be a grey PNG"),
        ({"turns": 4}, "examples[0].turns must be a whole number from 0 to 3; got 4."),
    ],
)
def test_invalid_example_is_rejected_and_nothing_is_saved(
    host, examples, overrides, expected_error
):
    assert_error(post_tile_set(host, [examples[0] | overrides, *examples[1:]]), 400, expected_error)
    assert host.get("/api/choices").json["tile_sets"] == []


def test_enrollment_photo_without_tiles_is_rejected(host, blank_jpeg):
    assert_error(host.post("/api/lessons", blank_jpeg), 400, "No letter tiles are in view")


def test_tile_set_is_deleted_only_once_no_table_uses_it(host, examples):
    post_tile_set(host, examples)
    table_path = host.create_table(reader="ours")
    assert_error(host.delete("/api/tile-sets", name="OURS"), 409, "Table 1 uses OURS.")
    assert len(host.get("/api/choices").json["tile_sets"]) == 1
    host.delete(table_path)
    assert host.delete("/api/tile-sets", name="Ours").status_code == 200
    assert host.get("/api/choices").json["tile_sets"] == []


def test_table_with_missing_tile_set_accepts_only_typed_grids(host, examples, blank_jpeg, tmp_path):
    post_tile_set(host, examples)
    table_path = host.create_table(reader="Ours")
    assert host.post_events(table_path, "split,bananas A")["reader"] == "Ours"
    next(tmp_path.glob("tile-sets/*.json")).unlink()
    assert_error(host.post(f"{table_path}/photo", blank_jpeg), 404, 'There is no reader "Ours"')
    assert get_inspection(host.post(f"{table_path}/typed", {"grid": "CAT"}))["verdict"] == "valid"


@needs_tesseract
def test_missing_tesseract_language_is_rejected_at_table_creation(host):
    response = host.post("/api/games", {"players": ["A", "B"], "reader": "tesseract:xyz"})
    assert_error(response, 400, "lacks the language xyz. Run: ")


def test_guest_cannot_enroll_tile_set(host, blank_jpeg):
    guest = host.invite_guest("/api")
    assert guest.post("/api/lessons", blank_jpeg).status_code == 403
    assert post_tile_set(guest, []).status_code == 403


def test_corrupt_tile_set_file_is_reported(host, examples, tmp_path):
    post_tile_set(host, examples)
    (tile_set_path,) = (tmp_path / "tile-sets").iterdir()
    tile_set_path.write_text("{")
    choices = host.get("/api/choices").json
    (message,) = choices["unusable_tile_sets"]
    assert "It is damaged" in message
    assert choices["tile_sets"] == []
