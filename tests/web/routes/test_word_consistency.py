"""At a table, every view of a word applies the same dictionary, house words and minimum length."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from companion.services.camera_status import CameraStatusPublisher
from companion.services.camera_worker import CameraWorker
from companion.web.context import get_context
from companion.web.views.camera import serialize_preview
from tests.analyzer_stub import StubAnalyzer
from tests.readings import make_photo_reading
from tests.web.api_client import get_inspection

WORDS = st.sampled_from(["AT", "ZA", "QI", "YO", "XQ", "CAT", "SEZ", "LUZ", "OUI", "SUDOKU"])
HOUSE_WORDS = st.lists(WORDS, max_size=3)
WORD_SOURCES = [
    {},
    {"dictionary": "everyday"},
    {"dictionary": "club.txt"},
    {"edition": "spanish"},
    {"edition": "french"},
    {"edition": "dutch"},
]


@pytest.mark.parametrize("word_source", WORD_SOURCES, ids=str)
@settings(
    max_examples=15, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    word=WORDS,
    game=st.sampled_from(["bananagrams", "challenge", "pairs-in-pears", "appletters"]),
    allowed=HOUSE_WORDS,
    banned=HOUSE_WORDS,
    event_types=st.lists(st.sampled_from(["allow", "ban"]), max_size=2),
)
@example(word="AT", game="challenge", allowed=["AT"], banned=[], event_types=[])
@example(word="XQ", game="bananagrams", allowed=[], banned=["XQ"], event_types=["allow"])
def test_verdict_lookup_two_letter_list_and_practice_view_agree(
    host, word_source, word, game, allowed, banned, event_types
):
    host.post("/api/word-lists", b"xq\nat\nluz\n", name="club.txt")
    table_path = host.create_table(game=game, allowed=allowed, banned=banned, **word_source)
    games, analyzer = get_context(host.app).games, StubAnalyzer()
    analyzer.preview = make_photo_reading(word)
    worker = CameraWorker(
        games,
        CameraStatusPublisher(games.event_bus),
        analyzer,
        table_id=table_path.rpartition("/")[2],
        camera_name="Desk",
        save_config=[].append,
    )
    worker.set_practice_mode(True)
    host.post_events(table_path, "split,bananas A")
    host.post(f"{table_path}/typed", {"grid": word})
    for event_type in event_types:
        assert host.post_event(table_path, event_type, word=word.lower()).status_code == 200

    is_valid = host.get(f"{table_path}/word", word=word.lower()).json["valid"]
    expected_marks = ["good" if is_valid else "bad"]
    for view in (get_inspection(host.get(table_path)), serialize_preview(worker.get_preview())):
        assert [item["mark"] for item in view["words"]] == expected_marks
    two_letter_words = host.get(f"{table_path}/two-letter-words").json["words"]
    assert (word in two_letter_words) is (is_valid and len(word) == 2)
