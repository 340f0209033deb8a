"""The services and repositories of one app, which its routes share."""

from collections.abc import Collection
from pathlib import Path
from typing import cast

from flask import Flask, current_app
from werkzeug.local import LocalProxy

from companion.services.camera import CameraService
from companion.services.checks import CheckService
from companion.services.classifiers import ClassifierService
from companion.services.data import DataService
from companion.services.game import GameService
from companion.services.match_setup import MatchSetupService
from companion.services.photo_executor import PhotoExecutor, PhotoReader
from companion.services.scans import ScanService
from companion.services.tournaments import TournamentService
from companion.store.camera_tokens import CameraTokenRepository
from companion.store.database import Database
from companion.store.editions import EditionRepository
from companion.store.settings import SettingsRepository
from companion.web.certificate import CertificateStore
from companion.web.network import Network

EXTENSION_NAME = "companion"


class AppContext:
    def __init__(
        self,
        data_directory: Path,
        read_photo: PhotoReader,
        bind_address: str,
        allowed_hosts: Collection[str],
        camera_index: int | None,
    ) -> None:
        self.database = Database(data_directory)
        self.settings = SettingsRepository(self.database)
        self.editions = EditionRepository(self.database)
        self.games = GameService(self.database)
        self.tournaments = TournamentService(self.database, self.games)
        self.classifiers = ClassifierService(data_directory)
        self.match_setup = MatchSetupService(self.editions, self.games.word_lists, self.classifiers)
        self.photo_executor = PhotoExecutor(read_photo)
        self.checks = CheckService()
        self.scans = ScanService(self.photo_executor, self.checks, self.classifiers)
        self.camera = CameraService(
            self.games,
            self.settings,
            CameraTokenRepository(self.database),
            self.classifiers,
            camera_index,
        )
        self.data = DataService(self.database, data_directory, self.games, self.camera, self.checks)
        self.network = Network(bind_address, allowed_hosts)
        self.certificates = CertificateStore(data_directory)
        self.host_token = self.settings.get_or_create_token("host_token")
        self.guest_token = self.settings.get_or_create_token("guest_token")
        """Authorizes checks and word lookups, but no table."""

    def close(self) -> None:
        """Stop the cameras, and close the database."""
        self.camera.stop_all_sessions()
        self.database.close()


def get_context(app: Flask) -> AppContext:
    return cast(AppContext, app.extensions[EXTENSION_NAME])


context = cast(AppContext, LocalProxy(lambda: get_context(current_app)))
"""The current app's context. It is valid only during a request, and not in a streamed body."""
