"""Database format 1. format-1.sql is a dump written by the first release: never regenerate it."""

import hashlib
import json
import sqlite3
from contextlib import closing

import msgspec
import numpy as np
import pytest

from companion.rules.edition import ENGLISH, Edition
from companion.rules.events import Event
from companion.rules.game import GAMES, Corners
from companion.rules.match import Match
from companion.rules.reading import Doubt, DoubtKind, LooseTile
from companion.rules.results import Result
from companion.rules.settings import MatchSettings
from companion.store import records
from companion.store.database import DATABASE_FILE_NAME, Database
from companion.store.editions import EditionRepository
from companion.store.history import HistoryRepository
from companion.store.settings import CameraConfigRecord, SettingsRepository
from companion.store.submissions import SubmissionRepository
from companion.store.tables import TableRepository
from companion.store.word_lists import WordListRepository
from tests.matches import parse_event
from tests.stored_data import write_format_1_database

TABLE_ID = "dbb0f1c041"


@pytest.fixture
def database(tmp_path):
    write_format_1_database(tmp_path)
    with closing(Database(tmp_path)) as database:
        yield database


def test_table_is_replayed_and_accepts_events(database):
    tables = TableRepository(database)
    (table,) = tables.list_active()
    match = table.match
    assert (table.id, table.name, table.token, table.version) == (TABLE_ID, "Table 1", "table", 16)
    assert (match.win_counts, match.hand.bunch_count) == ({"A": 0, "B": 1, "C": 0}, 76)
    assert (match.settings.allowed, match.settings.reader) == ({"TIZ"}, "built-in")
    assert [(call.player, call.submission_id) for call in match.hand.calls] == [("B", 2)]
    tables.append_event(table, parse_event("win"))
    assert tables.get(TABLE_ID).match.win_counts == {"A": 0, "B": 2, "C": 0}


def test_submission_and_image_are_loaded(database):
    submissions = SubmissionRepository(database)
    stored = submissions.get(2)
    reading = stored.submission.reading
    (grid_reading,) = reading.grids
    assert grid_reading.grid.to_rows() == ["CAT"]
    assert grid_reading.outlines[0, 0] == ((0.1, 0.1), (0.2, 0.1), (0.2, 0.2), (0.1, 0.2))
    assert grid_reading.doubts == (Doubt(DoubtKind.LETTER, "A or O?", (0, 1), ("A", "O")),)
    assert reading.loose == (LooseTile("X", ((0.8, 0.8), (0.9, 0.8), (0.9, 0.9), (0.8, 0.9))),)
    assert (stored.image_id, stored.image_size) == (1, (8, 8))
    assert submissions.get_jpeg(TABLE_ID, 1).startswith(b"\xff\xd8")


def test_history_and_standings_are_loaded(database):
    history = HistoryRepository(database)
    results = [entry.result for entry in history.get_page(None)]
    assert [(result.ruling, result.bad_words) for result in results] == [
        ("win", ()),
        ("rotten", ("TIZ",)),
    ]
    assert {(result.doubted_words, result.held_count) for result in results} == {((), None)}
    assert [
        (
            item.player.name,
            item.played_count,
            item.win_count,
            item.rotten_count,
            item.fastest_seconds,
        )
        for item in history.list_standings()
    ] == [
        ("B", 1, 1, 0, 0.036039113998413086),
        ("C", 1, 0, 0, None),
        ("A", 1, 0, 1, None),
    ]


def test_word_list_edition_and_settings_are_loaded(database):
    word_lists, settings = WordListRepository(database), SettingsRepository(database)
    dictionary = word_lists.load_dictionary(TableRepository(database).get(TABLE_ID).match.settings)
    assert (dictionary.name, set(dictionary.words)) == ("words.txt", {"CAT", "TOE"})
    assert EditionRepository(database).get("mine") == Edition("mine", {"A": 50, "Ä": 50})
    assert settings.get_or_create_token("host_token") == "host"
    assert settings.get_last_game()["players"] == ["A", "B", "C"]


def test_camera_config_is_loaded_and_saved_in_stored_form(database):
    stored = {"mirrored": True, "bunch": [False, 0, 0.5, 1], "players": {"A": [0.5, 0, 1, 1]}}
    database.insert_row("settings", name="aim of Desk", value=json.dumps(stored))
    settings = SettingsRepository(database)
    record = settings.get_camera_config("Desk")
    assert record == CameraConfigRecord(True, (0, 0, 0.5, 1), {"A": (0.5, 0, 1, 1)})
    settings.set_camera_config("Copy", record)
    ((text,),) = database.execute("SELECT value FROM settings WHERE name = 'aim of Copy'")
    assert json.loads(text) == stored


@pytest.mark.parametrize(
    ("sql_table", "column", "value_type", "encode", "row_count"),
    [
        ("events", "event", Event, records.encode_json, 16),
        ("editions", "edition", Edition, records.encode_json, 1),
        ("results", "result", Result, records.encode_json, 2),
    ],
)
def test_values_are_encoded_as_stored(database, sql_table, column, value_type, encode, row_count):
    texts = [text for (text,) in database.execute(f"SELECT {column} FROM {sql_table}")]
    assert len(texts) == row_count
    for text in texts:
        assert json.loads(encode(msgspec.json.decode(text, type=value_type))) == json.loads(text)


