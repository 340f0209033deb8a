"""Runs vision work on uploaded photos, with bounded concurrency."""

import math
import statistics
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from companion.live.bunch_count import BunchCount, count_bunch_in_photo
from companion.rules.edition import Edition
from companion.rules.reading import Reading
from companion.services.errors import OriginalRequiredError, OverloadedError
from companion.services.image_encoding import encode_stored_image
from companion.store.submissions import StoredImage
from companion.vision.classification import LetterClassifier
from companion.vision.custom.enrollment import Enrollment, propose_examples
from companion.vision.photo import Photo
from companion.vision.pipeline import analyze_photo

# Reading a 48-megapixel photo takes hundreds of megabytes.
WORKER_COUNT = 2
MAX_PENDING_PHOTOS = 24
"""Includes the photos that are being read."""
MIN_DOWNSCALED_TILE_PX = 30

type PhotoReader = Callable[[Photo, Edition, LetterClassifier | None], Reading]
type FetchBytes = Callable[[], bytes]
"""Returns a photo's file. It runs on a worker, so that queued photos are not held in memory."""


class PhotoExecutor:
    """Each method blocks until its result is ready, or raises OverloadedError."""

    def __init__(self, read_photo: PhotoReader) -> None:
        self._read_photo = read_photo
        # A fixed pool, since the allocator keeps freed memory with the thread that used it.
        self._pool = ThreadPoolExecutor(WORKER_COUNT, "photo")
        self._pending_slots = threading.BoundedSemaphore(MAX_PENDING_PHOTOS)

    def read(
        self, fetch_bytes: FetchBytes, edition: Edition, classifier: LetterClassifier | None
    ) -> Reading:
        return self._run_task(
            fetch_bytes, lambda photo: self._read_photo(photo, edition, classifier)
        )

    def read_with_image(
        self,
        fetch_bytes: FetchBytes,
        edition: Edition,
        classifier: LetterClassifier | None,
        *,
        is_downscaled: bool = False,
    ) -> tuple[Reading, StoredImage]:
        """Return the photo's reading and the image to store with it.

        If `is_downscaled`, raise OriginalRequiredError for tiles under MIN_DOWNSCALED_TILE_PX.
        """

        def read_and_encode(photo: Photo) -> tuple[Reading, StoredImage]:
            reading = self._read_photo(photo, edition, classifier)
            if is_downscaled and _measure_tile_px(reading, photo.size) < MIN_DOWNSCALED_TILE_PX:
                raise OriginalRequiredError(
                    "The tiles are too small in this copy: send the original."
                )
            return reading, encode_stored_image(photo)

        return self._run_task(fetch_bytes, read_and_encode)

    def count_bunch(self, fetch_bytes: FetchBytes, edition: Edition) -> BunchCount:
        return self._run_task(fetch_bytes, lambda photo: count_bunch_in_photo(photo, edition))

    def propose_examples(
        self, fetch_bytes: FetchBytes, edition: Edition, classifier: LetterClassifier | None
    ) -> Enrollment:
        return self._run_task(
            fetch_bytes,
            lambda photo: propose_examples(analyze_photo(photo, edition), edition, classifier),
        )

    def _run_task[T](self, fetch_bytes: FetchBytes, process_photo: Callable[[Photo], T]) -> T:
        return self.run_on_worker(lambda: process_photo(Photo.open(fetch_bytes())))

    def run_on_worker[T](self, task: Callable[[], T]) -> T:
        """Run `task`, which counts as one photo toward MAX_PENDING_PHOTOS."""
        if not self._pending_slots.acquire(blocking=False):
            raise OverloadedError("Too many photos are waiting to be read. Try again in a moment.")
        try:
            return self._pool.submit(task).result()
        finally:
            self._pending_slots.release()


def _measure_tile_px(reading: Reading, photo_size: tuple[int, int]) -> float:
    """Return the median length in pixels of the top edges of grid tiles, or 0 with no grid."""
    width, height = photo_size
    edge_lengths = [
        math.hypot((top_right[0] - top_left[0]) * width, (top_right[1] - top_left[1]) * height)
        for grid_reading in reading.grids
        for top_left, top_right, _, _ in grid_reading.outlines.values()
    ]
    return statistics.median(edge_lengths or [0.0])
