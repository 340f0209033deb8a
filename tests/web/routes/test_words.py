from unittest.mock import Mock

import pytest

from companion.rules.dictionary import import_word_list
from companion.store import word_lists
from tests.web.api_client import assert_error, get_inspection


def test_table_uses_its_word_list_and_house_words(host):
    uploaded = host.post("/api/word-lists", b"AA lava\nQI energy\nCAT pet\n", name="club.txt").json
    assert uploaded["summary"].startswith("Took 3 words")
    table_path = host.create_table(dictionary=uploaded["id"], allowed=["zo"], banned=["aa"])
    assert host.get(f"{table_path}/word", word="qi").json["definition"] == "energy"
    assert host.get(f"{table_path}/word", word="dog").json["valid"] is False
    assert host.get(f"{table_path}/two-letter-words").json["words"] == ["QI", "ZO"]
    assert host.get("/api/word", word="dog").json["valid"] is True


def test_uploaded_word_list_is_parsed_once(host, monkeypatch):
    monkeypatch.setattr(word_lists, "import_word_list", spy := Mock(wraps=import_word_list))
    table_path = host.create_table(dictionary=upload_word_list(host, b"cat\n"))
    assert host.get(f"{table_path}/word", word="cat").json["valid"] is True
    assert spy.call_count == 1


def test_word_list_is_parsed_again_after_cache_eviction(host):
    table_path = host.create_table(dictionary=upload_word_list(host, b"cat\n"))
    for index in range(word_lists.MAX_CACHED_DICTIONARIES):
        host.post("/api/word-lists", b"dog\n" * (index + 1), name=f"other {index}")
    assert host.get(f"{table_path}/word", word="cat").json["valid"] is True
    assert host.get(f"{table_path}/word", word="dog").json["valid"] is False


def test_new_word_list_with_same_name_does_not_affect_table(host):
    list_id = host.post("/api/word-lists", b"cat\n", name="ours").json["id"]
    table_path = host.create_table(dictionary=list_id)
    assert host.post("/api/word-lists", b"dog\n", name="ours").status_code == 200
    assert host.get(f"{table_path}/word", word="cat").json["valid"] is True
    assert host.get(f"{table_path}/word", word="dog").json["valid"] is False


def test_empty_word_list_is_not_stored(host):
    assert host.post("/api/word-lists", b"", name="empty").status_code == 400
    assert list_dictionary_ids(host) == ["bundled", "everyday"]


def test_custom_edition_sets_bunch_size(host):
    host.post("/api/editions", {"name": "travel", "tiles": "language: english\nA30 T20"})
    assert host.post_events(host.create_table("AB", edition="travel"), "split")["bunch"] == 8


def test_bundled_edition_cannot_be_replaced(host):
    assert_error(host.post("/api/editions", {"name": "English", "tiles": "A1 B1"}), 400, "taken")


def upload_word_list(host, data):
    return host.post("/api/word-lists", data, name="ours.txt").json["id"]


def list_dictionary_ids(host):
    return [word_list["id"] for word_list in host.get("/api/choices").json["dictionaries"]]


def test_uploaded_list_replaces_its_namesake_for_new_tables_only(host):
    old_path = host.create_table(dictionary=upload_word_list(host, b"cat\ncats"))
    new_id = upload_word_list(host, b"dog\ndogs")
    assert list_dictionary_ids(host) == ["bundled", "everyday", new_id]
    assert host.get("/api/last-game").json["dictionary"] == new_id
    new_path = host.create_table(dictionary="ours.txt")
    assert host.get(old_path).json["dictionary"] == "ours.txt"
    responses = [host.get(f"{path}/word", word="cat") for path in (old_path, new_path)]
    assert [response.json["valid"] for response in responses] == [True, False]


def test_same_bytes_under_another_name_are_a_separate_list(host):
    table_path = host.create_table(dictionary=(first_id := upload_word_list(host, b"cat\ncats")))
    second_id = host.post("/api/word-lists", b"cat\ncats", name="theirs.txt").json["id"]
    assert host.get(table_path).json["dictionary"] == "ours.txt"
    assert list_dictionary_ids(host) == ["bundled", "everyday", first_id, second_id]
    assert host.delete("/api/word-lists", name="theirs.txt").status_code == 200
    assert upload_word_list(host, b"cat\ncats") == first_id


