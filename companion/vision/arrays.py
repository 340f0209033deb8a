"""Array aliases. OpenCV's stubs do not track element types, so the first two cannot either."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type ImageArray = NDArray[Any]
"""uint8: (height, width, 3) in RGB order, or (height, width) in grayscale."""
type FloatArray = NDArray[Any]
type IndexArray = NDArray[np.integer]
type BoolArray = NDArray[np.bool_]
