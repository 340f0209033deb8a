"""Installs the committed package in a new environment and runs it: `pytest tests/install.py`.

It downloads every dependency, so it is named to be left out of pytest's default collection.
"""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from PIL import Image

from calibration.serving import ServerProcess, read_states
from tests.photo_formats import FORMATS

REPOSITORY_ROOT = Path(__file__).resolve().parents[1]
SCRIPT_DIRECTORY_NAME = "Scripts" if sys.platform == "win32" else "bin"
PHOTO_PATH = REPOSITORY_ROOT / "sample_images" / "win.jpg"
EXPECTED_ROWS = PHOTO_PATH.with_suffix(".txt").read_text("utf-8").split()
COMMAND_TIMEOUT_SECONDS = 600


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    # A user's home directory may contain spaces and non-ASCII characters.
    venv_directory = tmp_path_factory.mktemp("installed") / "Zoë's laptop"
    venv.create(venv_directory, symlinks=sys.platform != "win32")
    pip_command = [sys.executable, "-m", "pip", "--quiet", "--python", venv_directory]
    requirement = f"git+{REPOSITORY_ROOT.as_uri()}"
    subprocess.run([*pip_command, "install", "--no-compile", requirement], check=True)
    return str(venv_directory / SCRIPT_DIRECTORY_NAME / "companion")


@pytest.fixture(autouse=True)
def _isolate_from_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run_command(*command, expected_stderr=b"", **environment):
    """Return the stdout of `command`, asserting exit status 0 and `expected_stderr`."""
    result = subprocess.run(
        command, capture_output=True, env=os.environ | environment, timeout=COMMAND_TIMEOUT_SECONDS
    )
    assert (result.returncode, result.stderr.strip()) == (0, expected_stderr)
    return result.stdout


def test_check_reads_every_format_and_writes_annotation(executable):
    file_names = {name: f"pöytä {name}" for name in FORMATS}
    with Image.open(PHOTO_PATH) as image:
        for name, encode_image in FORMATS.items():
            Path(file_names[name]).write_bytes(encode_image(image))

    lines = run_command(executable, "check", "--json", *file_names.values()).splitlines()
    run_command(executable, "check", PHOTO_PATH, "--annotate", "annotated.jpg")

    results = {
        name: (check["grid"], check["verdict"])
        for name, check in zip(FORMATS, map(json.loads, lines), strict=True)
    }
    assert results == dict.fromkeys(FORMATS, (EXPECTED_ROWS, "valid"))
    with Image.open("annotated.jpg") as annotated_image:
        assert annotated_image.format == "JPEG"


@pytest.mark.parametrize(
    ("encoding", "expected_word"),
    [
        ("ascii", "PÖYTÄ".encode()),
        *((name, "PÖYTÄ".encode(name)) for name in ("cp437", "cp1252", "utf-8")),
    ],
)
def test_text_commands_support_console_encoding(executable, encoding, expected_word):
    Path("sanat.txt").write_text("pöytä\nkissa\n", "utf-16")
    Path("grid.txt").write_text("PÖYTÄ\r\n", "cp1252")
    finnish_options = ["--edition", "finnish", "--dictionary", "sanat.txt"]
    import_summary = b"sanat.txt: Took 2 words and skipped 0 lines."

    def get_last_line(*arguments):
        output = run_command(
            executable,
            *arguments,
            expected_stderr=import_summary if "--dictionary" in arguments else b"",
            PYTHONIOENCODING=encoding,
        )
        return output.splitlines()[-1]

    assert get_last_line("check", "grid.txt", *finnish_options).startswith(b"VALID: ")
    assert (
        get_last_line("word", "pöytä", *finnish_options)
        == expected_word + b" is valid. There is no definition for it."
    )
    assert get_last_line("word", "qi") == b"QI is valid: the life force, in Chinese thought"
    assert get_last_line("word", "--edition", "spanish", "gatos").startswith(b"GATOS is valid")


def test_every_command_prints_help(executable):
    command_section = run_command(executable, "--help").decode().partition("Commands:")[2]
    commands = [line.split()[0] for line in command_section.splitlines() if line[2:3].isalpha()]

    assert sorted(commands) == ["calibrate", "check", "serve", "watch", "word"]
    for command in commands:
        help_text = run_command(executable, command, "--help").decode()
        assert help_text.startswith(f"Usage: companion {command} ")


def test_server_serves_static_files_and_completes_a_hand(executable):
    static_directory = REPOSITORY_ROOT / "companion" / "web" / "static"
    git_output = run_command("git", "-C", static_directory, "ls-tree", "-r", "--name-only", "HEAD")
    static_paths = [f"/static/{name}" for name in git_output.decode().split()]
    assert "/static/js/main.js" in static_paths

    with ServerProcess(Path("pelit ja pöydät"), command=[executable]) as server:
        for path in ["/", "/api/invitation.svg", *static_paths]:
            assert server.send_request("GET", path).status == 200, path
        assert server.post_json("/api/check", PHOTO_PATH.read_bytes())["grid"] == EXPECTED_ROWS
        table_path = server.create_table("AB", wins_needed=1)
        server.post_event(table_path, "split")
        server.post_event(table_path, "bananas", player="A")
        state = server.post_json(f"{table_path}/photo", PHOTO_PATH.read_bytes())
        photo_url = state["calls"][0]["inspection"]["photo"]["url"]
        assert server.send_request("GET", photo_url).body.startswith(b"\xff\xd8")
        server.post_event(table_path, "win")
        with server.open_response("GET", f"{table_path}/stream") as stream:
            assert next(read_states(stream))["champion"] == "A"
    assert "Traceback" not in "".join(server.output_lines)