def test_word_list_is_deleted_only_once_no_table_uses_it(host):
    table_path = host.create_table(dictionary=(list_id := upload_word_list(host, b"cat\ncats")))
    host.post(f"{table_path}/put-away", {})
    assert_error(host.delete("/api/word-lists", name=list_id), 409, "Table 1 uses ours.txt.")
    host.delete(table_path)
    assert host.delete("/api/word-lists", name="ours.txt").status_code == 200
    assert list_dictionary_ids(host) == ["bundled", "everyday"]
    assert_error(host.delete("/api/word-lists", name="bundled"), 404, "no uploaded word list")


def test_deleting_word_list_keeps_the_replaced_one_that_a_table_uses(host):
    table_path = host.create_table(dictionary=upload_word_list(host, b"cat\ncats"))
    upload_word_list(host, b"dog\ndogs")
    assert host.delete("/api/word-lists", name="ours.txt").status_code == 200
    assert host.get(f"{table_path}/word", word="cat").json["valid"] is True


def test_upload_reports_word_count_samples_and_skipped_lines(host):
    report = host.post("/api/word-lists", b"# Ours\nAA AB AD AE\nAG AH AI AL\n").json
    assert report["word_count"] == 8
    assert report["sample_words"] == ["AA", "AB", "AD", "AE", "AG", "AH", "AI", "AL"]
    sentence = 'Skipped 1 for a comment: "# Ours" (line 1).'
    assert report["skipped"] == [{"reason": "a comment", "count": 1, "sentence": sentence}]
    assert host.get("/api/word", word="ab", dictionary=report["id"]).json["valid"] is True


def test_lookup_has_definition_and_suggestions(host):
    assert host.get("/api/word", word="geese").json["definition"].startswith("plural of goose")
    assert host.get("/api/word", word="recieve").json["suggestions"][0] == "RECEIVE"


@pytest.mark.parametrize(("word", "has_definition"), [("za", True), ("shit", False)])
def test_rejected_word_has_definition_unless_offensive(host, word, has_definition):
    lookup = host.get("/api/word", word=word, dictionary="everyday").json
    assert (lookup["valid"], lookup["in_bundled"]) == (False, True)
    assert bool(lookup["definition"]) is has_definition


def inspect_grid(host, table_path, grid):
    host.post_events(table_path, "split,bananas A")
    return get_inspection(host.post(f"{table_path}/typed", {"grid": grid}))


def test_inspection_defines_only_rare_inoffensive_words(host):
    inspection = inspect_grid(host, host.create_table(), "QAT\n..W\n..A\n..TOE")
    assert inspection["verdict"] == "valid"
    definition = host.get("/api/word", word="qat").json["definition"]
    assert definition
    assert inspection["rare_words"] == [{"word": "QAT", "definition": definition}]


@pytest.mark.parametrize(("game", "expected_words"), [("bananagrams", ["ZA"]), ("challenge", [])])
def test_inspection_offers_bundled_word_only_if_allowing_it_helps(host, game, expected_words):
    table_path = host.create_table(dictionary="everyday", game=game)
    assert inspect_grid(host, table_path, "ZA")["in_bundled"] == expected_words


def test_everyday_is_refused_for_another_language(host):
    body = {"players": ["A", "B"], "edition": "french", "dictionary": "everyday"}
    assert_error(host.post("/api/games", body), 400, "The everyday dictionary is English.")


def test_entered_counts_keep_the_bundled_dictionary(host):
    def get_counts():
        editions = host.get("/api/choices").json["editions"]
        (edition,) = (edition for edition in editions if edition["name"] == "spanish")
        return dict(edition["editable_counts"])

    assert get_counts() == dict.fromkeys("ABCDEFGHIJKLMNÑOPQRSTUVWXYZ")
    host.post("/api/editions", {"name": "spanish", "tiles": "A30 Ñ5 O25"})
    assert [get_counts()[letter] for letter in "ABÑ"] == [30, 0, 5]
    state = host.post_events(table_path := host.create_table("AB", edition="spanish"), "split")
    assert (state["bunch"], state["dictionary"]) == (18, "Bundled Spanish")
    assert host.get(f"{table_path}/word", word="año").json["valid"] is True
