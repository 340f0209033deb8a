"""The host's operations on stored data: deleting it for good, and backing it up."""

from collections.abc import Collection
from pathlib import Path
from typing import IO

from companion.services.camera import CameraService
from companion.services.checks import CheckService
from companion.services.errors import ResourceInUseError
from companion.services.event_bus import SCOREBOARD_TOPIC
from companion.services.game import GameService
from companion.services.tile_sets import TileSetService
from companion.store.backups import BackupRepository
from companion.store.database import Database
from companion.store.players import PlayerRepository
from companion.store.settings import SettingsRepository
from companion.store.tournaments import TournamentRepository


class DataService:
    """When a deletion returns, no file in the data directory holds the deleted data."""

    def __init__(
        self,
        database: Database,
        data_directory: Path,
        games: GameService,
        camera: CameraService,
        checks: CheckService,
    ) -> None:
        self.backups = BackupRepository(database, data_directory)
        self._database = database
        self._games = games
        self._camera = camera
        self._checks = checks
        self._tile_sets = TileSetService(data_directory)
        self._players = PlayerRepository(database)
        self._settings = SettingsRepository(database)
        self._tournaments = TournamentRepository(database)

    def delete_table(self, table_id: str) -> None:
        self._delete_tables([self._games.tables.get(table_id).id])

    def delete_tournament(self, tournament_id: str) -> None:
        self._delete_tables(self._tournaments.list_table_ids(tournament_id))

    def delete_all_tables(self) -> None:
        self._delete_tables(self._games.tables.list_names())

    def delete_word_list(self, id_or_name: str) -> None:
        """Delete the list, with any unused lists that it replaced."""
        word_lists = self._games.word_lists
        with self._database.transaction():
            word_list = word_lists.get_uploaded(id_or_name)
            table_names = {
                settings.dictionary: table_name
                for table_name, settings in self._games.tables.list_settings()
            }
            if word_list.id in table_names:
                raise ResourceInUseError(table_names[word_list.id], word_list.name)
            word_lists.delete(word_list, kept_ids=table_names)
        self._database.erase_deleted_data()

    def delete_tile_set(self, name: str) -> None:
        with self._database.lock:
            tables = self._games.tables.list_settings()
            self._tile_sets.delete(name, [(table, settings.reader) for table, settings in tables])

    def restore_backup(self, source: IO[bytes]) -> None:
        """Replace the stored data by the backup in `source`, and update every open page."""
        topics = self._list_topics(self._games.tables.list_names())
        self.backups.restore_backup(source)
        # The camera's state refers to the events that were replaced.
        self._camera.stop_all_sessions()
        self._games.event_bus.publish(*topics)

    def _list_topics(self, table_ids: Collection[str]) -> list[str]:
        """Return the topics of every page that a change to `table_ids` may affect."""
        tournament_ids = [summary.id for summary in self._tournaments.list_summaries()]
        return [SCOREBOARD_TOPIC, *table_ids, *tournament_ids]

    def _delete_tables(self, table_ids: Collection[str]) -> None:
        topics = self._list_topics(table_ids)
        # A running camera would store its players' names again.
        self._camera.stop_sessions_at(table_ids)
        with self._database.transaction():
            all_ids = list(self._games.tables.list_names())
            if not all_ids or all_ids[-1] in table_ids:
                self._settings.set_last_game({})
            for table_id in table_ids:
                self._games.tables.delete(table_id)
            self._players.delete_unseated()
            self._settings.retain_players({seat.name for seat in self._players.list_seats()})
        self._checks.delete_table_checks(table_ids)
        self._games.event_bus.publish(*topics)
        self._database.erase_deleted_data()
