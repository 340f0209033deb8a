"""Writes an image as a phone would: at the sensor's size, with the sensor's noise."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from companion.vision.arrays import ImageArray

# With this noise, a 12 MP JPEG takes 3 to 4 MB and a HEIC about half that, as on a phone.
NOISE_SIGMA = 3.5
ENCODER_OPTIONS: frozendict[str, dict[str, Any]] = frozendict(
    JPEG={"quality": 92},
    MPO={"quality": 92, "save_all": True, "append_images": [Image.new("RGB", (640, 480))]},
    HEIF={"quality": 50, "tile_size": 512, "enc_params": {"preset": "ultrafast"}},
    PNG={"compress_level": 1},
    AVIF={"quality": 60, "speed": 10},
)
_NOISE_BAND_ROW_COUNT = 252
_ROTATE_CLOCKWISE_ORIENTATION = 6


def write_phone_photo(
    path: Path,
    rgb: ImageArray,
    size: tuple[int, int],
    image_format: str = "JPEG",
    is_rotated: bool = False,
) -> None:
    """Resize `rgb` to the (width, height) `size`, add noise, and write it to `path`.

    If `is_rotated`, the pixels are stored sideways, with an EXIF orientation that corrects them.
    """
    options = dict(ENCODER_OPTIONS[image_format])
    if is_rotated:
        rgb, size = cv2.rotate(rgb, cv2.ROTATE_90_COUNTERCLOCKWISE), (size[1], size[0])
        options["exif"] = Image.Exif()
        options["exif"][ExifTags.Base.Orientation] = _ROTATE_CLOCKWISE_ORIENTATION
    rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_CUBIC)
    _add_sensor_noise(rgb)
    pillow_heif.register_heif_opener()
    Image.fromarray(rgb).save(path, image_format, **options)


def _add_sensor_noise(rgb: ImageArray) -> None:
    """Add noise to `rgb` in place. Noise dominates a real photo's file size and decoding time."""
    # No encoder exploits a repetition at this distance, so one band of samples serves every band.
    shape = (_NOISE_BAND_ROW_COUNT, rgb.shape[1], 1)
    noise = np.random.default_rng(0).normal(0, NOISE_SIGMA, shape).round().astype(np.int16)
    noise = noise.repeat(3, axis=2)
    for top in range(0, len(rgb), _NOISE_BAND_ROW_COUNT):
        band = rgb[top : top + _NOISE_BAND_ROW_COUNT]
        band[:] = (band + noise[: len(band)]).clip(0, 255)
