"""Detects a mirror image, as a front camera or a flipped webcam produces."""

import numpy as np

from companion.vision.arrays import FloatArray
from companion.vision.classification import classify_tiles, compute_rotation_likelihoods
from companion.vision.linking import link_tiles
from companion.vision.models import Network
from companion.vision.orientation import compute_log_posterior
from companion.vision.rectification import RectifiedImage
from companion.vision.tile_scoring import Candidates
from companion.vision.tiles import TileBoxes

_PRIOR_LOGIT = -4
"""About one photo in fifty is a mirror image."""
_MAX_TILE_COUNT = 40
_MIN_UPRIGHT_LIKELIHOOD = 0.02
_LIKELIHOOD_FLOOR = 0.002
"""No single misread tile outweighs the others."""


def estimate_mirror_logit(
    image: RectifiedImage, candidates: Candidates, alphabet: str, classifier: Network
) -> float:
    """Return the logit that `image` is mirrored, from the tiles among `candidates`.

    In a mirror, an R is no letter, and an E lies upside down beside an upright A. If no tile is
    like that, the result is minus infinity and the classifier does not run.
    """
    is_tile = candidates.is_tile
    tiles, softmax = candidates.boxes[is_tile], candidates.softmax[is_tile]
    sample = np.argsort(np.linalg.norm(tiles.centers - tiles.centers[:1], axis=1))[:_MAX_TILE_COUNT]
    tiles = tiles[sample]
    as_seen, has_outlier = _compute_log_likelihood(tiles, softmax[sample], alphabet)
    if not has_outlier:
        return -np.inf
    mirrored = image.mirror()
    tiles = tiles.transform(image.get_homography_to(mirrored))
    tiles = TileBoxes(tiles.centers, tiles.axes * (-1, 1), tiles.scores)
    softmax = classify_tiles(mirrored.pixels, tiles, classifier)
    return _compute_log_likelihood(tiles, softmax, alphabet)[0] - as_seen + _PRIOR_LOGIT


def _compute_log_likelihood(
    tiles: TileBoxes, softmax: FloatArray, alphabet: str
) -> tuple[float, bool]:
    """Also return whether any tile is not a letter that is upright in its group."""
    likelihoods = compute_rotation_likelihoods(softmax, alphabet) + _LIKELIHOOD_FLOOR
    total, has_outlier = 0.0, False
    for group in link_tiles(tiles, np.full((len(tiles), 4), 0.25)):
        aligned = group.align_rotations(likelihoods[group.indexes])
        log_posterior = compute_log_posterior(aligned)
        total += np.logaddexp.reduce(log_posterior, axis=None)
        has_outlier |= aligned[:, log_posterior.max(0).argmax()].min() < _MIN_UPRIGHT_LIKELIHOOD
    return float(total), bool(has_outlier)
