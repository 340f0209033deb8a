"""Each network's loss on a batch of stored examples, with its augmentation."""

import math
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import (
    affine_grid,
    binary_cross_entropy_with_logits,
    cross_entropy,
    grid_sample,
)

from calibration.train.augmentation import (
    relight_images,
    sample_flags,
    sample_gains,
    sample_shadows,
    sample_window,
    to_log_color,
)
from calibration.train.detector_targets import BOX_WEIGHT_CHANNEL, TILE_WEIGHT_CHANNEL
from calibration.train.examples import STORED_CROP_SPAN
from companion.vision.color import LOG_COLOR_OFFSET, LOG_COLOR_UNIT
from companion.vision.models import (
    AXES_CHANNELS,
    BACKGROUND_CLASS,
    CLASSIFIER_LETTERS,
    CROP_PX,
    CROP_SPAN,
    DETECTOR_LOG_OFFSET,
    FACE_DOWN_CLASS,
    FOREIGN_LETTER,
    HEAP_CHANNEL,
    OCCLUSION_LOG_OFFSET,
    OFFSET_CHANNELS,
    TILE_CHANNEL,
)

_DETECTOR_WINDOW_PX, _OCCLUSION_WINDOW_PX = 144, 192
_TILE_LOSS_WEIGHT, _HEAP_LOSS_WEIGHT = 70, 35
_BOX_CHANNELS = slice(OFFSET_CHANNELS.start, AXES_CHANNELS.stop)
_BOX_CHANNEL_WEIGHTS = (0.4, 0.4, 3, 3, 3, 0.7, 0.7)
_HARD_EXAMPLE_FRACTION, _MIN_PRIORITY = 0.3, 0.015
_ROTATION_LOSS_WEIGHT = 0.2
"""An O has no rotation to learn, so that loss must not dominate the letter's."""
_MIRROR_PROBABILITY = 0.07
_MIRRORED_TURNS = dict.fromkeys("AHIMOTUVWXYÄÖÅÜ", 0) | dict.fromkeys("BCDEK", 2)
"""The letters whose mirror image is the same letter, and its quarter turns."""


def run_forward_pass(network: nn.Module, batch: Tensor) -> Tensor:
    """Return float32 outputs. It uses bfloat16 only with hardware support: emulation is slow."""
    has_bfloat16 = batch.is_cuda or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.autocast(batch.device.type, torch.bfloat16, enabled=has_bfloat16):
        output: Tensor = network(batch.contiguous(memory_format=torch.channels_last))
    return output.float()


def compute_detector_loss(network: nn.Module, images: Tensor, targets: Tensor) -> Tensor:
    images, targets, flips = sample_window(images, targets, _DETECTOR_WINDOW_PX)
    inputs = to_log_color(
        relight_images(images, sample_gains(images, 0.1), 0.15), DETECTOR_LOG_OFFSET
    )
    return _compute_detection_loss(run_forward_pass(network, inputs), targets, flips)


def compute_back_loss(
    network: nn.Module, images: Tensor, targets: Tensor, log_colors: Tensor
) -> Tensor:
    images, targets, flips = sample_window(images, targets, _DETECTOR_WINDOW_PX)
    gains = sample_gains(images, 0.25)
    tile_levels = log_colors[..., None, None].exp() * LOG_COLOR_UNIT - LOG_COLOR_OFFSET
    reference = to_log_color((tile_levels * gains).clamp(0, 255))
    reference += 0.015 * torch.randn_like(reference) + 0.12 * torch.randn_like(reference[:, :1])
    images = relight_images(images, gains, 0.25)
    # Glare whitens where a shadow would darken.
    glared = images[-math.ceil(len(images) * 0.08) :]
    glared[:] = 255 - (255 - glared) * sample_shadows(glared)
    outputs = run_forward_pass(network, to_log_color(images) - reference)
    heap_loss = binary_cross_entropy_with_logits(outputs[:, HEAP_CHANNEL], targets[:, HEAP_CHANNEL])
    return _compute_detection_loss(outputs, targets, flips) + _HEAP_LOSS_WEIGHT * heap_loss


def compute_occlusion_loss(network: nn.Module, images: Tensor, targets: Tensor) -> Tensor:
    images, targets, _ = sample_window(images, targets, _OCCLUSION_WINDOW_PX)
    colors = relight_images(images[:, :3], sample_gains(images, 0.08), 0.12)
    images[:, :3] = to_log_color(colors, OCCLUSION_LOG_OFFSET).mul_(images[:, 4:])
    outputs = run_forward_pass(network, images)
    return 20 * binary_cross_entropy_with_logits(outputs, targets[:, :2], targets[:, 2:])


