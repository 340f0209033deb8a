import numpy as np
import pytest

from companion.vision.geometry import decode_axes, encode_axes, make_rotation


def test_axes_encoding_is_invariant_under_quarter_turns_and_invertible():
    rotated = np.array([[30.0, 7], [-4, 18]]) @ make_rotation(np.arange(4) * np.pi / 2)

    encoded = encode_axes(rotated)

    assert encoded == pytest.approx(np.tile(encoded[0], (4, 1)))
    assert np.abs(rotated - decode_axes(encoded[:1])).max((1, 2)).min() < 1e-6
