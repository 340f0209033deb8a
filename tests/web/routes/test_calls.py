import io
from copy import replace

import pytest
from PIL import ExifTags, Image

from companion.rules.reading import Doubt, DoubtKind, Reading
from tests.readings import make_photo_reading
from tests.web.api_client import assert_error, get_inspection


@pytest.fixture
def table_path(host):
    """Return the URL path of a table at which player A has called Bananas."""
    path = host.create_table()
    host.post_events(path, "split,bananas A")
    return path


@pytest.mark.parametrize(
    ("corrections", "expected_verdict", "expected_cells"),
    [
        ([], "unsure", [[0, 0], [0, 1]]),
        ([{"type": "tile", "cell": [0, 0], "letter": "C"}], "unsure", [[0, 1]]),
        ([{"type": "tile", "cell": [0, -1], "letter": "S"}], "unsure", [[0, 1], [0, 2]]),
        ([{"type": "tile", "cell": [0, 1], "letter": "O"}], "valid", []),
        ([{"type": "turn"}], "unsure", [[2, 0], [0, 2], [1, 2]]),
        ([{"type": "settle"}], "unsure", [[0, 1]]),
        ([{"type": "settle"}, {"type": "settle"}], "invalid", []),
    ],
)
def test_weak_doubts_stay_open_until_each_is_answered(
    host, table_path, reader, blank_jpeg, corrections, expected_verdict, expected_cells
):
    (grid,) = make_photo_reading("CQT ..O ..E").grids
    weak_doubts = tuple(Doubt(DoubtKind.LETTER, "?", cell) for cell in [(2, 2), (0, 0), (0, 1)])
    reader.reading = Reading((replace(grid, weak_doubts=weak_doubts),))
    inspection = get_inspection(host.post(f"{table_path}/photo", blank_jpeg))
    for correction in corrections:
        body = correction | {"doubt": inspection["doubts"][0]["index"]}
        response = host.post(f"{table_path}/corrections", body, exhibit=inspection["id"])
        assert response.status_code == 200, response.json
        inspection = get_inspection(response)
    cells = [doubt["cell"] for doubt in inspection["doubts"]]
    assert (inspection["verdict"], cells) == (expected_verdict, expected_cells)


def test_correction_resolves_doubt_and_can_be_undone(host, table_path, reader, blank_jpeg):
    doubt = Doubt(DoubtKind.LETTER, "?", (0, 1), ("Q", "O"))
    reader.reading = make_photo_reading("CQT", doubts=[doubt])
    original = get_inspection(host.post(f"{table_path}/photo", blank_jpeg))
    assert (original["verdict"], original["doubts"][0]["choices"]) == ("unsure", ["Q", "O"])
    path, correction = f"{table_path}/corrections", {"type": "tile", "cell": [0, 1], "letter": "O"}
    corrected = get_inspection(host.post(path, correction, exhibit=original["id"]))
    assert (corrected["verdict"], corrected["photo"]) == ("valid", original["photo"])
    assert corrected["words"] == [{"word": "COT", "mark": "good"}]

    stale_response = host.post(path, correction, exhibit=original["id"])
    assert stale_response.status_code == 409
    assert host.post_events(table_path, "undo")["calls"][0]["inspection"] == original


def test_invalid_verdict_eliminates_no_player_before_ruling(host, table_path, reader, blank_jpeg):
    reader.reading = make_photo_reading("CAT ..I ..Z")
    response = host.post(f"{table_path}/photo", blank_jpeg)
    assert (get_inspection(response)["verdict"], response.json["out"]) == ("invalid", [])
    state = host.post_events(table_path, "rotten")
    assert (state["bunch"], state["out"]) == (81 + 5, ["A"])


def test_photo_without_grid_keeps_tracked_tile_count(host, table_path, reader, blank_jpeg):
    reader.reading = Reading()
    assert get_inspection(host.post(f"{table_path}/photo", blank_jpeg))["verdict"] == "no_grid"
    assert host.post_events(table_path, "rotten")["bunch"] == 81 + 21


def test_tracked_tile_count_is_used_until_a_grid_is_chosen(host, table_path, reader, blank_jpeg):
    reader.reading = make_photo_reading("CATS", "DOG")
    call = host.post(f"{table_path}/photo", blank_jpeg).json["calls"][0]
    assert (call["returns"], call["misfit"]) == (21, None)
    correction = {"type": "choose", "grid": 1}
    response = host.post(f"{table_path}/corrections", correction, exhibit=call["inspection"]["id"])
    assert response.json["calls"][0]["returns"] == 3


def test_all_typed_tiles_belong_to_caller(host, table_path):
    call = host.post(f"{table_path}/typed", {"grid": "CAT.DOG.X"}).json["calls"][0]
    assert (call["inspection"]["verdict"], call["returns"]) == ("invalid", 7)


