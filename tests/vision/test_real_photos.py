"""Holds the reader to the figures that docs/figures.md gives for real photos."""

import shlex
import subprocess
import sys

import pytest

COMMAND = shlex.join([sys.executable, "-m", "companion"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        "grids misspelt loose no-tiles --max-doubted 0",
        "grids misspelt --variations --max-doubted 0.05",
        "real-hands other-tiles --min-exact 0.83 --max-doubted 0.06",
        "finnish --min-exact 0.97 --min-letters 0.998",
    ],
)
def test_real_photos_are_read_with_no_wrong_ruling(shared_directory, arguments):
    scorer = [sys.executable, shared_directory / "score_photos.py", "--command", COMMAND]

    result = subprocess.run([*scorer, *arguments.split()], capture_output=True, text=True)

    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
def test_perturbed_real_photos_get_no_wrong_ruling(shared_directory, tmp_path):
    generator = [sys.executable, shared_directory / "perturb_photos.py", tmp_path, "--count", "2"]
    subprocess.run(generator, check=True)
    scorer = [sys.executable, shared_directory / "score_photos.py", "--command", COMMAND]
    arguments = ["--photos", tmp_path, "hand", "object", "glare", "speck", "mirror"]

    result = subprocess.run([*scorer, *arguments, "--min-exact", "0.4"], capture_output=True)

    assert result.returncode == 0, result.stdout + result.stderr
