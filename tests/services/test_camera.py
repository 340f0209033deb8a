import pytest

from companion.errors import ConflictError, InvalidInputError
from companion.live.camera_config import Area, CameraConfig
from companion.services.camera import CameraService
from companion.services.camera_config import decode_camera_config
from companion.services.classifiers import ClassifierService
from companion.store.camera_tokens import CameraTokenRepository
from companion.store.settings import CameraConfigRecord, SettingsRepository
from tests.matches import create_match


@pytest.fixture
def camera(games, database, tmp_path):
    settings, tokens = SettingsRepository(database), CameraTokenRepository(database)
    service = CameraService(games, settings, tokens, ClassifierService(tmp_path))
    yield service
    service.stop_all_sessions()


def test_new_session_replaces_running_one(camera, games, table_id):
    first = camera.start_session(table_id, "Desk")
    second = camera.start_session(table_id, "Desk")
    assert (first.is_running, camera.get_session(table_id, second.id)) == (False, second)
    with pytest.raises(ConflictError, match="taken over"):
        camera.get_session(table_id, first.id)
    camera.start_session(games.create_table(create_match()).id, "Desk")
    with pytest.raises(ConflictError, match="not on at this table"):
        camera.get_session(table_id)


def test_status_is_published_on_start_and_cleared_on_stop(camera, table_id):
    camera.start_session(table_id, None)
    assert camera.publisher.get_latest_update(table_id).status.camera_name == "The browser's camera"
    camera.stop_all_sessions()
    assert camera.publisher.get_latest_update(table_id).status is None


def test_config_is_stored_by_camera_name(camera, table_id):
    config = CameraConfig(True, Area(0, 0, 0.5, 1), frozendict(A=Area(0.5, 0, 1, 1)))
    camera.start_session(table_id, "Desk").worker.set_config(config)
    assert camera.start_session(table_id, "Other").worker.get_preview().config == CameraConfig()
    assert camera.start_session(table_id, "Desk").worker.get_preview().config == config


@pytest.mark.parametrize(
    ("record", "expected_message"),
    [
        (
            CameraConfigRecord(bunch=(0, 0, 2, 1)),
            "bunch must be [left, top, right, bottom] in [0, 1]; got [0, 0, 2, 1].",
        ),
        (
            CameraConfigRecord(players={"A": (1, 0, 0, 1)}),
            'players["A"] must be [left, top, right, bottom] in [0, 1], with left < right and '
            "top < bottom; got [1, 0, 0, 1].",
        ),
    ],
)
def test_invalid_area_error_names_field_and_value(record, expected_message):
    with pytest.raises(InvalidInputError) as error:
        decode_camera_config(record)
    assert str(error.value) == expected_message
