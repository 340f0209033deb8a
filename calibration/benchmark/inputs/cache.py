"""Caches generated inputs under build/benchmark. Delete an entry to regenerate it."""

import shutil
from collections.abc import Callable
from pathlib import Path

import click

REPOSITORY_ROOT = Path(__file__).resolve().parents[3]
CACHE_DIRECTORY = REPOSITORY_ROOT / "build" / "benchmark"


def get_cached_directory(name: str, populate: Callable[[Path], object]) -> Path:
    """Return the cache entry `name`, first calling `populate(directory)` if it is incomplete."""
    directory = CACHE_DIRECTORY / name
    marker_path = directory / ".finished"
    if not marker_path.exists():
        click.echo(f"Generating {directory.relative_to(REPOSITORY_ROOT)}", err=True)
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        populate(directory)
        marker_path.touch()
    return directory
