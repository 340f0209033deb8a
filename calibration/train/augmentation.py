"""Random crops, flips and lighting for batches of tensors, on any device."""

import math
import random

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from companion.vision.color import LOG_COLOR_OFFSET, LOG_COLOR_UNIT
from companion.vision.models import DETECTOR_STRIDE

_MIRROR_PROBABILITY = 0.3


def sample_uniform(like: Tensor, low: float, high: float) -> Tensor:
    """Return one value for each item of the batch `like`, with shape (N, 1, 1, 1)."""
    return torch.empty(len(like), 1, 1, 1, device=like.device).uniform_(low, high)


def sample_flags(like: Tensor, probability: float) -> Tensor:
    return sample_uniform(like, 0, 1) < probability


def to_log_color(levels: Tensor, offset: int = LOG_COLOR_OFFSET) -> Tensor:
    return (levels + offset).div_(LOG_COLOR_UNIT).log_()


def sample_window(
    images: Tensor, maps: Tensor, size_px: int
) -> tuple[Tensor, Tensor, tuple[bool, bool, bool]]:
    """Crop and flip (N, height, width, channels) `images` and their `maps` alike.

    Return channel-first floats, and whether x and y were flipped and then transposed.
    """
    flip_x, transpose = random.random() < 0.5, random.random() < 0.5
    flip_y = flip_x ^ transpose ^ (random.random() < _MIRROR_PROBABILITY)
    images, map_size = images.movedim(3, 1), size_px // DETECTOR_STRIDE
    for axis, flip in ((3, flip_x), (2, flip_y)):
        start = random.randrange(maps.shape[axis] - map_size)
        # A flipped window starts one pixel later, so that its first pixel is still an anchor.
        images = images.narrow(axis, start * DETECTOR_STRIDE + flip, size_px)
        maps = maps.narrow(axis, start + flip, map_size)
    if axes := [axis for axis, flip in ((3, flip_x), (2, flip_y)) if flip]:
        images, maps = images.flip(axes), maps.flip(axes)
    if transpose:
        images, maps = images.mT, maps.mT
    return images.contiguous().float(), maps.float(), (flip_x, flip_y, transpose)


def sample_shadows(images: Tensor) -> Tensor:
    """Return the tinted illumination, in (0, 1], under a shadow with a random edge."""
    count, size_px = len(images), images.shape[-1]
    frequency = random.randrange(2, 3 + size_px // 48)
    noise = torch.randn(count, 1, frequency, frequency, device=images.device)
    field = interpolate(noise, (size_px, size_px), mode="bilinear")
    coverage = (field * (size_px / frequency / sample_uniform(images, 0, 2.3).exp())).clamp(0, 1)
    tint = 1 + 0.04 * torch.randn(count, 3, 1, 1, device=images.device)
    illumination: Tensor = 1 - coverage * (sample_uniform(images, 0.2, 0.68) * tint)
    return illumination


def sample_gains(images: Tensor, overexposure_probability: float) -> Tensor:
    """Return (N, 3, 1, 1) factors for exposure and white balance."""
    white_balance = 0.05 * torch.randn(len(images), 3, 1, 1, device=images.device)
    overexposure = sample_uniform(images, 0, 0.45) * sample_flags(images, overexposure_probability)
    return (white_balance + sample_uniform(images, -0.25, 0.08) + overexposure).exp()


def relight_images(images: Tensor, gains: Tensor, shadow_fraction: float) -> Tensor:
    """Apply `gains`, and a shadow to the first `shadow_fraction` of `images`, in place."""
    shadowed = images[: math.ceil(len(images) * shadow_fraction)]
    shadowed *= sample_shadows(shadowed)
    return images.mul_(gains).clamp_(0, 255)
