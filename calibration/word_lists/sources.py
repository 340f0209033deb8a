"""Downloads and unpacks the packages that the word data is built from."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

_PROJECT_DIRECTORY = Path(__file__).parent
NPM_VERSIONS = frozendict(
    {
        "word-list": "4.1.0",
        "an-array-of-spanish-words": "2.0.0",
        "an-array-of-french-words": "2.0.0",
        "naughty-words": "1.2.0",
        "cuss": "2.2.0",
    }
)
PYPI_VERSIONS = frozendict(pyspellchecker="0.9.1", wordfreq="3.1.1")


@dataclass(frozen=True)
class PackageCache:
    """Each `fetch_` method returns the root of an unpacked package, downloading it only once."""

    directory: Path

    def fetch_npm(self, name: str) -> Path:
        command = ["npm", "pack", "--silent", f"{name}@{NPM_VERSIONS[name]}"]
        if not (target := self.directory / name).exists():
            with _download_archive(command) as archive:
                shutil.unpack_archive(archive, target, "gztar", filter="data")
        return target / "package"

    def fetch_pypi(self, name: str) -> Path:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        if not (target := self.directory / name).exists():
            with _download_archive([*command, f"{name}=={PYPI_VERSIONS[name]}"]) as archive:
                shutil.unpack_archive(archive, target, "zip")
        return target

    def fetch_debian(self, name: str) -> Path:
        if not (target := self.directory / name).exists():
            with _download_archive(["apt-get", "download", "--quiet", name]) as archive:
                subprocess.run(["dpkg-deb", "--extract", archive, target], check=True)
        return target / "usr" / "share"


@contextmanager
def _download_archive(command: list[str]) -> Iterator[Path]:
    """Run `command`, which must write one file to its working directory, and yield that file."""
    with TemporaryDirectory() as directory:
        subprocess.run(command, cwd=directory, check=True)
        [archive] = Path(directory).iterdir()
        yield archive


def read_json_words(path: Path) -> list[str]:
    words: list[str] = json.loads(path.read_bytes())
    return words


def read_project_lines(file_name: str) -> list[str]:
    """Return the lines of this package's file `file_name`, except comments and blank lines."""
    lines = (_PROJECT_DIRECTORY / file_name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def read_project_words(file_name: str) -> set[str]:
    return {word for line in read_project_lines(file_name) for word in line.split()}