def compute_classifier_loss(network: nn.Module, crops: Tensor, labels: Tensor) -> Tensor:
    """Train on the crops that the network finds hardest.

    This is priority sampling: each easy crop that is kept is weighted to represent the rest, so
    the learned probabilities stay calibrated.
    """
    crops, labels = _augment_crops(crops, labels)
    with torch.no_grad():
        letter_loss, _ = _compute_cross_entropy(run_forward_pass(network.eval(), crops), labels)
    difficulty = 1 - (-letter_loss).exp() + _MIN_PRIORITY
    kept_count = round(len(crops) * _HARD_EXAMPLE_FRACTION)
    priorities, order = (difficulty / (1 - torch.rand_like(difficulty))).topk(kept_count + 1)
    kept = order[:kept_count]
    weights = (priorities[kept_count] / difficulty[kept]).clamp(min=1)
    losses = _compute_cross_entropy(run_forward_pass(network.train(), crops[kept]), labels[kept])
    return (torch.lerp(*losses, _ROTATION_LOSS_WEIGHT) * weights).sum() / len(crops)


@cache
def _get_constant(values: tuple[float, ...], device: torch.device) -> Tensor:
    return torch.tensor(values, device=device)


def _compute_detection_loss(
    outputs: Tensor, targets: Tensor, flips: tuple[bool, bool, bool]
) -> Tensor:
    flip_x, flip_y, transpose = flips
    x, y, log_size, axial, shear, cosine, sine = targets[:, _BOX_CHANNELS].unbind(1)
    x, y = -x if flip_x else x, -y if flip_y else y
    if flip_x != flip_y:
        shear, sine = -shear, -sine
    if transpose:
        x, y, axial, sine = y, x, -axial, -sine
    boxes = torch.stack([x, y, log_size, axial, shear, cosine, sine], 1)
    channel_weights = _get_constant(_BOX_CHANNEL_WEIGHTS, outputs.device)[:, None, None]
    box_errors = ((outputs[:, _BOX_CHANNELS] - boxes).abs() * channel_weights).sum(1)
    box_weights = targets[:, BOX_WEIGHT_CHANNEL]
    tile_loss = binary_cross_entropy_with_logits(
        outputs[:, TILE_CHANNEL], targets[:, TILE_CHANNEL], targets[:, TILE_WEIGHT_CHANNEL]
    )
    return _TILE_LOSS_WEIGHT * tile_loss + (box_errors * box_weights).sum() / (
        box_weights.sum() + 1
    )


def _compute_cross_entropy(logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Return each crop's loss for its letter, and for its letter and rotation."""
    letters = logits[:, :FACE_DOWN_CLASS].reshape(len(logits), -1, 4).logsumexp(2)
    unrotated_logits = torch.cat([letters, logits[:, FACE_DOWN_CLASS:]], 1)
    unrotated = torch.where(
        labels < FACE_DOWN_CLASS, labels // 4, labels - 3 * len(CLASSIFIER_LETTERS)
    )
    return (
        cross_entropy(unrotated_logits, unrotated, reduction="none"),
        cross_entropy(logits, labels, reduction="none"),
    )


@cache
def _get_mirrored_labels() -> tuple[int, ...]:
    """Return, for the class of each upright crop, the class of its mirror image."""
    labels = list(range(BACKGROUND_CLASS + 1))
    for index, letter in enumerate(CLASSIFIER_LETTERS):
        mirrored = letter if letter in _MIRRORED_TURNS else FOREIGN_LETTER
        labels[4 * index] = 4 * CLASSIFIER_LETTERS.index(mirrored) + _MIRRORED_TURNS.get(letter, 0)
    return tuple(labels)


def _augment_crops(crops: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Mirror, rotate and relight each crop, and misalign it as much as the detector might."""
    count, device = len(crops), crops.device
    is_mirrored = sample_flags(crops, _MIRROR_PROBABILITY).flatten()
    is_mirrored &= labels != 4 * CLASSIFIER_LETTERS.index(FOREIGN_LETTER)
    labels = torch.where(is_mirrored, _get_constant(_get_mirrored_labels(), device)[labels], labels)
    turns = torch.randint(4, (count,), device=device)
    labels = torch.where(
        labels < FACE_DOWN_CLASS, labels - labels % 4 + (labels + turns) % 4, labels
    )

    draws = torch.rand(count, 1, 1, device=device)
    noise = torch.randn(count, 2, 4, device=device) * (0.4 + 0.6 * (draws > 0.35) + (draws > 0.85))
    angles = -turns * math.pi / 2 + 0.06 * noise[:, 0, 3]
    rotation = torch.stack([angles.cos(), -angles.sin(), angles.sin(), angles.cos()], 1)
    linear = rotation.view(-1, 2, 2) @ (torch.eye(2, device=device) + 0.03 * noise[..., :2])
    linear *= (0.04 * noise[:, 1:, 3:]).exp() * CROP_SPAN / STORED_CROP_SPAN
    linear[:, 0] *= 1 - 2 * is_mirrored[:, None].float()
    shift = (0.04 * noise[..., 2:3]).clamp(-0.18, 0.18) * 2 / STORED_CROP_SPAN
    grid = affine_grid(torch.cat([linear, shift], 2), [count, 3, CROP_PX, CROP_PX], False)
    crops = grid_sample(crops.movedim(3, 1).float(), grid, "bilinear", "border", False)
    return relight_images(crops, sample_gains(crops, 0.05), 0.15).round_(), labels
