"""A running camera: the thread that passes its frames to its worker."""

import secrets
import threading
import time
from collections.abc import Callable

from companion.errors import InvalidInputError, NotFoundError
from companion.live.sources import FRAME_TIMEOUT_SECONDS, CameraFault, UploadSource, WebcamSource
from companion.services.camera_worker import CameraPreview, CameraWorker

LOST_CAMERA_SECONDS = 60


class CameraSession:
    """A thread that passes frames from `source` to `worker`, and calls `on_exit` when it ends."""

    def __init__(
        self,
        source: WebcamSource | UploadSource,
        worker: CameraWorker,
        phone_token: str | None,
        on_exit: Callable[[], None],
    ) -> None:
        self.id = secrets.token_hex(8)
        """Identifies the page that uploads the frames."""
        self.worker = worker
        self.phone_token = phone_token
        """None for the local camera."""
        self.last_upload_time = time.monotonic()
        self.is_running = True
        self._source = source
        self._on_exit = on_exit
        self._frame_processed = threading.Condition()
        self._frame_count = 0
        self._thread = threading.Thread(target=self._process_frames, name="camera", daemon=True)
        self._thread.start()

    @property
    def is_lost(self) -> bool:
        return time.monotonic() - self.last_upload_time > LOST_CAMERA_SECONDS

    def wait_for_preview(self, jpeg: bytes | None = None) -> CameraPreview:
        """Return the preview after the next frame, or after FRAME_TIMEOUT_SECONDS.

        `jpeg` is that frame, if a browser supplies the frames.
        """
        previous_count = self._frame_count
        if jpeg is not None and isinstance(self._source, UploadSource):
            self._source.submit_jpeg(jpeg)
            self.last_upload_time = time.monotonic()
        with self._frame_processed:
            self._frame_processed.wait_for(
                lambda: self._frame_count > previous_count, FRAME_TIMEOUT_SECONDS
            )
        return self.worker.get_preview()

    def stop(self) -> None:
        self.is_running = False
        self._source.close()
        self._thread.join()

    def _process_frames(self) -> None:
        try:
            for frame in self._source.read_frames(self.worker.get_frame_interval):
                try:
                    self.worker.process_frame(frame)
                except NotFoundError:
                    # The table was deleted.
                    return
                except InvalidInputError as error:
                    self.worker.process_frame(CameraFault(str(error)))
                with self._frame_processed:
                    self._frame_count += 1
                    self._frame_processed.notify_all()
        finally:
            self.is_running = False
            self._source.close()
            self._on_exit()
