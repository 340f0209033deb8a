import json

import pytest

from tests.videos import (
    LEFT_ORIGIN,
    MISSPELLED_GRID,
    VALID_GRID,
    make_occluder,
    make_video,
    render_surface,
)


@pytest.fixture(scope="module")
def video_path(tmp_path_factory):
    """An occluder enters twice. The grid is unchanged the first time, and misspelled the second."""
    valid, misspelled = render_surface(VALID_GRID), render_surface(MISSPELLED_GRID)
    occluder = make_occluder(LEFT_ORIGIN)
    video = make_video().add_still(valid, 0.5)
    video.add_occluder_entry(valid, occluder).add_occluder_exit(valid, occluder)
    video.add_still(valid, 0.5)
    video.add_occluder_entry(valid, occluder).add_still(misspelled, 0.6, occluder)
    video.add_occluder_exit(misspelled, occluder).add_still(misspelled, 0.5)
    return video.save(tmp_path_factory.mktemp("videos") / "hand.mp4")


def test_each_stable_grid_is_printed_once(run_companion, video_path):
    result = run_companion("watch", video_path, "--json")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(record["grid"], record["verdict"]) for record in records] == [
        (VALID_GRID.split(), "valid"),
        (MISSPELLED_GRID.split(), "invalid"),
    ]
    assert [record["seconds"] for record in records] == [0.33, 3.33]
    assert (records[0]["source"], result.exit_code) == (str(video_path), 0)


def test_default_output_is_a_text_report(run_companion, video_path):
    lines = run_companion("watch", video_path).stdout.splitlines()
    assert [line for line in lines if "VALID" in line] == [
        "VALID: All 3 words are in the dictionary.",
        "INVALID: PEFL is not in the dictionary.",
    ]


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("missing.mp4", "no such file"),
        ("videotestsrc ! appsink", "no such file"),
        ("file:broken.mp4", "no such file"),
        (".", "no such file"),
        ("broken.mp4", "not a video"),
        ("photo.jpg", "companion check"),
        ("100", "numbered from 0 to 99"),
    ],
)
def test_invalid_source_is_reported(
    run_companion, sample_directory, tmp_path, monkeypatch, source, expected_message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.mp4").write_bytes(bytes(500))
    (sample_directory / "win.jpg").copy(tmp_path / "photo.jpg")
    text_result = run_companion("watch", source)
    json_result = run_companion("watch", source, "--json")
    assert (text_result.exit_code, json_result.exit_code) == (2, 2)
    assert expected_message in text_result.stderr
    assert expected_message in json.loads(json_result.stdout)["error"]
