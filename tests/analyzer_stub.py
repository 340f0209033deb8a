"""A stub for the live analyzer, which returns preset results."""

import numpy as np

from companion.live.analyzer import StableReading, WaitReason
from companion.live.camera_config import CameraConfig
from companion.live.sources import Frame
from tests.readings import make_photo_reading

FRAME = Frame(0.0, np.zeros((48, 64, 3), np.uint8))
READING = make_photo_reading("CAT")


class StubAnalyzer:
    def __init__(self):
        self.config, self.frame = CameraConfig(), FRAME
        self.grid_result = StableReading(READING, FRAME.image)
        self.preview = READING
        self.bunch_result = WaitReason.MOVING
        self.is_idle, self.is_bunch_area_bare, self.camera_motion_time = False, False, -np.inf

    def process_frame(self, frame):
        self.frame = frame

    def invalidate_reading(self):
        pass

    def read_grids(self, *, should_wait):
        return self.grid_result

    def count_bunch(self, *, should_wait):
        return self.bunch_result

    def get_preview(self):
        return self.preview

    def get_advice(self):
        return []
