"""Install the project in `.venv` and run the tests: `python3 tests/run.py [PYTEST ARGUMENTS]`.

The tests run on all available cores; pass `-n 0` to run them in one process. Tests marked `slow`
are deselected; pass `-m slow` to run them.

This script avoids recent syntax, so that an older Python can report the required version.
"""

import platform
import subprocess
import sys
import venv
from pathlib import Path

REPOSITORY_ROOT = Path(__file__).resolve().parents[1]
VENV_DIRECTORY = REPOSITORY_ROOT / ".venv"
VENV_PYTHON = VENV_DIRECTORY / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def check_python_version():
    """Exit if the running interpreter is older than the version in `.python-version`."""
    required_version = (REPOSITORY_ROOT / ".python-version").read_text("utf-8").strip()
    if sys.version_info[:2] < tuple(map(int, required_version.split("."))):
        sys.exit(
            f"Python {required_version} is required; {sys.executable} is "
            f"{platform.python_version()}. Run: python{required_version} tests/run.py"
        )


def is_venv_usable():
    """Return whether `.venv` has pip and the same minor version as the running interpreter."""
    script = f"import pip, sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    try:
        return subprocess.run([VENV_PYTHON, "-c", script], capture_output=True).returncode == 0
    except OSError:
        return False


def create_venv():
    if VENV_DIRECTORY.exists():
        print(
            f"Rebuilding .venv with Python {platform.python_version()}: "
            "it has another Python version, or no pip",
            flush=True,
        )
    venv.create(VENV_DIRECTORY, clear=True, with_pip=True, symlinks=sys.platform != "win32")


def run_module(*arguments):
    """Run `python -m ARGUMENTS` in `.venv`, and exit with its status if it fails."""
    exit_status = subprocess.run([VENV_PYTHON, "-m", *arguments], cwd=REPOSITORY_ROOT).returncode
    if exit_status:
        sys.exit(exit_status)


if __name__ == "__main__":
    check_python_version()
    if not is_venv_usable():
        create_venv()
    print("Installing the package and its test tools in .venv", flush=True)
    run_module("pip", "install", "--quiet", "--editable", ".[test]")
    run_module("pytest", "--numprocesses=auto", "--dist=worksteal", *sys.argv[1:])