def test_stored_image_is_upright_and_has_no_metadata(host, table_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    Image.new("RGB", (3000, 1500)).save(buffer := io.BytesIO(), "JPEG", exif=exif, comment="home")
    url = get_inspection(host.post(f"{table_path}/photo", buffer.getvalue()))["photo"]["url"]
    stored_image = Image.open(io.BytesIO(host.get(url).data))
    assert stored_image.size == (1000, 2000)
    assert [marker for marker, _ in stored_image.applist] == ["APP0"]


def test_retried_photo_is_applied_once(host, table_path, blank_jpeg):
    response, retry_response = (
        host.post(f"{table_path}/photo", blank_jpeg, id="one") for _ in range(2)
    )
    assert get_inspection(response)["verdict"] == "valid"
    assert retry_response.json == response.json
    assert get_inspection(host.post(f"{table_path}/events", {"type": "undo"})) is None


def test_downscaled_photo_with_small_tiles_is_rejected(host, table_path, blank_jpeg):
    Image.new("RGB", (200, 200)).save(buffer := io.BytesIO(), "JPEG")
    response = host.post(f"{table_path}/photo", buffer.getvalue(), shrunk=1)
    assert_error(response, 422, "send the original")
    assert get_inspection(host.get(table_path)) is None
    response = host.post(f"{table_path}/photo", blank_jpeg, shrunk=1)
    assert get_inspection(response)["verdict"] == "valid"


def test_photo_requires_open_call(host, table_path, blank_jpeg):
    host.post_events(table_path, "resume")
    assert host.post(f"{table_path}/photo", blank_jpeg).status_code == 409


def test_invalid_file_leaves_state_unchanged(host, table_path):
    expected_state = host.get(table_path).json
    assert_error(host.post(f"{table_path}/photo", b"hello"), 400, "not a photo")
    assert host.get(table_path).json == expected_state


def test_photo_with_fewer_tiles_than_exact_count_is_unsure(host, reader, blank_jpeg):
    path = host.create_table()
    host.post_events(path, ",".join(["split", *["peel"] * 27, "bananas A"]))
    reader.reading = make_photo_reading("E" * 47)

    inspection = get_inspection(host.post(f"{path}/photo", blank_jpeg))

    assert inspection["verdict"] == "unsure"
    assert (
        inspection["summary"] == "The caller holds 48 tiles, and 47 are in view: is a tile hidden?"
    )


def test_advice_for_photo_without_grid_is_stored(host, table_path, reader, blank_jpeg):
    reader.reading = Reading(advice="Add light.")

    inspection = get_inspection(host.post(f"{table_path}/photo", blank_jpeg))

    assert inspection["summary"] == "No grid of letter tiles is in view. Add light."


def test_hand_with_no_peel_has_no_warning_and_a_correct_bunch(host, table_path):
    state = host.get(table_path).json
    assert (state["counter"]["in_use"], state["calls"][0]["estimated_tiles"]) == (False, 48)
    call = host.post(f"{table_path}/typed", {"grid": f"{'A' * 25}\n{'B' * 25}"}).json["calls"][0]
    assert (call["misfit"], call["returns"], call["estimated_tiles"]) == (None, 50, None)
    assert host.post_events(table_path, "rotten")["bunch"] == 50
    assert host.post_events(table_path, "peel")["counter"]["in_use"] is True


def test_check_is_attached_only_at_the_table_that_it_was_read_for(host, table_path, blank_jpeg):
    path = f"{table_path}/check"
    for other_path in ("/api", host.create_table()):
        check_id = host.post(f"{other_path}/checks/photo", blank_jpeg).json["id"]
        assert host.post(path, {"check": check_id}).status_code == 409
    assert host.post(path, {"check": "unknown"}).status_code == 404
    check_id = host.post(f"{table_path}/checks/photo", blank_jpeg).json["id"]
    inspection = get_inspection(host.post(path, {"check": check_id}))
    assert (inspection["verdict"], inspection["photo"]["width"]) == ("valid", 640)


def test_attached_check_keeps_the_chosen_grid(host, table_path, reader, blank_jpeg):
    reader.reading = make_photo_reading("QXZQXZQXZ", "CAT")
    check_id = host.post(f"{table_path}/checks/photo", blank_jpeg).json["id"]
    host.post(f"/api/checks/{check_id}/corrections", {"type": "choose", "grid": 1})
    inspection = get_inspection(host.post(f"{table_path}/check", {"check": check_id}))
    assert (inspection["chosen"], inspection["verdict"]) == (1, "valid")


def test_inspection_has_advice_bad_words_and_question_count(host, table_path, reader, blank_jpeg):
    def inspect_reading(reading):
        reader.reading = reading
        return get_inspection(host.post(f"{table_path}/photo", blank_jpeg))

    inspection = inspect_reading(make_photo_reading("CAT ..I ..Z", loose="E"))
    assert inspection["bad_words"] == [
        {"word": "TIZ", "grid": 0, "cells": [[0, 2], [1, 2], [2, 2]]}
    ]
    assert (inspection["advice"], inspection["question_count"]) == (None, 1)
    assert inspect_reading(Reading(advice="Add light."))["advice"] == "Add light."
    doubts = [Doubt(DoubtKind.POOR_PHOTO, "Hold still.")]
    assert (
        inspect_reading(make_photo_reading("CAT", "DOG", doubts=doubts))["advice"] == "Hold still."
    )
