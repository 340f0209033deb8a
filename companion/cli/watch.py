"""`companion watch`: prints a verdict for each new stable grid in a video or camera stream."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import click

from companion.cli import ERROR_EXIT_STATUS
from companion.cli.inputs import describe_missing_dictionary, load_dictionary, load_reader
from companion.cli.options import data_option, dictionary_option, edition_option, reader_option
from companion.cli.report import format_report
from companion.errors import InvalidInputError
from companion.live import MAX_CAMERA_INDEX
from companion.live.sources import (
    CameraFault,
    Frame,
    FrameIntervalCallback,
    WebcamSource,
    read_video_frames,
)
from companion.live.watcher import GridWatcher
from companion.rules.edition import Edition
from companion.rules.reading import Reading
from companion.rules.text import sanitize_text
from companion.rules.verdict import compute_verdict


@click.command("watch")
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each grid.")
@dictionary_option
@edition_option
@reader_option
@data_option
def watch_source(
    source: str,
    as_json: bool,
    dictionary_source: str | None,
    edition: Edition,
    reader_name: str | None,
    data_directory: Path,
) -> None:
    """Check each grid that a camera or a video shows.

    SOURCE is a camera's number, from 0, or a video file. A grid is checked once it has lain
    still and uncovered for 300 ms, if it differs from the last one. The camera may be fixed or
    hand-held.

    A file is read to its end, and a camera until Ctrl-C. The exit status is then 0, whatever
    the verdicts were. It is 2 if the file cannot be read.
    """
    edition, letter_classifier = load_reader(reader_name, data_directory, edition)
    dictionary = load_dictionary(dictionary_source, edition)
    if dictionary is None:
        click.echo(describe_missing_dictionary(edition), err=True)
    watcher = GridWatcher(edition, letter_classifier)
    frames = _read_frames(source, watcher.get_frame_interval)
    try:
        with suppress(KeyboardInterrupt):
            for elapsed_seconds, reading in _read_new_grids(frames, watcher):
                verdict = compute_verdict(reading, dictionary)
                if as_json:
                    metadata = {"source": source, "seconds": round(elapsed_seconds, 2)}
                    click.echo(json.dumps(metadata | verdict.to_json()))
                else:
                    heading = click.style(f"At {elapsed_seconds:.1f} s", bold=True)
                    click.echo(f"{heading}\n\n{format_report(verdict, dictionary)}\n")
    except InvalidInputError as error:
        if not as_json:
            raise InvalidInputError(f"{source}: {error}") from error
        click.echo(json.dumps({"source": source, "error": str(error)}))
        sys.exit(ERROR_EXIT_STATUS)


def _read_frames(source: str, get_interval: FrameIntervalCallback) -> Iterator[Frame | CameraFault]:
    """Yield the frames of `source`, which is a camera index or a video file's path."""
    if not (source.isascii() and source.isdigit()):
        yield from read_video_frames(Path(source), get_interval)
        return
    # Unlike int(), float() accepts any number of digits.
    if float(source) > MAX_CAMERA_INDEX:
        raise InvalidInputError(f"Cameras are numbered from 0 to {MAX_CAMERA_INDEX}.")
    with closing(WebcamSource(int(source))) as webcam:
        yield from webcam.read_frames(get_interval)


def _read_new_grids(
    frames: Iterator[Frame | CameraFault], watcher: GridWatcher
) -> Iterator[tuple[float, Reading]]:
    """Yield the seconds since the first of `frames`, and the reading, for each new stable grid.

    Camera faults and advice are printed to stderr.
    """
    status, start_timestamp = "", None
    for frame in frames:
        if isinstance(frame, CameraFault):
            watcher.discard_frames()
            status = _print_changed_status(f"{frame.message} Still trying.", status)
            continue
        if start_timestamp is None:
            start_timestamp = frame.timestamp
        reading = watcher.process_frame(frame)
        if watcher.advice is not None:
            status = _print_changed_status(watcher.advice or "Watching.", status)
        if reading:
            yield frame.timestamp - start_timestamp, reading


def _print_changed_status(status: str, previous_status: str) -> str:
    """Print `status` to stderr unless it equals `previous_status`, and return it."""
    if status != previous_status:
        click.echo(sanitize_text(status), err=True)
    return status
