import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from companion.cli import main

pytest.register_assert_rewrite("tests.vision.rendered_grids")

REPOSITORY_ROOT = Path(__file__).parents[1]

# Generate the same examples on every run, with no deadline that depends on the CPU's speed.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_directory():
    """Return `../shared`, which holds third-party photos that the repository may not contain."""
    directory = REPOSITORY_ROOT.parent / "shared"
    if not directory.is_dir():
        reason = f"the directory of real photos does not exist: {directory}"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return directory


@pytest.fixture(scope="session")
def sample_directory():
    return REPOSITORY_ROOT / "sample_images"


@pytest.fixture
def run_companion():
    """Return a function that runs the CLI in process. An uncaught exception fails the test."""

    def run_command(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run_command
