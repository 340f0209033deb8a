"""Fits the scorers to the features that the trained networks give on rendered photos."""

import math
import multiprocessing
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click
import msgspec
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from calibration.train.scorer_data import Table, collect_chunk, label_bunch_scene, label_grid_scene
from companion.vision.arrays import FloatArray
from companion.vision.models import SCORERS_FILE_NAME
from companion.vision.scorers import Perceptron, stack_features

_HIDDEN_UNIT_COUNTS = {
    "tile": 16,
    "letter_error": 4,
    "hidden_cell": 12,
    "count_error": 16,
}
_ENSEMBLE_SIZE = 4
_MAX_PHOTO_WEIGHTS = {"back": 10}
"""One photo of a paved surface has hundreds of similar false boxes, which would dominate a fit."""
_PASSES = (
    (label_grid_scene, 16, ("side", "tile")),
    (label_bunch_scene, 24, ("back",)),
    (label_grid_scene, 192, ("tile", "cubes", "letter_error", "hidden_cell")),
    (label_bunch_scene, 64, ("back", "count_error")),
)
"""The scenes, a number of chunks, and the scorers to fit. Each runs with the last one's scorers."""
_PRIOR_PRECISION = 5.0
"""Of the Gaussian prior on each weight of a standardized feature."""
_INITIAL_SCORERS = {
    "tile": Perceptron(["detector_logit", "background_logit"], [[1], [-1], [-4]], []),
    "side": Perceptron(["darkening"], [[0], [-8]], []),
    "cubes": Perceptron(["log_side_fraction"], [[0], [-8]], []),
    "letter_error": Perceptron(["best_letter_logit"], [[-1], [0]], []),
    "hidden_cell": Perceptron(["min_non_surface_logit"], [[1], [0]], []),
    "back": Perceptron(["detector_logit", "face_down_logit"], [[1], [0.7], [-1.6]], []),
    "count_error": Perceptron(["heap_logit"], [[1], [0]], []),
}


def fit_scorers(directory: Path, scale: float) -> None:
    """Write the scorers to `directory`, which holds the networks and caches the features."""
    scorers = dict(_INITIAL_SCORERS)
    _write_scorers(scorers, directory)
    for pass_index, (label_scene, chunk_count, names) in enumerate(_PASSES):
        indexes = range(math.ceil(chunk_count * scale))
        paths = [directory / f"features-{pass_index}-{index}.pickle" for index in indexes]
        tables = defaultdict(list)
        with ProcessPoolExecutor(None, multiprocessing.get_context("spawn")) as executor:
            for chunk in executor.map(partial(collect_chunk, label_scene, directory), paths):
                for name, table in chunk:
                    tables[name].append(table)
        for name in names:
            table = merge_tables(tables[name], _MAX_PHOTO_WEIGHTS.get(name, math.inf))
            scorers[name] = fit_perceptron(table, _HIDDEN_UNIT_COUNTS.get(name, 0))
            loss = np.logaddexp(0, scorers[name](table) * (1 - 2 * table["label"])).mean()
            click.echo(
                f"{name}: {table['label'].sum():.0f} positives in {len(table['label'])}, "
                f"loss {loss:.5f}"
            )
        _write_scorers(scorers, directory)


def merge_tables(tables: list[Table], max_weight: float) -> Table:
    """Concatenate `tables`, with the total weight of each scaled down to at most `max_weight`."""
    scaled = [
        table | {"weight": table["weight"] / max(float(table["weight"].sum()) / max_weight, 1)}
        for table in tables
    ]
    return {key: np.concatenate([table[key] for table in scaled]) for key in scaled[0]}


def fit_perceptron(table: Table, hidden_count: int) -> Perceptron:
    """Return the mean of several fits, since one fit's hidden units depend on its seed."""
    names = [name for name in table if name not in {"label", "weight"}]
    values = stack_features(table, names).astype(np.float64)
    seeds = range(_ENSEMBLE_SIZE if hidden_count else 1)
    rows, outputs = zip(
        *(_fit_weights(values, table, hidden_count, seed) for seed in seeds), strict=True
    )
    linear = np.mean([member[:, 0] for member in rows], 0)
    input_weights = np.column_stack([linear, *(member[:, 1:] for member in rows)])
    output_weights = np.concatenate(outputs) / len(seeds)
    return Perceptron(names, input_weights.round(4).tolist(), output_weights.round(4).tolist())


def _fit_weights(
    values: FloatArray, table: Table, hidden_count: int, seed: int
) -> tuple[FloatArray, FloatArray]:
    """Maximize the posterior of the weights, which calibrates the probabilities on `table`."""
    mean, spread = values.mean(0), values.std(0) + 0.01
    inputs = torch.from_numpy((values - mean) / spread).float()
    labels, row_weights = torch.from_numpy(table["label"]), torch.from_numpy(table["weight"])
    torch.manual_seed(seed)
    weights, biases, output_weights = (
        (0.1 * torch.randn(shape)).requires_grad_()
        for shape in ((len(mean), 1 + hidden_count), (1 + hidden_count,), (hidden_count,))
    )
    optimizer = torch.optim.LBFGS(
        [weights, biases, output_weights], max_iter=400, line_search_fn="strong_wolfe"
    )

    def compute_loss() -> Tensor:
        optimizer.zero_grad()
        activations = inputs @ weights + biases
        logits = activations[:, 0] + activations[:, 1:].relu() @ output_weights
        loss = binary_cross_entropy_with_logits(logits, labels, row_weights, reduction="sum")
        loss = loss + _PRIOR_PRECISION / 2 * (
            weights.square().sum() + output_weights.square().sum()
        )
        loss.backward()  # type: ignore[no-untyped-call]
        return loss

    optimizer.step(compute_loss)  # type: ignore[no-untyped-call]
    # Fold the standardization into the weights.
    folded = weights.detach().numpy() / spread[:, None]
    rows = np.vstack([folded, biases.detach().numpy() - mean @ folded])
    return rows, output_weights.detach().numpy().astype(np.float64)


def _write_scorers(scorers: dict[str, Perceptron], directory: Path) -> None:
    (directory / SCORERS_FILE_NAME).write_bytes(msgspec.json.encode(scorers) + b"\n")
