"""Trains one network, with checkpoints, and exports it."""

import math
import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
import torch

from calibration.train.buffer import ExampleBuffer
from calibration.train.export import export_onnx
from calibration.train.optimizer import HybridOptimizer
from calibration.train.tasks import Task

_CHECKPOINT_INTERVAL = 500
_PEAK_LEARNING_RATE, _WARMUP_STEP_COUNT = 5e-3, 200
_LAST_SHARD_PROGRESS = 0.95
"""The fraction of the run over which new shards arrive."""


def train_network(name: str, task: Task, directory: Path, worker_count: int) -> None:
    """Write `name`.onnx to `directory`, resuming from `name`.pt if it is there.

    Each step has its own seed, so a resumed run continues exactly as an unbroken one would.
    """
    torch.set_num_threads(1)
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = task.build_network()
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer, checkpoint, last_step = HybridOptimizer(network), directory / f"{name}.pt", 0
    if checkpoint.exists():
        last_step, weights, *states = torch.load(checkpoint, device)
        network.load_state_dict(weights)
        for part, state in zip(optimizer.optimizers, states, strict=True):
            part.load_state_dict(state)

    with ProcessPoolExecutor(worker_count, multiprocessing.get_context("spawn")) as executor:
        buffer, losses, start_time = ExampleBuffer(task, executor, device), [], time.monotonic()
        for step in range(last_step + 1, task.step_count + 1):
            progress = step / task.step_count
            buffer.advance_to(math.ceil(task.shard_count * min(progress / _LAST_SHARD_PROGRESS, 1)))
            torch.manual_seed(step)
            random.seed(step)
            loss = task.compute_loss(network, *buffer.sample_batch())
            factor = min(step / _WARMUP_STEP_COUNT, 1, 1.4 * (1 - progress))
            optimizer.update_weights(loss, _PEAK_LEARNING_RATE * factor)
            losses.append(loss.detach())
            if step % _CHECKPOINT_INTERVAL == 0 or step == task.step_count:
                click.echo(
                    f"{name}: step {step} of {task.step_count}, "
                    f"loss {torch.stack(losses).mean():.4f}, {time.monotonic() - start_time:.0f} s"
                )
                losses.clear()
                states = [part.state_dict() for part in optimizer.optimizers]
                torch.save((step, network.state_dict(), *states), checkpoint.with_suffix(".part"))
                checkpoint.with_suffix(".part").replace(checkpoint)
    export_onnx(network.cpu(), task.input_shape, directory / f"{name}.onnx")
