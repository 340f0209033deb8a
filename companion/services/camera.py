"""The running cameras: at most one for each table. Any number are phones, and one is local."""

import hashlib
import threading
from collections.abc import Callable, Collection

from companion.errors import ConflictError, InvalidInputError
from companion.live.analyzer import LiveAnalyzer
from companion.live.camera_config import CameraConfig
from companion.live.sources import UploadSource, WebcamSource
from companion.services.camera_config import decode_camera_config, encode_camera_config
from companion.services.camera_session import CameraSession
from companion.services.camera_status import CameraStatusPublisher
from companion.services.camera_worker import CameraWorker
from companion.services.classifiers import ClassifierService
from companion.services.errors import OverloadedError
from companion.services.game import GameService
from companion.store.camera_tokens import CameraTokenRepository
from companion.store.settings import SettingsRepository

DEFAULT_CAMERA_NAME = "The browser's camera"
PHONE_CAMERA_NAME = "A phone"
MAX_PHONE_CAMERAS = 8
"""Each occupies a server thread while its frame is processed."""
_LOST_PHONE_MESSAGE = "The phone sends no picture. Unlock it, and check its Wi-Fi."
_TAKEOVER_MESSAGE = "Another page has taken over the camera."


class CameraService:
    def __init__(
        self,
        games: GameService,
        settings: SettingsRepository,
        tokens: CameraTokenRepository,
        classifiers: ClassifierService,
        camera_index: int | None = None,
    ) -> None:
        """`camera_index` is the local device that OpenCV opens, or None if a browser opens it."""
        self.camera_index = camera_index
        self.tokens = tokens
        self.publisher = CameraStatusPublisher(games.event_bus)
        self._games = games
        self._settings = settings
        self._classifiers = classifiers
        self._sessions: dict[str, CameraSession] = {}
        """By table ID."""
        self._lock = threading.RLock()

    def start_session(self, table_id: str, browser_camera_name: str | None) -> CameraSession:
        """Move the local camera to `table_id`, where it replaces any phone.

        The camera's configuration is stored under `browser_camera_name`, or its device index.
        """
        index = self.camera_index
        name = (browser_camera_name or DEFAULT_CAMERA_NAME) if index is None else f"Camera {index}"
        worker = self._create_worker(table_id, name, is_phone=False)
        with self._lock:
            self.revoke_phone(table_id)
            self._stop_sessions(lambda session: session.phone_token is None)
            return self._add_session(
                UploadSource() if index is None else WebcamSource(index), worker
            )

    def connect_phone(self, token: str, run_id: str, *, is_takeover: bool) -> CameraSession:
        """Return the session for a frame from the page `run_id`, starting one if necessary.

        Raise ConflictError if another page is sending frames, unless `is_takeover`.
        """
        # The token is resolved under the lock, so that a revoked one cannot start a session.
        with self._lock:
            table_id = self.tokens.get_table_id(token)
            session = self._sessions.get(table_id)
            if not (session and session.is_running and session.phone_token == token):
                session = self._start_phone_session(table_id, token)
            elif session.id != run_id and not is_takeover:
                raise ConflictError(_TAKEOVER_MESSAGE)
            session.id = run_id
            return session

    def revoke_phone(self, table_id: str) -> None:
        """Invalidate the camera token of `table_id`, if it has one, and stop its session."""
        with self._lock:
            if token := self.tokens.find_token(table_id):
                self.tokens.revoke_token(table_id)
                self._stop_sessions(lambda session: session.phone_token == token)

    def turn_off(self, table_id: str, session_id: str | None = None) -> None:
        """Stop `get_session(table_id, session_id)`. A phone cannot turn itself on again."""
        with self._lock:
            if self.get_session(table_id, session_id).phone_token:
                self.revoke_phone(table_id)
            self.stop_sessions_at([table_id])

    def stop_all_sessions(self) -> None:
        self._stop_sessions(lambda _: True)

    def stop_sessions_at(self, table_ids: Collection[str]) -> None:
        self._stop_sessions(lambda session: session.worker.table_id in table_ids)

    def get_session(self, table_id: str, session_id: str | None = None) -> CameraSession:
        """Return the running session. Raise ConflictError unless it matches the given IDs."""
        session = self._sessions.get(table_id)
        if session is None or not session.is_running:
            raise ConflictError("The camera is not on at this table.")
        if session_id not in (None, session.id):
            raise ConflictError(_TAKEOVER_MESSAGE)
        return session

    def get_upload_session(self, table_id: str, session_id: str) -> CameraSession:
        """Return `get_session(table_id, session_id)`, if the host's browser may send it frames."""
        if self.camera_index is not None:
            raise InvalidInputError("This referee opens its own camera, and takes no frames.")
        return self.get_session(table_id, session_id)

    def _start_phone_session(self, table_id: str, token: str) -> CameraSession:
        # In a tournament, the token's previous session is at the table of the previous round.
        self._stop_sessions(lambda session: session.phone_token == token or not session.is_running)
        phones = [session for session in self._sessions.values() if session.phone_token]
        if len(phones) >= MAX_PHONE_CAMERAS:
            lost_phone = min(phones, key=lambda session: session.last_upload_time)
            if not lost_phone.is_lost:
                raise OverloadedError(f"{MAX_PHONE_CAMERAS} phone cameras are on already.")
            self.stop_sessions_at([lost_phone.worker.table_id])
        # Marked areas are valid for one placement of the phone, so each token has its own.
        config_name = f"phone {hashlib.sha256(token.encode()).hexdigest()[:12]}"
        worker = self._create_worker(table_id, config_name, is_phone=True)
        return self._add_session(UploadSource(_LOST_PHONE_MESSAGE), worker, token)

    def _add_session(
        self, source: WebcamSource | UploadSource, worker: CameraWorker, token: str | None = None
    ) -> CameraSession:
        table_id = worker.table_id
        self.stop_sessions_at([table_id])
        worker.publish_status()
        session = self._sessions[table_id] = CameraSession(
            source, worker, token, on_exit=lambda: self.publisher.publish_status(table_id, None)
        )
        return session

    def _stop_sessions(self, should_stop: Callable[[CameraSession], bool]) -> None:
        with self._lock:
            for session in list(filter(should_stop, self._sessions.values())):
                self._sessions.pop(session.worker.table_id).stop()

    def _create_worker(self, table_id: str, config_name: str, *, is_phone: bool) -> CameraWorker:
        def save_config(config: CameraConfig) -> None:
            self._settings.set_camera_config(config_name, encode_camera_config(config))

        match_settings = self._games.tables.get(table_id).match.settings
        edition = match_settings.edition
        classifier = self._classifiers.load_classifier(match_settings.reader, edition)
        config = decode_camera_config(self._settings.get_camera_config(config_name))
        return CameraWorker(
            self._games,
            self.publisher,
            LiveAnalyzer(edition, classifier, config),
            table_id=table_id,
            camera_name=PHONE_CAMERA_NAME if is_phone else config_name,
            save_config=save_config,
            is_phone=is_phone,
        )
