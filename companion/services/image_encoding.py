"""Encodes images as JPEG for storage and display."""

import cv2

from companion.store.submissions import StoredImage
from companion.vision.arrays import ImageArray
from companion.vision.photo import Photo
from companion.vision.pyramid import resize_to_long_side

STORED_LONG_SIDE_PX = 2000
MIN_STORED_LONG_SIDE_PX = 1600
"""A reduced decode of this size is stored as it is, which saves decoding the photo again."""
STORED_JPEG_QUALITY = 82
PREVIEW_LONG_SIDE_PX = 960


def encode_stored_image(photo: Photo) -> StoredImage:
    """Re-encode the pixels of `photo`, which discards its location and all other metadata."""
    rgb = limit_to_stored_size(photo.decode(MIN_STORED_LONG_SIDE_PX / max(photo.size)))
    jpeg = _encode_jpeg(rgb, cv2.IMWRITE_JPEG_QUALITY, STORED_JPEG_QUALITY)
    return StoredImage(jpeg, (rgb.shape[1], rgb.shape[0]))


def limit_to_stored_size(rgb: ImageArray) -> ImageArray:
    is_too_large = max(rgb.shape) > STORED_LONG_SIDE_PX
    return resize_to_long_side(rgb, STORED_LONG_SIDE_PX) if is_too_large else rgb


def encode_preview_jpeg(rgb: ImageArray) -> bytes:
    return _encode_jpeg(resize_to_long_side(rgb, PREVIEW_LONG_SIDE_PX))


def _encode_jpeg(rgb: ImageArray, *encoder_options: int) -> bytes:
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), encoder_options)
    return jpeg.tobytes()
