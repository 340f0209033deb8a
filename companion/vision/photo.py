"""Photo decoding: validates the header at once, and decodes pixels on demand at a reduced size."""

import math
import re
import struct
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Self

import cv2
import numpy as np
from PIL import ExifTags, Image, JpegImagePlugin, UnidentifiedImageError
lazy import pillow_heif
lazy from PIL import AvifImagePlugin

from companion.errors import InvalidInputError
from companion.vision.arrays import ImageArray

MAX_PHOTO_BYTES = 100_000_000
MAX_PIXELS = 65_000_000
"""The limit for a file that must be held in memory at full size."""
MAX_BASELINE_JPEG_PIXELS = 210_000_000
"""The limit for a JPEG that can be reduced row by row while it is decoded."""
LARGE_JPEG_REDUCTION = 4
"""Divides each side of a JPEG over MAX_PIXELS. At 2, 108 megapixels can take over 400 MB."""

_PILLOW_FORMATS = ("PNG", "WEBP", "AVIF", "BMP", "GIF", "TIFF")
_JPEG_SIGNATURE = b"\xff\xd8\xff"
_JPEG_MARKER_PATTERN = re.compile(rb"\xff[^\x00\xff]")
_BASELINE_FRAME_MARKERS, _SCAN_MARKER = (b"\xff\xc0", b"\xff\xc1"), b"\xff\xda"
# Pillow parses a JPEG's header in Python, so these limits bound its time and memory.
_MAX_JPEG_SEGMENT_COUNT, _MAX_JPEG_PADDING_BYTES = 2000, 1000
_JPEG_REDUCTION_FLAGS = frozendict(
    {
        1: cv2.IMREAD_COLOR,
        2: cv2.IMREAD_REDUCED_COLOR_2,
        4: cv2.IMREAD_REDUCED_COLOR_4,
        8: cv2.IMREAD_REDUCED_COLOR_8,
    }
)
_EXIF_TRANSFORMS: frozendict[int, tuple[bool, int | None]] = frozendict(
    {
        2: (False, 1),
        3: (False, -1),
        4: (False, 0),
        5: (True, None),
        6: (True, 1),
        7: (True, -1),
        8: (True, 0),
    }
)
"""For each EXIF orientation: whether to transpose, and the `cv2.flip` code to apply next."""
_STRIP_ROW_COUNT = 128
"""Rows converted to RGB at a time."""
_MAX_CONTAINER_BOXES = 16
"""Top-level boxes of a HEIC or AVIF file that are searched for the media data."""
_DECODER_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, RuntimeError, cv2.error),
    # Pillow and pillow-heif let these escape from malformed metadata.
    *(LookupError, TypeError, OverflowError, struct.error),
)
_DAMAGED_MESSAGE = "The photo is cut off or damaged."
_TOO_LARGE_MESSAGE = (
    f"The photo is over the limit of {MAX_PIXELS // 10**6} megapixels, "
    f"or {MAX_BASELINE_JPEG_PIXELS // 10**6} for a JPEG."
)

# Pillow's default rejects a JPEG of 200 megapixels, and an AVIF of 48 (half of this value).
Image.MAX_IMAGE_PIXELS = MAX_BASELINE_JPEG_PIXELS
# Pillow warns about sizes that MAX_PIXELS rejects anyway, and about harmless malformed tags.
warnings.filterwarnings("ignore", module=r"PIL\.(Image|TiffImagePlugin|JpegImagePlugin)")


