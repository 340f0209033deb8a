import json

import pytest

from companion.vision.pipeline import read_photo
from tests.readings import make_photo_reading
from tests.web.api_client import assert_error


@pytest.mark.parametrize("reader", [read_photo])
def test_check_response_equals_cli_output(host, reader, sample_directory, run_companion):
    photo_path = sample_directory / "win.jpg"
    check = host.post("/api/check", photo_path.read_bytes()).json
    cli_check = json.loads(run_companion("check", "--json", photo_path).stdout)
    assert check == cli_check | {"source": "upload"}
    expected_rows = photo_path.with_suffix(".txt").read_text("utf-8").split()
    assert (check["verdict"], check["grid"]) == ("valid", expected_rows)


def test_edition_without_word_list_is_unsure(host, blank_jpeg):
    check = host.post("/api/check", blank_jpeg, edition="finnish").json
    assert check["verdict"] == "unsure"
    assert [(word["word"], word["valid"]) for word in check["words"]] == [
        ("CAT", None),
        ("TOE", None),
    ]


@pytest.mark.parametrize(("excess_bytes", "expected_status"), [(0, 200), (1, 413)])
def test_photo_size_limit(host, blank_jpeg, monkeypatch, excess_bytes, expected_status):
    monkeypatch.setattr("companion.web.parsing.MAX_PHOTO_BYTES", len(blank_jpeg) - excess_bytes)
    assert host.post("/api/check", blank_jpeg).status_code == expected_status


def test_check_can_be_corrected_and_judged_under_another_game(host, reader, blank_jpeg):
    reader.reading = make_photo_reading("CAT ..O", loose="X")
    check = host.post("/api/checks/photo", blank_jpeg).json
    path = f"/api/checks/{check['id']}"
    assert (check["verdict"], check["asks_loose"]) == ("unsure", True)
    assert host.get(check["photo"]["url"]).mimetype == "image/jpeg"
    assert host.post(f"{path}/corrections", {"type": "leave_out_loose"}).json["verdict"] == "valid"
    assert host.get(path, game="challenge").json["verdict"] == "invalid"


@pytest.mark.parametrize(
    ("correction", "expected_error"),
    [
        ({}, 'needs the field "type"'),
        ({"type": "flip"}, 'got "flip"'),
        ({"type": "tile", "cell": [0, 0], "letter": "Ä"}, "not a tile of the english edition"),
        ({"type": "tile", "cell": [0, 10**9], "letter": "A"}, "1000000000"),
        ({"type": "tile", "letter": "A"}, "a row and a column"),
        ({"type": "choose", "grid": 1}, "grid must be"),
    ],
)
def test_invalid_correction_is_rejected(host, correction, expected_error):
    check = host.post("/api/checks/typed", {"grid": "CAT"}).json
    path = f"/api/checks/{check['id']}"
    assert_error(host.post(f"{path}/corrections", correction), 400, expected_error)
    assert host.get(path).json == check
