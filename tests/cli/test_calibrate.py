import json
from functools import partial

import numpy as np
import pytesseract
import pytest

from companion.rules.edition import ENGLISH
from companion.services.tile_sets import TileSetService
from tests.cli.imports import list_imported_modules
from tests.rendered import needs_tesseract, render_enrollment_rows, render_grids, save_scene

CYRILLIC_LETTERS = "АБДЕКМОРТЯ"


@pytest.fixture(scope="module")
def alphabet_photo(tmp_path_factory):
    scene = render_enrollment_rows(ENGLISH.alphabet, turns={"F": 1, "R": 2})
    return save_scene(scene, tmp_path_factory.mktemp("enrollment") / "alphabet.jpg")


@pytest.fixture
def run_command(run_companion, tmp_path):
    """Runs `companion` with `tmp_path` as the data directory."""
    return lambda *arguments, **options: run_companion(*arguments, "--data", tmp_path, **options)


@pytest.fixture
def check_grid(run_command, tmp_path):
    """Renders `rows`, checks the photo, and returns the verdict and the rows that were read."""

    def render_and_check(rows, *options, **config_changes):
        photo_path = save_scene(render_grids(rows, **config_changes), tmp_path / "hand.jpg")
        output = json.loads(run_command("check", photo_path, "--json", *options).stdout)
        return output["verdict"], " ".join(output["grid"])

    return render_and_check


@pytest.fixture
def cyrillic_edition_option(tmp_path):
    path = tmp_path / "russian.txt"
    path.write_text(" ".join(f"{letter}4" for letter in CYRILLIC_LETTERS), "utf-8")
    return f"--edition={path}"


