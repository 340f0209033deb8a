"""Rebuilds every shipped model from seeds: `python -m calibration.train`."""

import math
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import click
import torch

from calibration.train.loop import train_network
from calibration.train.scorer_fitting import fit_scorers
from calibration.train.tasks import TASKS


@click.command(context_settings={"show_default": True})
@click.option("--work", "directory", type=click.Path(path_type=Path), default="build/nets")
@click.option("--scale", default=1.0, help="Multiplies the numbers of steps and examples.")
def main(directory: Path, scale: float) -> None:
    """Train the networks, on a GPU if there is one, and fit the scorers. Run it again to resume."""
    directory.mkdir(parents=True, exist_ok=True)
    core_count = os.cpu_count() or 1
    process_count = len(TASKS) if torch.cuda.is_available() else min(core_count, len(TASKS))
    with ProcessPoolExecutor(process_count, multiprocessing.get_context("spawn")) as executor:
        runs = []
        for name, task in TASKS.items():
            task = replace(
                task,
                step_count=math.ceil(task.step_count * scale),
                shard_count=math.ceil(task.shard_count * scale),
            )
            worker_count = 2 * core_count // process_count
            runs.append(executor.submit(train_network, name, task, directory, worker_count))
        for run in runs:
            run.result()
    fit_scorers(directory, scale)
    click.echo(f"The models are in {directory}.")
