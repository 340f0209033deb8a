"""Estimates which way up a group of tiles is, and each tile's letter given that orientation."""

from dataclasses import dataclass

import numpy as np

from companion.vision.arrays import FloatArray
from companion.vision.classification import ClassProbabilities
from companion.vision.linking import TileGroup

# A mixture over players: the fraction of tiles that one leaves rotated, and its prior.
_ROTATED_FRACTIONS = np.array([0.02, 0.15, 0.4, 0.75])[:, None, None]
_MIXTURE_WEIGHTS = np.array([0.85, 0.09, 0.03, 0.03])
_ROTATION_PRIORS = np.where(np.eye(4, dtype=bool), 1 - _ROTATED_FRACTIONS, _ROTATED_FRACTIONS / 3)
"""Indexed by mixture component, the group's orientation, and a tile's rotation."""


@dataclass(frozen=True)
class Orientation:
    turns: int
    """Quarter turns clockwise that make the group upright."""
    confidence: float
    letters: FloatArray
    """(group size, alphabet length): probabilities, given `turns` and that each box is a tile."""


def compute_log_posterior(likelihoods: FloatArray) -> FloatArray:
    """Return (mixture component, orientation) from each tile's (N, 4) rotation `likelihoods`."""
    log_likelihood: FloatArray = np.log(_ROTATION_PRIORS @ likelihoods.T).sum(2)
    return np.asarray(log_likelihood + np.log(_MIXTURE_WEIGHTS)[:, None])


def estimate_orientation(group: TileGroup, probabilities: ClassProbabilities) -> Orientation:
    members = probabilities[group.indexes]
    log_posterior = compute_log_posterior(group.align_rotations(members.rotations) + 1e-4)
    posterior = np.exp(log_posterior - log_posterior.max())
    posterior /= posterior.sum()
    best = int(posterior.sum(0).argmax())

    prior = posterior[:, best] @ _ROTATION_PRIORS[:, best]
    letters = group.align_rotations(members.letters) @ prior + 1e-30
    totals = members.any_letter / (1 + 1e-9 - members.background)
    letters *= totals[:, None] / letters.sum(1, keepdims=True)
    return Orientation(-best % 4, float(posterior[:, best].sum()), letters)
