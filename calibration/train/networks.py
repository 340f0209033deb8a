"""The network architectures. They use only standard convolutions, which are fast in OpenCV."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate

from companion.vision.models import AXES_CHANNELS, BACKGROUND_CLASS, HEAP_CHANNEL


def _make_conv_block(
    in_channels: int, out_channels: int, stride: int = 1, kernel_size: int = 3
) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, kernel_size, stride, kernel_size // 2, bias=False),
        nn.BatchNorm2d(out_channels),
        nn.ReLU(inplace=True),
    )


def _make_level(in_channels: int, out_channels: int, depth: int) -> nn.Sequential:
    """Return `depth` convolutions, of which the first halves the resolution."""
    return nn.Sequential(
        _make_conv_block(in_channels, out_channels, stride=2),
        *(_make_conv_block(out_channels, out_channels) for _ in range(depth - 1)),
    )


def _make_merge(in_channels: int, out_channels: int) -> nn.Sequential:
    return nn.Sequential(
        _make_conv_block(in_channels, in_channels),
        _make_conv_block(in_channels, out_channels, kernel_size=1),
    )


def _upsample(features: Tensor) -> Tensor:
    upsampled: Tensor = interpolate(features, scale_factor=2)
    return upsampled


class Detector(nn.Module):
    """A feature pyramid with strides 4 (`fine`), 8 (`middle`) and 16 (`coarse`).

    The fine level localizes tiles. The coarse level has the context to reject distractors.
    """

    def __init__(
        self,
        in_channels: int = 3,
        widths: tuple[int, int, int, int] = (16, 24, 48, 64),
        out_channels: int = AXES_CHANNELS.stop,
    ) -> None:
        super().__init__()
        stem, fine, middle, coarse = widths
        self.fine = nn.Sequential(_make_level(in_channels, stem, 1), _make_level(stem, fine, 2))
        self.middle = _make_level(fine, middle, 2)
        self.coarse = nn.Sequential(
            _make_level(middle, coarse, 3), _make_conv_block(coarse, middle, kernel_size=1)
        )
        self.merge = _make_merge(middle, fine)
        self.head = nn.Sequential(_make_conv_block(fine, 32), nn.Conv2d(32, out_channels, 1))

    def forward(self, log_colors: Tensor) -> Tensor:
        fine = self.fine(log_colors)
        middle = self.middle(fine)
        middle = self.merge(middle + _upsample(self.coarse(middle)))
        output: Tensor = self.head(fine + _upsample(middle))
        return output


class BackDetector(Detector):
    """A wider Detector, whose latency delays no verdict. Its input is relative to the backs."""

    def __init__(self) -> None:
        super().__init__(6, (32, 48, 80, 80), HEAP_CHANNEL + 1)

    def forward(self, log_colors: Tensor) -> Tensor:
        # Faint edges are amplified, because glare and overexposure leave no others.
        edges = log_colors - avg_pool2d(log_colors, 5, 1, 2, count_include_pad=False)
        edges = 2.5 * edges / (edges.abs() + 0.005).sqrt()
        return super().forward(torch.cat([1.6 * log_colors, edges], 1))


class OcclusionNetwork(nn.Module):
    """A feature pyramid that also compares each position with the surface of the whole image."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_make_level(5, 16, 1), _make_level(16, 24, 2))
        self.middle = _make_level(24, 40, 2)
        self.attention = nn.Conv2d(40, 1, 1)
        self.comparison = _make_conv_block(40, 40, kernel_size=1)
        self.coarse = _make_level(40, 64, 2)
        self.context = nn.Sequential(
            _make_level(64, 80, 4), _make_conv_block(80, 64, kernel_size=1)
        )
        self.merge_coarse = _make_merge(64, 40)
        self.merge_middle = _make_merge(40, 16)
        self.lateral = _make_conv_block(24, 16, kernel_size=1)
        self.head = nn.Sequential(_make_conv_block(16, 16), nn.Conv2d(16, 2, 1))

    def forward(self, inputs: Tensor) -> Tensor:
        fine = self.fine(inputs)
        middle = self.middle(fine)
        weights = self.attention(middle).sigmoid()
        surface = (middle * weights).mean((2, 3), keepdim=True)
        surface = surface / (weights.mean((2, 3), keepdim=True) + 1e-4)
        middle = middle + self.comparison((middle - surface).abs())
        coarse = self.coarse(middle)
        coarse = self.merge_coarse(coarse + _upsample(self.context(coarse)))
        middle = self.merge_middle(middle + _upsample(coarse))
        output: Tensor = self.head(self.lateral(fine) + _upsample(middle))
        return output


class Classifier(nn.Module):
    """Takes RGB crops in 8-bit levels, and normalizes each one's color and contrast."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _make_conv_block(3, 24, stride=2, kernel_size=5),
            _make_level(24, 48, 2),
            _make_level(48, 80, 2),
            _make_level(80, 112, 1),
            nn.Flatten(),
            nn.Linear(112 * 9, 160, bias=False),
            nn.BatchNorm1d(160),
            nn.ReLU(inplace=True),
            nn.Linear(160, BACKGROUND_CLASS + 1),
        )

    def forward(self, crops: Tensor) -> Tensor:
        # The statistics are the face's, so that the surface around it cannot mask a faint letter.
        center = crops[:, :, 8:-8, 8:-8]
        mean = center.mean((2, 3), keepdim=True)
        deviation = center - mean
        scale = (deviation * deviation).mean((1, 2, 3), keepdim=True).sqrt() + 3
        logits: Tensor = self.layers(((crops - mean) / scale).clamp(-5, 5))
        return logits
