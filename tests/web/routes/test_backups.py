import sqlite3
from contextlib import closing

import pytest

from companion.store.database import DATABASE_FILE_NAME
from companion.web.app import create_app
from companion.web.context import get_context
from tests.stored_data import write_format_1_database
from tests.web.api_client import ApiClient, assert_error, get_inspection


def download_backup(host):
    with host.get("/api/backup") as response:
        return response.data


def edit_database(data, script, directory):
    """Return the SQLite file `data` after running `script` on it."""
    (path := directory / "edited").write_bytes(data)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path.read_bytes()


def test_backup_moves_everything_to_another_data_directory(host, reader, tmp_path, blank_jpeg):
    host.post("/api/word-lists", b"cat\ntoe", name="ours")
    table_path = host.create_table(dictionary="ours")
    host.post_events(table_path, "split,award B,split,bananas A")
    photo_url = get_inspection(host.post(f"{table_path}/photo", blank_jpeg))["photo"]["url"]
    (tmp_path / "tile-sets").mkdir()
    (tmp_path / "tile-sets" / "ours.json").write_bytes(b"{}")
    other_app = create_app(tmp_path / "other", reader)
    with closing(get_context(other_app)) as other_context:
        other_host = ApiClient(other_app, other_context.host_token)

        assert other_host.post("/api/backup", download_backup(host)).json == {"tables": 1}

        for path in ("/api/history", "/api/standings", "/api/last-game", photo_url):
            assert other_host.get(path).data == host.get(path).data
        guest = ApiClient(other_app, host.invite_guest(table_path).token)
        assert guest.get(table_path).json | {"version": 0} == host.get(table_path).json | {
            "version": 0
        }
        assert other_context.settings.get_or_create_token("host_token") == other_host.token
    assert (tmp_path / "other" / "tile-sets" / "ours.json").read_bytes() == b"{}"


def test_restore_advances_versions_keeps_links_revoked_and_saves_a_copy(host, table_path, tmp_path):
    host.post_events(table_path, "split,peel")
    backup, revoked_guest = download_backup(host), host.invite_guest(table_path)
    host.post(f"{table_path}/token", {})
    version = host.post_events(table_path, "award A")["version"]

    host.post("/api/backup", backup)

    state = host.get(table_path).json
    assert (state["wins"]["A"], state["bunch"], state["version"]) == (0, 78, version + 1)
    assert_error(host.post_event(table_path, "undo", version=version), 409, "a restored backup")
    assert revoked_guest.get(table_path).status_code == 401
    (copy_path,) = (tmp_path / "backups").iterdir()
    host.post("/api/backup", copy_path.read_bytes())
    assert host.get(table_path).json["wins"]["A"] == 1


def test_database_of_first_release_can_be_restored(host, tmp_path):
    write_format_1_database(tmp_path / "old")
    host.post("/api/backup", (tmp_path / "old" / DATABASE_FILE_NAME).read_bytes())
    assert host.get_standings("hands") == {"A": (0,), "B": (1,), "C": (0,)}


@pytest.mark.parametrize(
    ("script", "expected_error"),
    [
        ("PRAGMA application_id = 7", "It is another program's database."),
        ("PRAGMA user_version = 99", "from a newer companion"),
        ("DROP TABLE seats", "It is damaged."),
        ("UPDATE tables SET opening = '{}'", "It is damaged."),
        ("INSERT INTO tile_set_files VALUES ('../ours.json', X'00')", "It is damaged."),
    ],
)
def test_unusable_backup_changes_nothing(host, table_path, tmp_path, script, expected_error):
    backup = edit_database(download_backup(host), script, tmp_path)
    expected_state = host.post_events(table_path, "split")
    assert_error(host.post("/api/backup", backup), 400, expected_error)
    assert host.get(table_path).json == expected_state


@pytest.mark.parametrize(
    ("byte_count", "expected_error"), [(0, "not a backup"), (20_000, "damaged")]
)
def test_truncated_backup_changes_nothing(host, table_path, byte_count, expected_error):
    response = host.post("/api/backup", download_backup(host)[:byte_count])
    assert_error(response, 400, expected_error)
    assert host.get(table_path).status_code == 200
