"""Command-line options that the evaluation commands share."""

from pathlib import Path

import click

from companion.vision.models import MODEL_DIRECTORY

model_directory_option = click.option(
    "--nets",
    "model_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=MODEL_DIRECTORY,
    help="The directory that contains the ONNX models to evaluate.",
)
