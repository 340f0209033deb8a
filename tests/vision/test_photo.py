import math
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from companion.errors import InvalidInputError
from companion.vision import photo as photo_module
from companion.vision.photo import Photo
from companion.vision.pyramid import ImagePyramid
from tests.photo_formats import FORMATS, encode_image, override_jpeg_size

CORNER_COLORS = np.array(
    [[(250, 40, 40), (40, 250, 40)], [(20, 20, 200), (240, 240, 240)]], np.uint8
)
IMAGE = Image.fromarray(CORNER_COLORS).resize((320, 200), Image.Resampling.BILINEAR)


def make_png_with_declared_size(width, height):
    data = encode_image(IMAGE, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("format_name", FORMATS)
def test_each_format_decodes_to_upright_rgb(format_name):
    photo = Photo.open(FORMATS[format_name](IMAGE))
    expected = IMAGE.convert("L").convert("RGB") if "gray" in format_name else IMAGE
    pixels = photo.decode()
    assert photo.size == IMAGE.size
    assert (pixels.dtype, pixels.shape) == (np.uint8, (200, 320, 3))
    assert np.abs(pixels - np.asarray(expected, int)).mean() < 3


@pytest.mark.parametrize("format_name", FORMATS)
def test_truncated_file_is_rejected_without_stderr_output(format_name, capfd):
    data = FORMATS[format_name](IMAGE)
    capfd.readouterr()
    with pytest.raises(InvalidInputError, match=r"cut off|damaged"):
        Photo.open(data[: len(data) * 2 // 3]).decode(0.5)
    assert capfd.readouterr().err == ""


def test_truncated_phone_heic_is_rejected(shared_directory):
    data = (shared_directory / "formats" / "arrow.heic").read_bytes()
    with pytest.raises(InvalidInputError, match="cut off"):
        Photo.open(data[: len(data) * 2 // 3])


@pytest.mark.parametrize(
    ("scale", "expected_width"), [(2, 320), (0.51, 320), (0.5, 160), (0.2, 80), (0.01, 40)]
)
def test_jpeg_decodes_at_largest_reduction_that_scale_allows(scale, expected_width):
    photo = Photo.open(FORMATS["jpeg-6"](IMAGE))
    assert photo.decode(scale).shape == (expected_width * 200 // 320, expected_width, 3)
    assert photo.decode(scale) is photo.decode(scale)


def test_larger_cached_image_serves_a_smaller_scale():
    photo = Photo.open(FORMATS["jpeg-1"](IMAGE))
    assert photo.decode(0.5) is photo.decode(0.1)


@pytest.mark.parametrize(
    "size", [(3264, 2448), (4032, 3024), (4427, 2755), (5712, 4284), (8160, 6144)]
)
def test_one_reduced_decode_serves_a_long_side_of_1600_px(size):
    decoded_reductions = []

    def decode_image(reduction):
        decoded_reductions.append(reduction)
        return np.zeros([math.ceil(side / reduction) for side in size[::-1]] + [3], np.uint8)

    ImagePyramid(Photo(size, decode_image, (1, 2, 4, 8))).get_level(1600 / size[0])
    assert decoded_reductions in ([2], [4])


@pytest.mark.parametrize(
    ("format_name", "stored_size", "expected_size"),
    [
        ("jpeg-1", (9248, 6936), (9248, 6936)),
        ("jpeg-mpo", (12_000, 9000), (3000, 2250)),
        ("jpeg-6", (16_320, 12_240), (3060, 4080)),
        ("jpeg-1", (16_383, 12_287), (4096, 3072)),
    ],
)
def test_jpeg_over_65_megapixels_is_reduced(format_name, stored_size, expected_size):
    photo = Photo.open(override_jpeg_size(FORMATS[format_name](IMAGE), *stored_size))
    assert photo.size == expected_size


@pytest.mark.slow
def test_200_megapixel_jpeg_decodes_to_its_reduced_size():
    photo = Photo.open(override_jpeg_size(FORMATS["jpeg-6"](IMAGE), 16_321, 12_241))
    assert photo.decode(0.01).shape == (2041, 1531, 3)
    assert photo.decode().shape == (4081, 3061, 3) == (*photo.size[::-1], 3)


@pytest.mark.parametrize(
    "data",
    [
        FORMATS["jpeg-progressive"](IMAGE),
        # The first scan declares one of the three components.
        FORMATS["jpeg-1"](IMAGE).replace(b"\xff\xda\0\x0c\3", b"\xff\xda\0\x0c\1"),
    ],
    ids=["progressive", "multi-scan"],
)
def test_jpeg_that_needs_a_full_size_buffer_has_the_lower_limit(data):
    assert Photo.open(override_jpeg_size(data, 8000, 8000)).size == (8000, 8000)
    with pytest.raises(InvalidInputError, match=r"progressive or multi-scan .* 65 megapixels"):
        Photo.open(override_jpeg_size(data, 12_000, 9000))


@pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")
@pytest.mark.parametrize(
    ("format_name", "original", "replacement"),
    [
        # The EXIF orientation declares more values than the file has.
        ("jpeg-6", b"\x01\x12\0\3\0\0\0\1", b"\x01\x12\0\3\6\0\0\0"),
        ("heic", b"hvcC", b"free"),
    ],
)
def test_malformed_metadata_is_rejected(format_name, original, replacement):
    with pytest.raises(InvalidInputError, match="damaged"):
        Photo.open(FORMATS[format_name](IMAGE).replace(original, replacement)).decode()


def test_pixels_of_another_size_than_the_header_are_rejected():
    with pytest.raises(InvalidInputError, match="damaged"):
        Photo((321, 200), lambda _: np.asarray(IMAGE)).decode()


def test_array_is_not_resized_or_copied():
    rgb = np.asarray(IMAGE)
    photo = Photo.from_array(rgb)
    assert photo.size == (320, 200)
    assert photo.decode(0.1) is rgb


def test_transparent_pixels_decode_to_white():
    transparent = Image.new("RGBA", (8, 8), (0, 0, 0, 0))
    assert Photo.open(encode_image(transparent, "PNG", "RGBA")).decode().min() == 255


def test_50_megapixel_photo_is_accepted():
    assert Photo.open(make_png_with_declared_size(8192, 6144)).size == (8192, 6144)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [9000, 12_000, 60_000])
def test_pixel_limit_is_enforced_from_header(side):
    with pytest.raises(InvalidInputError, match="65 megapixels"):
        Photo.open(make_png_with_declared_size(side, side))


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "empty"),
        (b"CAT\n..O\n", "not a photo"),
        (b"\0\0\0\x10ftypqt  \0\0\0\0", "not a photo"),
        (bytes(101), "over the limit"),
    ],
)
def test_error_message_names_the_cause(data, expected_message, monkeypatch):
    monkeypatch.setattr(photo_module, "MAX_PHOTO_BYTES", 100)
    with pytest.raises(InvalidInputError, match=expected_message):
        Photo.open(data)