class Photo:
    """A lazily decoded RGB image.

    `size` is the (width, height) after EXIF orientation and any LARGE_JPEG_REDUCTION.
    `decoder` takes one of `reductions` and returns the image with each side of `size` divided by
    that factor.
    """

    def __init__(
        self,
        size: tuple[int, int],
        decoder: Callable[[int], ImageArray],
        reductions: tuple[int, ...] = (1,),
    ) -> None:
        if size[0] * size[1] > MAX_PIXELS:
            raise InvalidInputError(_TOO_LARGE_MESSAGE)
        self.size = size
        self._decoder = decoder
        self._reductions = reductions
        self._image: ImageArray | None = None
        """The largest image so far. Entropy decoding dominates, so it serves smaller scales too."""
        self._image_reduction = 1
        self._decode_lock = threading.Lock()

    @classmethod
    def from_array(cls, rgb: ImageArray) -> Self:
        """Wrap the (height, width, 3) array `rgb` without copying it."""
        return cls((rgb.shape[1], rgb.shape[0]), lambda _: rgb)

    @classmethod
    def open(cls, data: bytes) -> Photo:
        """Detect the format of the file content `data`, and validate its header and size."""
        if not data:
            raise InvalidInputError("The file is empty.")
        if len(data) > MAX_PHOTO_BYTES:
            raise InvalidInputError(f"The file is over the limit of {MAX_PHOTO_BYTES // 10**6} MB.")
        with _translate_decoder_errors():
            if data.startswith(_JPEG_SIGNATURE):
                return _open_jpeg(data)
            if data[4:8] == b"ftyp":
                _validate_container_length(data)
                if _is_heic(data):
                    return _open_heic(data)
                # Each further thread of the AVIF decoder adds about 12 MB at 48 megapixels.
                AvifImagePlugin.DEFAULT_MAX_THREADS = 1
            return _open_with_pillow(data)

    def decode(self, scale: float = 1.0) -> ImageArray:
        """Return the upright RGB image, at least `scale` times the full size.

        The array is cached, so copy it before modifying it.
        """
        reduction = max((factor for factor in self._reductions if factor * scale <= 1), default=1)
        with self._decode_lock, _translate_decoder_errors():
            if self._image is None or reduction < self._image_reduction:
                rgb = self._decoder(reduction)
                # A malformed header can declare another size than the compressed data has.
                if rgb.shape[1::-1] != _reduce_size(self.size, reduction):
                    raise InvalidInputError(_DAMAGED_MESSAGE)
                self._image, self._image_reduction = rgb, reduction
                if reduction == 1:
                    # This frees the file's content, since no later call needs a decode.
                    del self._decoder
            return self._image


def _reduce_size(size: tuple[int, int], reduction: int) -> tuple[int, int]:
    """Divide each side of `size` by `reduction`, rounding up as libjpeg does."""
    return math.ceil(size[0] / reduction), math.ceil(size[1] / reduction)


@contextmanager
def _translate_decoder_errors() -> Iterator[None]:
    """Re-raise the image libraries' exceptions as InvalidInputError."""
    try:
        yield
    except UnidentifiedImageError as error:
        raise InvalidInputError(
            "This is not a photo (JPEG, HEIC, PNG, WebP or AVIF), or its start is damaged."
        ) from error
    except Image.DecompressionBombError as error:
        raise InvalidInputError(_TOO_LARGE_MESSAGE) from error
    except _DECODER_ERRORS as error:
        raise InvalidInputError(_DAMAGED_MESSAGE) from error


def _validate_container_length(data: bytes) -> None:
    """Reject truncated ISO base media `data`, which libheif would silently pad with blank."""
    offset = 0
    for _ in range(_MAX_CONTAINER_BOXES):
        length, box_type = int.from_bytes(data[offset : offset + 4]), data[offset + 4 : offset + 8]
        # A length of 1 means that a 64-bit length follows the type.
        offset += int.from_bytes(data[offset + 8 : offset + 16]) if length == 1 else length
        if offset > len(data):
            raise InvalidInputError(_DAMAGED_MESSAGE)
        if box_type == b"mdat":
            return


def _is_heic(data: bytes) -> bool:
    """Distinguish HEIC from AVIF and video, which share its container, by the brands in `data`."""
    brands = data[8 : int.from_bytes(data[:4])]
    heic_brands = (b"mif1", b"msf1", b"hei", b"hev")
    return b"avi" not in brands and any(brand in brands for brand in heic_brands)


def _open_heic(data: bytes) -> Photo:
    def decode_image(_reduction: int) -> ImageArray:
        # libheif applies the orientation.
        heif = pillow_heif.open_heif(data)
        return np.asarray(heif) if heif.mode == "RGB" else _convert_to_rgb(heif.to_pillow())

    return Photo(pillow_heif.open_heif(data).size, decode_image)


