"""The shipped models: their inputs, their outputs, and loading them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from companion.vision.arrays import FloatArray
from companion.vision.scorers import Scorers, load_scorers

MODEL_DIRECTORY = Path(__file__).parent.parent / "data"
SCORERS_FILE_NAME = "scorers.json"

DETECTOR_STRIDE = 4
"""Input pixels per pixel of the detector's output maps."""
DETECTOR_BLOCK_PX = 16
"""The width and height of the detector's input are multiples of this."""
TILE_CHANNEL, OFFSET_CHANNELS, AXES_CHANNELS, HEAP_CHANNEL = 0, slice(1, 3), slice(3, 8), 8
"""The detector's outputs: a logit, the offset to the tile's center in strides, and its axes.

The back detector adds the logit of a heap.
"""
DETECTOR_LOG_OFFSET, OCCLUSION_LOG_OFFSET = 24, 16
"""The `to_log_color` offsets of these networks' inputs."""
MEAN_LOG_SIZE = 3.1
"""Subtracted from the first encoded axes value, so that the detector's target is near 0."""
BACK_TILE_PX = 22
"""The only tile size that the back detector is trained on."""
OCCLUSION_TILE_PX, OCCLUSION_BLOCK_PX = 16, 32
"""The occlusion network's tile size, and what its input's width and height are multiples of.

Its inputs are log colors, a mask of the detected tiles and a mask of the photo. Its outputs, at
DETECTOR_STRIDE, are the logits of an occluder and of a tile that is missing from the mask.
"""

LATIN_LETTERS, FOREIGN_LETTER = "ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÅÜÑÉÆØ", "?"
CLASSIFIER_LETTERS = LATIN_LETTERS + FOREIGN_LETTER
"""FOREIGN_LETTER is any other letter, and also the mirror image of one such as R."""
HOMOGLYPHS = str.maketrans("АВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEKMHOPCTXABEZHIKMNOPTYX")
"""Maps Cyrillic and Greek letters to the Latin letters that have the same shape."""
FACE_DOWN_CLASS = 4 * len(CLASSIFIER_LETTERS)
"""The classes before it are each letter at 0 to 3 quarter turns clockwise."""
UNCLEAR_CLASS = FACE_DOWN_CLASS + 1
"""A tile whose letter is occluded or cut off."""
BACKGROUND_CLASS = UNCLEAR_CLASS + 1
CROP_PX, CROP_SPAN = 40, 1.25
"""The classifier's input size, in pixels and in tiles."""

type Network = Callable[[FloatArray], FloatArray]
"""Maps an input batch to an output batch."""


@dataclass(frozen=True)
class Models:
    detector: Network
    classifier: Network
    back_detector: Network
    occlusion: Network
    scorers: Scorers


class OnnxNetwork:
    """A thread-safe network that reads its file on the first call."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._network: cv2.dnn.Net | None = None

    def __call__(self, batch: FloatArray) -> FloatArray:
        with self._lock:
            if self._network is None:
                # From bytes, because OpenCV cannot open a non-ASCII path on Windows.
                self._network = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
            self._network.setInput(np.ascontiguousarray(batch))
            return self._network.forward()


@cache
def load_models(directory: Path = MODEL_DIRECTORY) -> Models:
    # After each matrix product, idle BLAS threads spin on the cores that the networks need.
    threadpool_limits(1, "blas")
    return Models(
        detector=OnnxNetwork(directory / "detector.onnx"),
        classifier=OnnxNetwork(directory / "classifier.onnx"),
        back_detector=OnnxNetwork(directory / "back_detector.onnx"),
        occlusion=OnnxNetwork(directory / "occlusion.onnx"),
        scorers=load_scorers(directory / SCORERS_FILE_NAME),
    )
