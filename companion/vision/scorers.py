"""Small fitted models that turn named features into a calibrated logit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from companion.vision.arrays import FloatArray

type Features = Mapping[str, FloatArray | float]
"""One value for each item, or one for all of them."""
type Scorer = Callable[[Features], FloatArray]


@dataclass(frozen=True)
class Scorers:
    """Each gives the logit of the statement in its comment."""

    tile: Scorer
    """This box is the top of a tile."""
    side: Scorer
    """Of this pair of adjacent boxes, the second is the side of a cube."""
    cubes: Scorer
    """This photo shows the lettered sides of cubes."""
    letter_error: Scorer
    """This tile's letter was misread."""
    hidden_cell: Scorer
    """This vacant cell beside a word does not show the surface."""
    back: Scorer
    """This box is a face-down tile."""
    count_error: Scorer
    """This bunch has a different number of tiles than was counted, or more than one layer."""


class Perceptron(msgspec.Struct):
    """A logistic regression plus one hidden layer of ReLUs, which may be empty."""

    feature_names: list[str]
    input_weights: list[list[float]]
    """A row for each feature and one for the bias. Column 0 is linear, and the rest hidden."""
    output_weights: list[float]

    def __call__(self, features: Features) -> FloatArray:
        inputs = stack_features(features, self.feature_names)
        activations = inputs @ self.input_weights[:-1] + self.input_weights[-1]
        logits: FloatArray = activations[:, 0] + activations[:, 1:].clip(0) @ self.output_weights
        return logits


def stack_features(features: Features, names: list[str]) -> FloatArray:
    """Return (item count, len(names))."""
    return np.column_stack(np.broadcast_arrays(*(features[name] for name in names)))


def load_scorers(path: Path) -> Scorers:
    return Scorers(**msgspec.json.decode(path.read_bytes(), type=dict[str, Perceptron]))


def compute_logit(probability: FloatArray, epsilon: float = 1e-4) -> FloatArray:
    """Return the logit of `probability`, clipped to [epsilon, 1 - epsilon]."""
    probability = probability.clip(epsilon, 1 - epsilon)
    logit: FloatArray = np.log(probability / (1 - probability))
    return logit


def compute_sigmoid(logit: FloatArray) -> FloatArray:
    probability: FloatArray = 1 / (1 + np.exp(-logit.clip(-30, 30)))
    return probability