def _open_jpeg(data: bytes) -> Photo:
    """Open a JPEG, or the first image of an MPO file."""
    is_baseline = _is_single_scan_baseline(data)
    header = JpegImagePlugin.JpegImageFile(BytesIO(data))
    size, orient_image = _read_orientation(header)

    def decode_image(reduction: int) -> ImageArray:
        return orient_image(_decode_with_opencv(data, reduction))

    if math.prod(size) <= MAX_PIXELS:
        return Photo(size, decode_image, tuple(_JPEG_REDUCTION_FLAGS))
    if math.prod(size) > MAX_BASELINE_JPEG_PIXELS:
        raise InvalidInputError(_TOO_LARGE_MESSAGE)
    if not is_baseline:
        raise InvalidInputError(
            "The photo is a progressive or multi-scan JPEG, for which the limit is "
            f"{MAX_PIXELS // 10**6} megapixels. Use the camera's original, or a smaller copy."
        )
    return Photo(
        _reduce_size(size, LARGE_JPEG_REDUCTION),
        lambda reduction: decode_image(reduction * LARGE_JPEG_REDUCTION),
        reductions=(1, 2),
    )


def _is_single_scan_baseline(data: bytes) -> bool:
    """Return whether the JPEG `data` is sequential, with every component in its first scan.

    For any other JPEG, libjpeg buffers the whole image at full size. Pillow does not report this.
    """
    offset, component_count = 2, None
    for _ in range(_MAX_JPEG_SEGMENT_COUNT):
        marker = _JPEG_MARKER_PATTERN.search(data, offset, offset + _MAX_JPEG_PADDING_BYTES)
        if marker is None:
            break
        offset = marker.end()
        if marker[0] in _BASELINE_FRAME_MARKERS:
            component_count = data[offset + 7 : offset + 8]
        elif marker[0] == _SCAN_MARKER:
            return data[offset + 2 : offset + 3] == component_count
        offset += int.from_bytes(data[offset : offset + 2])
    raise InvalidInputError(_DAMAGED_MESSAGE)


def _open_with_pillow(data: bytes) -> Photo:
    stream = BytesIO(data)
    header = Image.open(stream, formats=_PILLOW_FORMATS)
    size, orient_image = _read_orientation(header)
    # OpenCV decodes WebP faster than Pillow, and in under half the memory.
    use_opencv = header.format == "WEBP" and header.mode == "RGB"

    def decode_image(_reduction: int) -> ImageArray:
        rgb = _decode_with_opencv(stream.getvalue()) if use_opencv else _decode_with_pillow(stream)
        return orient_image(rgb)

    return Photo(size, decode_image)


def _read_orientation(
    header: Image.Image,
) -> tuple[tuple[int, int], Callable[[ImageArray], ImageArray]]:
    """Return the upright size of `header`, and a function that makes its pixels upright."""
    # PNG's getexif override decodes the whole image, and TIFF's loader applies the orientation.
    exif = {} if header.format == "TIFF" else Image.Image.getexif(header)
    orientation = exif.get(ExifTags.Base.Orientation, 1)
    is_transposed, flip_code = _EXIF_TRANSFORMS.get(orientation, (False, None))

    def orient_image(rgb: ImageArray) -> ImageArray:
        if is_transposed:
            rgb = np.asarray(cv2.transpose(rgb))
        if flip_code is not None:
            cv2.flip(rgb, flip_code, dst=rgb)
        return rgb

    return (header.height, header.width) if is_transposed else header.size, orient_image


def _decode_with_opencv(data: bytes, reduction: int = 1) -> ImageArray:
    flags = _JPEG_REDUCTION_FLAGS[reduction] & ~cv2.IMREAD_COLOR | cv2.IMREAD_COLOR_RGB
    rgb = cv2.imdecode(np.frombuffer(data, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION)
    if rgb is None:
        raise InvalidInputError(_DAMAGED_MESSAGE)
    return np.asarray(rgb)


def _decode_with_pillow(stream: BytesIO) -> ImageArray:
    """Decode `stream` and close it, which frees the file before the pixels are copied."""
    image = Image.open(stream, formats=_PILLOW_FORMATS)
    image.load()
    stream.close()
    return _convert_to_rgb(image)


def _convert_to_rgb(image: Image.Image) -> ImageArray:
    """Convert `image` to 8-bit RGB over white, in strips to avoid a third full-size copy."""
    rgb = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _STRIP_ROW_COUNT):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROW_COUNT, image.height)))
        if strip.mode.startswith("I"):
            # Pillow would clip 16-bit gray to white instead of scaling it.
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        if strip.has_transparency_data:
            strip = Image.alpha_composite(
                Image.new("RGBA", strip.size, "white"), strip.convert("RGBA")
            )
        rgb[top : top + _STRIP_ROW_COUNT] = np.asarray(strip.convert("RGB"))
    return rgb
