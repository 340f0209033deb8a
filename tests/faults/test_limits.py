"""Input over each documented limit is rejected, in less memory than loading it would take.

The tests limit memory and CPU time instead of wall time, so machine load does not affect them.
"""

import os
import subprocess
from io import BytesIO
from itertools import islice, product, repeat
from string import ascii_lowercase

import pytest
from PIL import Image

from calibration.serving import COMPANION_COMMAND, TIMEOUT_SECONDS
from tests.faults.fault_injection import PartialUpload, limit_resources, requires_linux
from tests.photo_formats import encode_image, override_jpeg_size

pytestmark = requires_linux

MB = 10**6
MAX_CPU_SECONDS = 10


def make_jpeg_with_false_size(side_px, **options):
    """Return a 16 x 16 JPEG whose header declares a width and height of `side_px`."""
    data = encode_image(Image.new("RGB", (16, 16)), "JPEG", **options)
    return override_jpeg_size(data, side_px, side_px)


def make_blank_png(side_px):
    """Return a valid PNG of `side_px` x `side_px`, which compresses to a few kilobytes."""
    Image.new("1", (side_px, side_px)).save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


@pytest.fixture
def run_with_limits(tmp_path):
    def run_command(*arguments, stdin=None):
        wrapper_command = ["prlimit", f"--data={300 * MB}", f"--cpu={MAX_CPU_SECONDS}"]
        # OpenBLAS reserves memory for each thread, which counts toward the limit.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return subprocess.run(
            [*wrapper_command, *COMPANION_COMMAND, *arguments],
            cwd=tmp_path,
            env=environment,
            stdin=stdin,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )

    return run_command


def assert_rejected(result, expected_error):
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert expected_error in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        ("check huge.jpg", "100 MB"),
        ("check huge.txt", "100 kB"),
        ("check -", "100 kB"),
        ("word cat --dictionary huge.txt", "100 MB"),
        ("word cat --edition huge.txt", "10 kB"),
    ],
)
def test_4_gb_file_is_rejected(run_with_limits, tmp_path, arguments, expected_error):
    for file_name in ("huge.jpg", "huge.txt"):
        with (tmp_path / file_name).open("wb") as sparse_file:
            sparse_file.truncate(4000 * MB)

    with (tmp_path / "huge.txt").open("rb") as stdin:
        assert_rejected(run_with_limits(*arguments.split(), stdin=stdin), expected_error)


@pytest.mark.parametrize(
    ("file_name", "make_content", "expected_error"),
    [
        ("photo.jpg", lambda: make_jpeg_with_false_size(60_000), "210 for a JPEG"),
        ("photo.jpg", lambda: make_jpeg_with_false_size(14_000, progressive=True), "progressive"),
        ("photo.jpg", lambda: b"\xff\xd8" + b"\xff\xe5\0\2" * 5 * MB, "damaged"),
        ("photo.png", lambda: make_blank_png(9000), "65 megapixels"),
        ("grid.txt", lambda: b"A" * 99_000, "200 rows or columns"),
        ("grid.txt", lambda: b"A\n" * 49_000, "200 rows or columns"),
    ],
    ids=["jpeg", "progressive jpeg", "jpeg segments", "png", "long row", "long column"],
)
def test_small_file_with_excessive_dimensions_is_rejected(
    run_with_limits, tmp_path, file_name, make_content, expected_error
):
    (tmp_path / file_name).write_bytes(make_content())

    assert_rejected(run_with_limits("check", file_name), expected_error)


def test_largest_connected_typed_grid_is_invalid(run_with_limits, tmp_path):
    (tmp_path / "grid.txt").write_text(f"{'AB' * 100}\n{'BA' * 100}\n" * 100)

    result = run_with_limits("check", "grid.txt")

    assert (result.returncode, result.stderr) == (1, "")
    assert result.stdout.count("[A]") == result.stdout.count("[B]") == 20_000
    assert result.stdout.splitlines()[-1] == (
        f"INVALID: {'AB' * 100} and {'BA' * 100} are not in the dictionary."
    )


def test_largest_typed_input_of_loose_tiles_has_no_grid(run_with_limits, tmp_path):
    (tmp_path / "grid.txt").write_text(f"{'A.' * 100}\n{'.A' * 100}\n" * 100)

    result = run_with_limits("check", "grid.txt")

    assert (result.returncode, result.stderr) == (3, "")
    assert result.stdout.split().count("A") == 20_000
    assert result.stdout.splitlines()[-1] == "NO GRID: No grid of letter tiles is in view."


@pytest.mark.parametrize(
    ("prefix", "item", "expected_error"),
    [
        ("", "at\n", "6,000,000 lines"),
        ("", "at,", "5,000,000 characters"),
        ('["at",', "[],", "6,000,000 values"),
    ],
)
def test_word_list_over_a_limit_is_rejected(
    run_with_limits, tmp_path, prefix, item, expected_error
):
    (tmp_path / "words.txt").write_text(prefix + item * 6_000_001)

    assert_rejected(run_with_limits("word", "at", "--dictionary", "words.txt"), expected_error)


@pytest.mark.slow
def test_3_million_words_load_within_the_limits(run_with_limits, tmp_path):
    words = map("".join, islice(product(ascii_lowercase, repeat=5), 3_000_000))
    (tmp_path / "words.txt").write_text("suffix\n".join(words))

    result = run_with_limits("word", "abcdesuffix", "--dictionary", "words.txt")

    assert result.returncode == 0, result.stderr
    assert "Took 3,000,000 words" in result.stderr


def test_server_rejects_input_over_each_limit_and_keeps_running(server, table_path):
    server.post_event(table_path, "bananas", player="A")
    cases = [
        ("/api/check", repeat(bytes(MB), 101), 413, "100 MB"),
        (f"{table_path}/photo", bytes(100 * MB + 1), 413, "100 MB"),
        ("/api/word-lists", bytes(100 * MB + 1), 413, "100 MB"),
        ("/api/editions", {"tiles": "A1 " * 4000}, 413, "limit of 0.01 MB"),
        (f"{table_path}/events", bytes(90 * MB), 413, "limit of 0.2 MB"),
        ("/api/check", make_jpeg_with_false_size(60_000), 400, "210 for a JPEG"),
        (f"{table_path}/photo", make_blank_png(9000), 400, "65 megapixels"),
        (f"{table_path}/typed", {"grid": "A" * 150_000}, 400, "100,000 characters"),
        (f"{table_path}/typed", {"grid": "A" * 201}, 400, "200 rows or columns"),
        ("/api/editions", {"tiles": "A999 B2"}, 400, "1,000"),
        ("/api/games", {"players": ["A", "B" * 41]}, 400, "40 characters"),
        ("/api/games", {"players": list(map(str, range(20_000)))}, 400, "players"),
        ("/api/games", {"players": ["A", "B"], "wins_needed": 1000}, 400, "999"),
    ]
    limit_resources(server, extra_bytes=80 * MB, cpu_seconds=3 * MAX_CPU_SECONDS)

    for path, body, expected_status, expected_error in cases:
        response = server.send_request("POST", path, body)
        assert response.status == expected_status, response
        assert expected_error in response.json["error"]
    assert PartialUpload(server, "/api/check", 10**12).read_response().status == 413
    assert server.post_event(table_path, "win")["wins"]["A"] == 1