@pytest.fixture
def cyrillic_dictionary_option(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("доброта\nработа\nряд\n", "utf-8")
    return f"--dictionary={path}"


def load_examples(data_directory, name="Ours"):
    return TileSetService(data_directory).load(name).examples


def load_letters(data_directory):
    return "".join(example.letter for example in load_examples(data_directory))


def test_rotated_tiles_are_enrolled_upright(run_command, check_grid, alphabet_photo, tmp_path):
    result = run_command("calibrate", alphabet_photo, "--name", "Ours", stdin="\n")
    assert "6=F" in result.stdout.split()
    assert load_letters(tmp_path) == ENGLISH.alphabet
    rows = "FROZEN ..F... ..F..."
    assert check_grid(rows, "--reader", "ours", bearing=2) == ("valid", rows)


def test_tile_set_overrides_built_in_classifier(run_command, check_grid, alphabet_photo):
    fixes = "--fix", "1=u", "--fix", "21=A"
    run_command("calibrate", alphabet_photo, "--name", "Ours", *fixes, "--yes")
    assert check_grid("CATS", "--reader", "Ours") == ("valid", "CUTS")


def test_invalid_prompt_input_keeps_earlier_fixes(run_command, alphabet_photo, tmp_path):
    run_command("calibrate", alphabet_photo, "--name", "As proposed", "--yes")
    stdin = "2+1, 3=\n99=A\n0=A\n4=Ж\nwhat\n\n3=c-1\n\n"
    result = run_command("calibrate", alphabet_photo, "--name", "Ours", stdin=stdin)
    expected_messages = (
        "There is no tile 99",
        "There is no tile 0",
        '"Ж" is not a tile',
        '"WHAT" is not a fix',
        "No tile is named C",
    )
    for line, expected_message in zip(result.stderr.splitlines(), expected_messages, strict=True):
        assert line.startswith(f"Error: {expected_message}")
    proposed, fixed = load_examples(tmp_path, "As proposed"), load_examples(tmp_path)
    assert load_letters(tmp_path) == ENGLISH.alphabet
    assert np.array_equal(fixed[1].crop, np.rot90(proposed[1].crop, -1))
    assert np.array_equal(fixed[2].crop, np.rot90(proposed[2].crop))


def test_aborted_prompt_saves_nothing(run_command, alphabet_photo):
    assert run_command("calibrate", alphabet_photo, "--name", "Ours", stdin="").exit_code == 1
    assert run_command("calibrate", "--list").stdout == "No tile set has been taught.\n"


def test_tile_set_is_listed_replaced_and_deleted(run_command, alphabet_photo):
    enroll_tiles = partial(run_command, "calibrate", alphabet_photo, "--name", "Ours", "--yes")
    assert enroll_tiles().exit_code == 0
    conflict_result = enroll_tiles()
    assert conflict_result.exit_code == 2
    assert "add --replace" in conflict_result.stderr
    assert enroll_tiles("--replace").exit_code == 0
    assert run_command("calibrate", "--list").stdout == "Ours: 26 tiles of the english edition\n"
    assert run_command("calibrate", "--forget", "ours").stdout == "Forgot ours.\n"
    check_result = run_command("check", alphabet_photo, "--reader", "Ours")
    assert check_result.exit_code == 2
    assert 'There is no reader "Ours"' in check_result.stderr


def test_photo_with_too_few_tiles_is_rejected(run_command, tmp_path):
    photo_path = save_scene(render_grids("CATS"), tmp_path / "four-tiles.jpg")
    result = run_command("calibrate", photo_path, "--name", "Ours")
    assert result.exit_code == 2
    assert f"{photo_path}: Only 4 tiles were found" in result.stderr


@needs_tesseract
def test_tesseract_proposes_cyrillic_letters_and_tile_set_supplies_edition(
    run_command, check_grid, cyrillic_edition_option, cyrillic_dictionary_option, tmp_path
):
    photo_path = save_scene(
        render_enrollment_rows(CYRILLIC_LETTERS[::-1]), tmp_path / "alphabet.jpg"
    )
    run_command("calibrate", photo_path, "--name", "Ours", "--yes", cyrillic_edition_option)
    assert load_letters(tmp_path) == CYRILLIC_LETTERS[::-1]
    rows = "ДОБРОТА ...Я... ...Д..."
    assert check_grid(rows, "--reader", "Ours", cyrillic_dictionary_option) == ("valid", rows)


def test_letters_are_proposed_in_alphabet_order_without_tesseract(
    run_command, check_grid, cyrillic_edition_option, tmp_path, monkeypatch
):
    monkeypatch.setattr(pytesseract.pytesseract, "tesseract_cmd", str(tmp_path / "missing"))
    photo_path = save_scene(render_enrollment_rows(CYRILLIC_LETTERS), tmp_path / "alphabet.jpg")
    options = "--name", "Ours", "--yes", cyrillic_edition_option
    result = run_command("calibrate", photo_path, *options)
    assert "Tesseract is not installed" in result.stderr
    assert "1=А?" in result.stdout.split()
    assert load_letters(tmp_path) == CYRILLIC_LETTERS
    assert check_grid("ДОБРОТА", "--reader", "Ours") == ("unsure", "ДОБРОТА")


@needs_tesseract
@pytest.mark.parametrize(("rows", "expected_verdict"), [("РАБОТА", "valid"), ("РАБОКА", "invalid")])
def test_tesseract_reader_checks_cyrillic_grid(
    check_grid, cyrillic_edition_option, cyrillic_dictionary_option, rows, expected_verdict
):
    options = "--reader", "tesseract:rus", cyrillic_edition_option, cyrillic_dictionary_option
    assert check_grid(rows, *options) == (expected_verdict, rows)


def test_built_in_reader_is_unsure_for_unsupported_letters(run_command, sample_directory, tmp_path):
    counts = " ".join(f"{letter}9" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZŚŁ")
    edition_path = tmp_path / "edition.txt"
    edition_path.write_text(f"language: english\n{counts}", "utf-8")
    result = run_command("check", sample_directory / "rotten-banana.jpg", "--edition", edition_path)
    assert result.exit_code == 3
    assert "UNSURE: The built-in reader does not know Ś and Ł" in result.stdout


def test_reader_is_taken_from_environment_variable(run_command, sample_directory, monkeypatch):
    monkeypatch.setenv("COMPANION_READER", "Ours")
    assert 'There is no reader "Ours"' in run_command("check", sample_directory / "win.jpg").stderr


def test_tile_set_reader_imports_neither_torch_nor_tesseract(run_command, alphabet_photo, tmp_path):
    run_command("calibrate", alphabet_photo, "--name", "Ours", "--yes")
    photo_path = save_scene(render_grids("CATS"), tmp_path / "hand.jpg")
    modules = list_imported_modules("check", photo_path, "--reader", "Ours", "--data", tmp_path)
    assert "companion.vision.custom.template" in modules
    assert not modules & {"torch", "pytesseract"}
