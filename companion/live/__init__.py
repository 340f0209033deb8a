"""Live video analysis: takes frames, and returns a reading whenever the tiles are stationary."""

import os

MAX_CAMERA_INDEX = 99
"""OpenCV interprets an index of 100 or more as a capture backend ID."""

# This shortens a camera's start-up on Windows. It must be set before cv2 is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
