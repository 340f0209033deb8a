"""Exports a trained network in a form that OpenCV can load."""

import warnings
from pathlib import Path

import torch
from torch import nn

from calibration.train.networks import Classifier


def export_onnx(network: nn.Module, input_shape: tuple[int, int, int], output_path: Path) -> None:
    """Write `network`, with a variable batch size for a classifier and image size otherwise."""
    dynamic_axes = {0: "crops"} if isinstance(network, Classifier) else {2: "height", 3: "width"}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, *input_shape),),
            output_path,
            input_names=["input"],
            dynamic_axes={"input": dynamic_axes},
            opset_version=13,
            dynamo=False,
        )
