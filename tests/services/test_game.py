import pytest

from companion.errors import ConflictError, InvalidInputError, NotFoundError, StorageError
from companion.live.bunch_count import BunchCount, CountObstacle
from companion.rules.corrections import Correction, CorrectionType
from companion.rules.edition import FINNISH
from companion.services.event_bus import SCOREBOARD_TOPIC
from companion.store.submissions import StoredImage
from tests.matches import create_match, parse_event
from tests.readings import make_typed_reading

READING = make_typed_reading("CAT ..I ..Z")


def record_events(games, table_id, events):
    for text in events.split(","):
        games.record_event(table_id, parse_event(text))


def get_hand(games, table_id):
    return games.tables.get(table_id).match.hand


def test_retried_event_is_applied_once_even_after_undo(games, table_id):
    peel = parse_event("peel", id="once")
    bunch_counts = []
    for event in (peel, peel, parse_event("undo"), peel):
        games.record_event(table_id, event)
        bunch_counts.append(get_hand(games, table_id).bunch_count)
    assert bunch_counts == [100, 100, 102, 102]


def test_event_for_earlier_hand_is_rejected(games, table_id):
    record_events(games, table_id, "abandon, split")
    with pytest.raises(ConflictError, match="another hand"):
        games.record_event(table_id, parse_event("peel", hand_number=1))


def test_only_accepted_events_are_published(games, table_id):
    event_bus = games.event_bus
    subscriptions = [event_bus.subscribe(topic) for topic in (table_id, SCOREBOARD_TOPIC, "other")]

    def poll_subscriptions():
        return [event_bus.wait_for_change(subscription, 0) for subscription in subscriptions]

    poll_subscriptions()
    with pytest.raises(ConflictError):
        record_events(games, table_id, "win")
    assert poll_subscriptions() == [False, False, False]
    record_events(games, table_id, "peel")
    assert poll_subscriptions() == [True, True, False]


def test_table_with_no_dictionary_is_not_created(games):
    with pytest.raises(InvalidInputError, match="needs a word list"):
        games.create_table(create_match(edition=FINNISH))
    assert games.get_scoreboard().tables == []


def test_ruling_adds_history_and_undo_removes_it(games, table_id):
    record_events(games, table_id, "bananas A")
    games.submit_reading(table_id, parse_event("show"), READING)
    record_events(games, table_id, "rotten")
    results = [entry.result for entry in games.history.get_page(table_id)]
    assert [(item.player, item.ruling, item.good_words, item.bad_words) for item in results] == [
        ("B", "last_standing", (), ()),
        ("A", "rotten", ("CAT",), ("TIZ",)),
    ]
    record_events(games, table_id, "undo")
    assert (games.history.get_page(None), games.history.list_standings()) == ([], [])


def test_grid_is_not_loaded_without_open_call_or_for_retry(games, table_id):
    def fail_on_load(_settings):
        pytest.fail("load_grid was called")

    event = parse_event("show", id="once")
    with pytest.raises(ConflictError, match="open call"):
        games.submit_grid(table_id, event, fail_on_load)
    record_events(games, table_id, "bananas A")
    games.submit_grid(table_id, event, lambda _: (READING, None))
    games.submit_grid(table_id, event, fail_on_load)
    assert get_hand(games, table_id).get_call("A").tile_count == 5


def test_grid_is_not_attached_to_call_opened_while_loading(games, table_id):
    def replace_call(_settings):
        record_events(games, table_id, "resume, bananas B")
        return READING, StoredImage(b"jpeg", (8, 8))

    record_events(games, table_id, "bananas A")
    with pytest.raises(ConflictError, match="A has no open call"):
        games.submit_grid(table_id, parse_event("show"), replace_call)
    with pytest.raises(NotFoundError):
        games.submissions.get_jpeg(table_id, 1)


def test_correction_applies_only_to_latest_submission(games, table_id):
    record_events(games, table_id, "bananas A")
    games.submit_reading(table_id, parse_event("show"), READING, StoredImage(b"jpeg", (8, 8)))
    event = parse_event("show", submission_id=1)
    correction = Correction(CorrectionType.SET_TILE, cell=(2, 2), letter="N")
    games.correct_reading(table_id, event, lambda: correction)
    stored = games.submissions.get(get_hand(games, table_id).get_call("A").submission_id)
    assert (stored.submission.reading, stored.image_id) == (make_typed_reading("CAT ..I ..N"), 1)
    with pytest.raises(ConflictError, match="just changed"):
        games.correct_reading(table_id, event, lambda: correction)


@pytest.mark.parametrize(
    ("tile_count", "obstacle", "expected"),
    [(7, None, (True, 7)), (7, CountObstacle.HEAPED, (False, 102)), (0, None, (False, 102))],
)
def test_only_exact_positive_photo_count_is_recorded(
    games, table_id, tile_count, obstacle, expected
):
    count = BunchCount((None,) * tile_count, obstacle)
    is_recorded = games.record_photo_count(table_id, parse_event("set_bunch"), count)
    assert (is_recorded, get_hand(games, table_id).bunch_count) == expected


def test_scoreboard_sums_wins_of_active_tables_in_numeric_order(games):
    table_ids = [games.create_table(create_match("AB")).id for _ in range(11)]
    for table_id in table_ids[:3]:
        record_events(games, table_id, "split, award B")
    games.archive_table(table_ids[0])
    scoreboard = games.get_scoreboard()
    assert [table.id for table in scoreboard.tables] == table_ids[1:]
    assert scoreboard.win_counts == [("B", 2), ("A", 0)]


def test_full_disk_rejects_event_and_keeps_earlier_ones(database, games, table_id):
    database.execute("PRAGMA max_page_count = 1")
    recorded_ids = []

    def peel_until_error():
        while True:
            event_id = f"{len(recorded_ids):0200}"
            games.record_event(table_id, parse_event("peel", id=event_id))
            recorded_ids.append(event_id)

    with pytest.raises(StorageError, match="disk is full"):
        peel_until_error()
    database.execute("PRAGMA max_page_count = 100000")
    record_events(games, table_id, "dump")
    assert recorded_ids
    assert get_hand(games, table_id).bunch_count == 100 - 2 * len(recorded_ids)