@pytest.mark.parametrize("submission_id", [1, 2])
def test_submission_is_encoded_as_stored(database, submission_id):
    ((text,),) = database.execute("SELECT exhibit FROM exhibits WHERE id = ?", submission_id)
    encoded = records.encode_submission(records.decode_submission(text))
    assert json.loads(encoded) == json.loads(text)


def test_match_is_encoded_as_stored_with_default_reader(database):
    ((text,),) = database.execute("SELECT checkpoint FROM events WHERE seq = 11")
    expected = json.loads(text)
    expected["terms"]["reader"] = "built-in"
    assert json.loads(records.encode_match(records.decode_match(text))) == expected


def test_match_with_non_default_settings_round_trips():
    settings = MatchSettings(
        game=GAMES["appletters"].with_options(corners=Corners.EITHER_WAY),
        edition=Edition("mine", {"Ä": 60, "A": 60}, "finnish"),
        reader="Ours",
        dictionary="0123456789ab",
        allowed=frozenset({"ÄÄ"}),
        banned=frozenset({"AA"}),
        best_of=5,
        handicaps={"A": -2},
    )
    match = Match.create(settings, "AB")
    assert records.decode_match(records.encode_match(match)) == match


def test_numpy_floats_are_encoded_and_other_unknown_types_are_not():
    assert records.encode_json([np.float64(0.25)]) == "[0.25]"
    with pytest.raises(TypeError, match="cannot encode"):
        records.encode_json([np.int64(1)])


def test_migration_unites_spellings_and_adds_abandoned_hands(tmp_path):
    # Hand 2 is abandoned. A then leaves, rejoins as "a", and is awarded hand 3 at event 21.
    write_format_1_database(
        tmp_path,
        """
        INSERT INTO events (table_id, event, stands, echo)
        SELECT tables.id, value, 1, 0 FROM tables, json_each('[
            {"type": "abandon", "at": 1798913600},
            {"type": "leave", "player": "A"},
            {"type": "join", "player": "a"},
            {"type": "split"},
            {"type": "award", "player": "a"}
        ]');
        UPDATE events SET checkpoint = (
            SELECT json_set(checkpoint, '$.players', json('["B", "C", "a"]'), '$.hands', 2)
            FROM events WHERE seq = 11
        ) WHERE seq = 20;
        INSERT INTO results (table_id, seq, game, player, result, match)
        SELECT table_id, 21, game, 'a', json_set(result, '$.ruling', 'award', '$.hand', 3),
            (SELECT checkpoint FROM events WHERE seq = 20)
        FROM results WHERE id = 2;
        INSERT INTO word_lists VALUES ('newer', 'words.txt', X'646F67');
        """,
    )
    with closing(Database(tmp_path)) as database:
        history = HistoryRepository(database)
        entries = [
            (item.id, item.result.hand, item.result.ruling) for item in history.get_page(None)
        ]
        assert entries == [(3, 3, "award"), (4, 2, "abandon"), (2, 1, "win"), (1, 1, "rotten")]
        assert [entry.id for entry in history.get_page(None, before_id=3)] == [4, 2, 1]
        assert [
            (item.player.name, item.played_count, item.win_count, item.rotten_count)
            for item in history.list_standings()
        ] == [("B", 3, 1, 0), ("A", 3, 1, 1), ("C", 3, 0, 0)]
        assert TableRepository(database).get(TABLE_ID).match.win_counts == {"B": 1, "C": 0, "a": 1}
        assert WordListRepository(database).get("words.txt").id == "newer"


def insert_format_1_row(data_directory, table_name, *values):
    write_format_1_database(data_directory)
    with closing(sqlite3.connect(data_directory / DATABASE_FILE_NAME)) as connection, connection:
        placeholders = ", ".join("?" * len(values))
        connection.execute(f"INSERT INTO {table_name} VALUES ({placeholders})", values)


def test_stored_list_keeps_its_words_when_the_same_file_is_uploaded_again(tmp_path):
    data = b"AA AB AD AE\n"
    old_id = hashlib.sha256(data).hexdigest()[:12]
    insert_format_1_row(tmp_path, "word_lists", old_id, "twos.txt", data)
    with closing(Database(tmp_path)) as database:
        word_lists = WordListRepository(database)
        new_id, _ = word_lists.add("twos.txt", data, ENGLISH)
        assert [
            set(word_lists.load_dictionary(MatchSettings(dictionary=list_id)).words)
            for list_id in (old_id, new_id)
        ] == [{"AA"}, {"AA", "AB", "AD", "AE"}]


@pytest.mark.parametrize("name", ["spanish", "french", "dutch"])
def test_stored_edition_replaces_bundled_edition_of_same_name(tmp_path, name):
    edition = Edition(name, {"A": 60, "B": 40})
    insert_format_1_row(tmp_path, "editions", name, records.encode_json(edition))
    with closing(Database(tmp_path)) as database:
        editions = EditionRepository(database)
        assert editions.get(name) == edition
        assert [item for item in editions.list_all() if item.name == name] == [edition]
