"""A sliding window over a seeded stream of shards, which worker processes render on demand."""

from concurrent.futures import Executor, Future

import torch
from torch import Tensor

from calibration.train.examples import Example, render_shard
from calibration.train.tasks import Task

_PREFETCH_COUNT = 8
_CAPACITY_SHARDS = 160


class ExampleBuffer:
    """Its content depends only on the last shard loaded, so a resumed run sees the same data."""

    def __init__(self, task: Task, executor: Executor, device: torch.device) -> None:
        self._task, self._executor, self._device = task, executor, device
        self._capacity = min(_CAPACITY_SHARDS, task.shard_count)
        self._arrays: list[Tensor] = []
        self._pending: dict[int, Future[Example]] = {}
        self._loaded_count = 0

    def advance_to(self, shard_count: int) -> None:
        """Load shards until the buffer ends with shard number `shard_count - 1`."""
        task = self._task
        for index in range(max(self._loaded_count, shard_count - self._capacity), shard_count):
            for ahead in range(index, min(index + _PREFETCH_COUNT, task.shard_count)):
                if ahead not in self._pending:
                    arguments = task.generate_examples, task.shard_size, ahead
                    self._pending[ahead] = self._executor.submit(render_shard, *arguments)
            shard = list(map(torch.from_numpy, self._pending.pop(index).result()))
            self._arrays = self._arrays or [
                array.new_empty(self._capacity, *array.shape, device=self._device)
                for array in shard
            ]
            for array, values in zip(self._arrays, shard, strict=True):
                array[index % self._capacity] = values
        self._loaded_count = shard_count

    def sample_batch(self) -> list[Tensor]:
        example_count = min(self._loaded_count, self._capacity) * self._task.shard_size
        indexes = torch.randint(example_count, (self._task.batch_size,), device=self._device)
        return [array.flatten(0, 1)[indexes] for array in self._arrays]
