"""After a deletion, no file in the data directory holds the data, while the app is still open."""

import pytest

from companion.store.settings import CameraConfigRecord
from companion.web.context import get_context
from tests.stored_data import find_files_containing, write_format_1_database
from tests.web.api_client import get_inspection


@pytest.fixture
def tmp_path(tmp_path):
    """Start from a directory that needs a migration, so that it has a backup copy."""
    write_format_1_database(tmp_path, """UPDATE tables SET name = 'Migrated table';""")
    return tmp_path


@pytest.mark.parametrize("deletes_all", [False, True])
def test_deleted_names_and_photos_leave_no_trace(app, host, tmp_path, blank_jpeg, deletes_all):
    kept_path = host.create_table(["Kept", "B"])
    table_path = host.create_table(["Xavier", "Yolanda"], handicaps={"Xavier": 1})
    host.post_events(table_path, "split,bananas Xavier")
    photo_url = get_inspection(host.post(f"{table_path}/photo", blank_jpeg))["photo"]["url"]
    host.post_events(table_path, "win")
    host.post_event(table_path, "rename", player="Yolanda", name="Zebedee")
    settings, area = get_context(app).settings, (0, 0, 1, 1)
    settings.set_camera_config("Desk", CameraConfigRecord(True, None, {"Xavier": area, "B": area}))
    traces = [b"Xavier", b"xavier", b"Yolanda", b"Zebedee", host.get(photo_url).data[:400]]
    assert all(find_files_containing(tmp_path, trace) for trace in traces)
    assert "before-format-3.sqlite3" in find_files_containing(tmp_path, b"Migrated table")

    assert host.delete("/api/games" if deletes_all else table_path).status_code == 200

    assert [find_files_containing(tmp_path, trace) for trace in traces] == [[]] * len(traces)
    assert host.get("/api/last-game").json == {}
    expected_files = [] if deletes_all else ["companion.sqlite3"]
    assert find_files_containing(tmp_path, b"Migrated table") == expected_files
    assert host.get(kept_path).status_code == (404 if deletes_all else 200)
    expected_areas = {} if deletes_all else {"B": area}
    assert settings.get_camera_config("Desk") == CameraConfigRecord(True, None, expected_areas)


def test_deleting_a_table_deletes_only_its_checks(host, table_path, blank_jpeg):
    photo_urls = [
        host.post(f"{path}/checks/photo", blank_jpeg).json["photo"]["url"]
        for path in (table_path, host.create_table(), "/api")
    ]
    host.delete(table_path)
    assert [host.get(url).status_code for url in photo_urls] == [404, 200, 200]


def test_deleting_an_older_table_keeps_the_last_game(host, table_path):
    host.create_table("XY")
    host.delete(table_path)
    assert host.get("/api/last-game").json == {"players": ["X", "Y"]}


def test_deleted_word_list_leaves_no_trace(host, tmp_path):
    for data in (b"aardvark\ncats", b"aardwolf\ncats"):
        host.post("/api/word-lists", data, name="ours")
    assert find_files_containing(tmp_path, b"aard")
    host.delete("/api/word-lists", name="ours")
    assert find_files_containing(tmp_path, b"aard") == []
