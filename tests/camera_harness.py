"""Drives a CameraWorker and its table directly, with no server."""

from companion.live.camera_config import CameraConfig
from companion.rules.corrections import Correction, CorrectionType
from companion.services.camera_status import CameraStatusPublisher
from companion.services.camera_worker import CameraWorker
from tests.analyzer_stub import FRAME
from tests.matches import parse_event


class WorkerHarness:
    def __init__(self, games, table_id, analyzer):
        self.games, self.table_id = games, table_id
        self.analyzer, self.saved_configs = analyzer, []
        self.publisher = CameraStatusPublisher(games.event_bus)
        self.worker = CameraWorker(
            games,
            self.publisher,
            self.analyzer,
            table_id=table_id,
            camera_name="Desk",
            save_config=self.saved_configs.append,
        )

    @property
    def hand(self):
        return self.games.tables.get(self.table_id).match.hand

    @property
    def latest_update(self):
        return self.publisher.get_latest_update(self.table_id)

    def record_event(self, text, **event_fields):
        self.games.record_event(self.table_id, parse_event(text, **event_fields))

    def process_frame(self, frame=FRAME):
        """Return the status that is published for `frame`."""
        self.worker.process_frame(frame)
        return self.latest_update.status

    def mark_areas(self, **areas):
        self.worker.set_config(CameraConfig(players=frozendict(areas)))

    def get_submission(self):
        """Return the reading of the only open call."""
        return self.games.submissions.get(self.hand.get_call(None).submission_id).submission

    def get_verdict(self):
        settings = self.games.tables.get(self.table_id).match.settings
        return self.games.compute_verdict(self.get_submission(), settings)

    def choose_grid_with(self, row):
        self._correct_grid_with(row, CorrectionType.CHOOSE_GRID)

    def remove_grid_with(self, row):
        self._correct_grid_with(row, CorrectionType.REMOVE_GRID)

    def _correct_grid_with(self, row, correction_type):
        grids = self.get_submission().reading.grids
        index = next(index for index, grid in enumerate(grids) if row in grid.grid.to_rows())
        event = parse_event("show", submission_id=self.hand.get_call(None).submission_id)
        correction = Correction(correction_type, index)
        self.games.correct_reading(self.table_id, event, lambda: correction)
