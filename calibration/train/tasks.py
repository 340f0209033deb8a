"""The data, loss and schedule of each network."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor, nn

from calibration.train import examples, losses, networks
from companion.vision.models import CROP_PX


@dataclass(frozen=True)
class Task:
    build_network: Callable[[], nn.Module]
    generate_examples: examples.ExampleGenerator
    compute_loss: Callable[..., Tensor]
    """Takes the network, and one batch of each array of an example."""
    input_shape: tuple[int, int, int]
    batch_size: int
    step_count: int
    shard_size: int
    shard_count: int
    """The number of shards that are rendered over the whole run."""


TASKS = {
    "detector": Task(
        networks.Detector,
        examples.generate_detector_examples,
        losses.compute_detector_loss,
        input_shape=(3, 64, 64),
        batch_size=192,
        step_count=24_000,
        shard_size=250,
        shard_count=220,
    ),
    "classifier": Task(
        networks.Classifier,
        examples.generate_classifier_examples,
        losses.compute_classifier_loss,
        input_shape=(3, CROP_PX, CROP_PX),
        batch_size=2560,
        step_count=24_000,
        shard_size=6000,
        shard_count=170,
    ),
    "occlusion": Task(
        networks.OcclusionNetwork,
        examples.generate_occlusion_examples,
        losses.compute_occlusion_loss,
        input_shape=(5, 64, 64),
        batch_size=128,
        step_count=24_000,
        shard_size=250,
        shard_count=360,
    ),
    "back_detector": Task(
        networks.BackDetector,
        examples.generate_back_examples,
        losses.compute_back_loss,
        input_shape=(3, 64, 64),
        batch_size=64,
        step_count=24_000,
        shard_size=250,
        shard_count=130,
    ),
}
"""The keys are the names of the ONNX files."""
