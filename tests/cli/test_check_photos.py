import json

import pytest
from PIL import Image

from tests.cli.imports import list_imported_modules
from tests.photo_formats import FORMATS


@pytest.mark.parametrize("format_name", FORMATS)
def test_sample_is_read_exactly_in_each_format(
    run_companion, sample_directory, tmp_path, format_name
):
    # The suffix is .jpg whatever the content, as it can be after AirDrop.
    photo_path = tmp_path / "photo.jpg"
    with Image.open(sample_directory / "win.jpg") as sample:
        photo_path.write_bytes(FORMATS[format_name](sample.convert("RGB")))
    result = run_companion("check", "--json", photo_path, sample_directory / "win.txt")
    actual, expected = map(json.loads, result.stdout.splitlines())
    assert (actual["verdict"], actual["grid"]) == ("valid", expected["grid"])


def test_public_format_samples_have_no_grid(run_companion, shared_directory):
    paths = [path for path in (shared_directory / "formats").iterdir() if path.suffix != ".tsv"]
    result = run_companion("check", "--json", *paths)
    verdicts = [json.loads(line).get("verdict") for line in result.stdout.splitlines()]
    assert verdicts == ["no_grid"] * len(paths)
    assert result.exit_code == 3


def test_one_photo_is_annotated_to_a_file(run_companion, sample_directory, tmp_path):
    photo_path, output_path = sample_directory / "rotten-banana.jpg", tmp_path / "output.png"
    assert run_companion("check", photo_path, "--annotate", output_path).exit_code == 1
    with Image.open(output_path) as image:
        assert image.format == "PNG"


def test_several_photos_are_annotated_into_a_directory(run_companion, sample_directory, tmp_path):
    sources = [sample_directory / name for name in ("win.jpg", "win.txt", "steep-view.jpg")]
    output_directory = tmp_path / "output"
    run_companion("check", *sources, "--annotate", output_directory)
    names = sorted(path.name for path in output_directory.iterdir())
    assert names == ["steep-view.annotated.jpg", "win.annotated.jpg"]


def test_verdict_is_printed_when_annotation_fails(run_companion, sample_directory, tmp_path):
    photo_path, output_path = sample_directory / "win.jpg", tmp_path / "output.doc"
    result = run_companion("check", photo_path, "--json", "--annotate", output_path)
    assert json.loads(result.stdout)["verdict"] == "valid"
    assert result.exit_code == 2
    assert "end its name in .jpg or .png" in result.stderr


def test_jpeg_check_imports_no_unneeded_library(sample_directory):
    modules = list_imported_modules("check", sample_directory / "win.jpg")
    assert "cv2" in modules
    assert not modules & {"flask", "pillow_heif", "pytesseract", "torch", "charset_normalizer"}
