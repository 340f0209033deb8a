import io
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from unittest.mock import Mock

import cv2
import pytest
from PIL import ExifTags, Image

from companion.errors import InvalidInputError
from companion.rules.edition import ENGLISH
from companion.rules.reading import Reading
from companion.services.errors import OriginalRequiredError, OverloadedError
from companion.services.photo_executor import MAX_PENDING_PHOTOS, WORKER_COUNT, PhotoExecutor
from companion.vision.pyramid import ImagePyramid
from tests.readings import make_photo_reading

TIMEOUT_SECONDS = 60
READING = make_photo_reading("CAT")
"""Each tile is a tenth of the photo's width."""


def encode_jpeg(size, **options):
    Image.new("RGB", size, "tan").save(buffer := io.BytesIO(), "JPEG", **options)
    return buffer.getvalue()


def test_photos_are_fetched_only_on_worker_threads():
    barrier, thread_ids = threading.Barrier(WORKER_COUNT, timeout=TIMEOUT_SECONDS), set()

    def fetch_bytes():
        barrier.wait()
        thread_ids.add(threading.get_ident())
        return encode_jpeg((640, 480))

    executor = PhotoExecutor(lambda photo, edition, classifier: photo.size)
    with ThreadPoolExecutor(8) as clients:
        sizes = list(clients.map(lambda _: executor.read(fetch_bytes, ENGLISH, None), range(8)))
    assert (sizes, len(thread_ids)) == ([(640, 480)] * 8, WORKER_COUNT)


def test_one_photo_over_pending_limit_is_rejected():
    may_proceed, executor = threading.Event(), PhotoExecutor(lambda *_: READING)

    def fetch_bytes():
        may_proceed.wait(TIMEOUT_SECONDS)
        return encode_jpeg((64, 48))

    with ThreadPoolExecutor(MAX_PENDING_PHOTOS + 1) as clients:
        futures = {
            clients.submit(executor.read, fetch_bytes, ENGLISH, None)
            for _ in range(MAX_PENDING_PHOTOS + 1)
        }
        rejected = next(as_completed(futures))
        may_proceed.set()
    assert isinstance(rejected.exception(), OverloadedError)
    assert [future.result() for future in futures - {rejected}] == [READING] * MAX_PENDING_PHOTOS


def test_failed_photo_releases_its_slot():
    executor = PhotoExecutor(lambda *_: READING)
    for _ in range(MAX_PENDING_PHOTOS):
        with pytest.raises(InvalidInputError):
            executor.read(lambda: b"not a photo", ENGLISH, None)
    assert executor.read(lambda: encode_jpeg((64, 48)), ENGLISH, None) == READING


def test_stored_image_is_downscaled_and_has_no_metadata():
    (exif := Image.Exif())[ExifTags.Base.Make] = "Phone"
    executor = PhotoExecutor(lambda *_: READING)
    reading, image = executor.read_with_image(
        lambda: encode_jpeg((3000, 1500), exif=exif), ENGLISH, None
    )
    decoded = Image.open(io.BytesIO(image.jpeg))
    assert (reading, image.size, decoded.size) == (READING, (2000, 1000), (2000, 1000))
    assert dict(decoded.getexif()) == {}


@pytest.mark.parametrize(("reading", "width"), [(READING, 290), (Reading(), 1000)])
def test_downscaled_photo_with_small_or_no_tiles_requires_original(reading, width):
    executor = PhotoExecutor(lambda *_: reading)
    with pytest.raises(OriginalRequiredError):
        executor.read_with_image(
            lambda: encode_jpeg((width, 200)), ENGLISH, None, is_downscaled=True
        )


@pytest.mark.parametrize(("width", "is_downscaled"), [(310, True), (290, False)])
def test_large_tiles_or_original_photo_is_accepted(width, is_downscaled):
    reading, image = PhotoExecutor(lambda *_: READING).read_with_image(
        lambda: encode_jpeg((width, 200)), ENGLISH, None, is_downscaled=is_downscaled
    )
    assert (reading, image.size) == (READING, (width, 200))


@pytest.mark.parametrize(
    ("size", "expected_size"),
    [((3264, 2448), (1632, 1224)), ((4032, 3024), (2000, 1500)), ((6528, 1000), (1632, 250))],
)
def test_stored_image_reuses_the_decode_of_the_reading(monkeypatch, size, expected_size):
    decode_spy = Mock(wraps=cv2.imdecode)
    monkeypatch.setattr(cv2, "imdecode", decode_spy)
    executor = PhotoExecutor(lambda photo, *_: ImagePyramid(photo) and READING)
    _, image = executor.read_with_image(lambda: encode_jpeg(size), ENGLISH, None)
    assert (decode_spy.call_count, image.size) == (1, expected_size)
