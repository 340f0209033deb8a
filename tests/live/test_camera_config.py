import json

import msgspec
import numpy as np
import pytest

from companion.live.camera_config import Area, CameraConfig


def decode_config(text):
    return msgspec.json.decode(text, type=CameraConfig)


def test_json_round_trip_preserves_stored_form():
    text = '{"mirrored": true, "bunch": [0, 0, 0.5, 1], "players": {"A": [0.5, 0, 1, 1]}}'
    config = decode_config(text)
    assert config == CameraConfig(True, Area(0, 0, 0.5, 1), frozendict(A=Area(0.5, 0, 1, 1)))
    assert json.loads(msgspec.json.encode(config)) == json.loads(text)


def test_defaults_are_encoded():
    encoded = msgspec.json.encode(decode_config("{}"))
    assert encoded == b'{"mirrored":false,"bunch":null,"players":{}}'


@pytest.mark.parametrize(
    "area", ["[0, 0, 2, 1]", "[1, 0, 0, 1]", "[0, 0.5, 1, 0.5]", "[-0.1, 0, 1, 1]"]
)
def test_range_error_names_field_and_value(area):
    with pytest.raises(msgspec.ValidationError) as error:
        decode_config(f'{{"bunch": {area}}}')
    assert str(error.value).endswith(f"; got {area} - at `$.bunch`")


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('{"bunch": [0, 0, 1]}', "at least length 4"),
        ('{"bunch": [0, 0, 1, 1, 1]}', "at most length 4"),
        ('{"zoom": 2}', "unknown field `zoom`"),
    ],
)
def test_malformed_config_is_rejected(text, expected_message):
    with pytest.raises(msgspec.ValidationError, match=expected_message):
        decode_config(text)


def test_flip_mirrors_every_area():
    config = CameraConfig(False, Area(0, 0.1, 0.25, 0.9), frozendict(A=Area(0.5, 0, 1, 1)))
    expected = CameraConfig(True, Area(0.75, 0.1, 1, 0.9), frozendict(A=Area(0, 0, 0.5, 1)))
    assert config.flip() == expected


def test_flip_keeps_very_narrow_area_valid():
    assert Area(0, 0, 1e-20, 1).flip() == Area(np.nextafter(1, 0), 0, 1, 1)


def test_contains_includes_boundary():
    points = np.array([[0.25, 0.5], [0.5, 1], [0.51, 0.5], [0.25, 0.4]])
    assert Area(0, 0.5, 0.5, 1).contains(points).tolist() == [True, True, False, False]
