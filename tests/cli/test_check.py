import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TYPED_GRIDS = {"valid": "CAT\n..O\n..E", "invalid": "CAT\n..I\n..Z", "no-grid": "A", "empty": ""}


@pytest.fixture(autouse=True)
def _write_typed_grids(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in TYPED_GRIDS.items():
        Path(f"{name}.txt").write_text(text, "utf-8")


def test_report_marks_invalid_word_without_color(run_companion):
    assert [
        line.rstrip() for line in run_companion("check", "invalid.txt").stdout.splitlines()
    ] == [
        "      1  2  3",
        "   1  C  A [T]",
        "   2  .  . [I]",
        "   3  .  . [Z]",
        "",
        "  Good        CAT",
        "  Fault       TIZ (down from row 1, column 3) is not in the dictionary.",
        "  Near misses TIZ: TIE, TIN, TIP",
        "",
        "INVALID: TIZ is not in the dictionary.",
    ]


def test_json_output_has_documented_fields(run_companion):
    output = json.loads(run_companion("check", "--json", "-", stdin=TYPED_GRIDS["invalid"]).stdout)
    assert [(word["word"], word["valid"]) for word in output["words"]] == [
        ("CAT", True),
        ("TIZ", False),
    ]
    expected = {
        "source": "-",
        "verdict": "invalid",
        "grid": ["CAT", "..I", "..Z"],
        "doubts": [],
        "other_grids": [],
        "loose": "",
        "face_down": 0,
    }
    assert {key: output[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("stems", "expected_status"),
    [
        ("valid", 0),
        ("valid no-grid", 3),
        ("no-grid invalid valid", 1),
        ("invalid missing no-grid valid", 2),
    ],
)
def test_inputs_are_reported_in_order_and_most_severe_sets_exit_status(
    run_companion, stems, expected_status
):
    sources = [f"{stem}.txt" for stem in stems.split()]
    result = run_companion("check", "--json", *sources)
    assert [json.loads(line)["source"] for line in result.stdout.splitlines()] == sources
    assert result.exit_code == expected_status


def test_multiple_inputs_have_numbered_headings(run_companion):
    result = run_companion("check", "valid.txt", "invalid.txt", "no-grid.txt")
    headings = [line for line in result.stdout.splitlines() if line.startswith("[")]
    assert headings == ["[1/3] valid.txt", "[2/3] invalid.txt", "[3/3] no-grid.txt"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_finnish_grid_is_unsure_without_word_list(run_companion, encoding):
    Path("grid.TXT").write_bytes("yö\r\n.i\r\n.n\r\n".encode(encoding))
    Path("sanat.txt").write_bytes("yö\r\nöin\r\n".encode(encoding))
    result = run_companion("check", "--json", "--edition", "finnish", "grid.TXT")
    assert (result.exit_code, json.loads(result.stdout)["grid"]) == (3, ["YÖ", ".I", ".N"])
    assert "--dictionary" in result.stderr
    result = run_companion("check", "--edition", "finnish", "--dictionary", "sanat.txt", "grid.TXT")
    assert result.exit_code == 0


def test_letters_outside_console_encoding_are_escaped():
    Path("russian.txt").write_text("К4 О10 Т5", "utf-8")
    Path("slova.txt").write_text("кот", "utf-8")
    options = ["--edition", "russian.txt", "--dictionary", "slova.txt"]
    process = subprocess.run(
        [sys.executable, "-m", "companion", "check", *options, "-"],
        input="КОТ".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert process.returncode == 0
    assert rb"VALID: \u041a\u041e\u0422 is in the dictionary." in process.stdout


@pytest.mark.parametrize(
    ("options", "grid", "expected_status"),
    [
        ("--game challenge", "CAT\n..O", 1),
        ("--game pairs-in-pears --players 4", "CAT.DOG\n..O...O\n..E...T", 0),
        ("--game pairs-in-pears --players 3", "CAT.DOG\n..O...O\n..E...T", 1),
        ("--game pairs-in-pears --players 5", "CAT", 2),
        ("--game appletters", ".CAT\n...O\nPMUP", 1),
        ("--game appletters --corners either-way", ".CAT\n...O\nPMUP", 0),
    ],
)
def test_game_options_affect_verdict(run_companion, options, grid, expected_status):
    assert run_companion("check", *options.split(), "-", stdin=grid).exit_code == expected_status


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("missing.jpg", "No such file"),
        ("empty.txt", "The file is empty"),
        (".", "is a folder"),
        ("notes.jpg", "not a photo"),
        ("huge.txt", "limit of 100 kB"),
        ("valid.txt --annotate out.jpg", "draws on a photo"),
        ("notes.jpg --annotate notes.jpg", "would overwrite"),
        ("a.jpg b.jpg --annotate out.jpg", "takes a folder"),
    ],
)
def test_invalid_input_prints_one_error_line(run_companion, arguments, expected_message):
    Path("notes.jpg").write_text("not a photo at all", "utf-8")
    Path("huge.txt").write_text("A" * 100_001, "utf-8")
    result = run_companion("check", *arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert expected_message in result.stderr
