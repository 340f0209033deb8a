"""Encoders for each image format and variant that phones and laptops produce."""

import re
import struct
from functools import partial
from io import BytesIO

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

# The transpose that a camera applies to an upright image, for each EXIF orientation.
STORED_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def encode_image(image, image_format, mode="RGB", orientation=1, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    if orientation != 1:
        image = image.transpose(STORED_TRANSPOSES[orientation])
    buffer = BytesIO()
    if image_format == "HEIF":
        heif = pillow_heif.from_pillow(image.convert(mode))
        heif.save(buffer, exif=exif.tobytes(), quality=70, enc_params={"preset": "ultrafast"})
    else:
        image.convert(mode).save(buffer, image_format, exif=exif, **options)
    return buffer.getvalue()


def encode_16_bit_png(image, conversion):
    pixels = cv2.cvtColor(np.asarray(image), conversion).astype(np.uint16) * 257
    return cv2.imencode(".png", pixels)[1].tobytes()


def encode_mpo(image):
    """Encode `image` as a JPEG that has a second, smaller image appended."""
    return encode_image(image, "MPO", quality=90, save_all=True, append_images=[image.reduce(4)])


def override_jpeg_size(data, width, height):
    """Return the JPEG `data` with another size in its frame header. Missing pixels decode gray."""
    size_offset = re.search(rb"\xff[\xc0\xc2]", data).start() + 5
    return data[:size_offset] + struct.pack(">HH", height, width) + data[size_offset + 4 :]


FORMATS = {
    **{
        f"jpeg-{orientation}": partial(
            encode_image, image_format="JPEG", orientation=orientation, quality=90
        )
        for orientation in range(1, 9)
    },
    "jpeg-progressive": partial(encode_image, image_format="JPEG", progressive=True, quality=90),
    "jpeg-gray": partial(encode_image, image_format="JPEG", mode="L", quality=90),
    "jpeg-cmyk": partial(encode_image, image_format="JPEG", mode="CMYK", quality=90),
    "jpeg-mpo": encode_mpo,
    "png": partial(encode_image, image_format="PNG", compress_level=1),
    "png-rotated": partial(encode_image, image_format="PNG", orientation=6, compress_level=1),
    "png-alpha": partial(encode_image, image_format="PNG", mode="RGBA", compress_level=1),
    "png-16": partial(encode_16_bit_png, conversion=cv2.COLOR_RGB2BGR),
    "png-16-alpha": partial(encode_16_bit_png, conversion=cv2.COLOR_RGB2BGRA),
    "png-16-gray": partial(encode_16_bit_png, conversion=cv2.COLOR_RGB2GRAY),
    "heic": partial(encode_image, image_format="HEIF"),
    "heic-rotated": partial(encode_image, image_format="HEIF", orientation=6),
    "heic-alpha": partial(encode_image, image_format="HEIF", mode="RGBA"),
    "webp": partial(encode_image, image_format="WEBP", quality=90),
    "webp-rotated": partial(encode_image, image_format="WEBP", orientation=8, quality=90),
    "avif": partial(encode_image, image_format="AVIF", speed=10),
    "avif-rotated": partial(encode_image, image_format="AVIF", orientation=6, speed=10),
    "tiff-rotated": partial(encode_image, image_format="TIFF", orientation=6),
    "bmp": partial(encode_image, image_format="BMP"),
}
