import re
import string
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from companion.errors import InvalidInputError
from companion.rules.dictionary import LATEST_PARSER_VERSION, import_word_list
from companion.rules.edition import ENGLISH, FINNISH
from companion.rules.word_list import decoding, entries
from companion.rules.word_list.titles import WORD_COLUMN_PATTERN


def import_bytes(data, edition=ENGLISH):
    return import_word_list(data, "custom", edition, parser_version=LATEST_PARSER_VERSION)


def import_text(text, encoding="utf-8", edition=ENGLISH):
    return import_bytes(text.encode(encoding), edition)


@pytest.mark.parametrize(
    ("text", "expected_skipped_count"),
    [
        ("cat\ndog\nqi", 0),
        ("CAT\r\nDOG\r\nQI\r\n", 0),
        ("Cat\rDog\rQi", 0),
        ("cat\nDOG\nQi", 0),
        ("cat\n\n dog \nqi\ncat", 0),
        ("CAT a pet [n -S]\nDOG\ta pet\nQI life force", 0),
        ("CAT a pet\n\nDOG a pet\n\nQI life force", 0),
        ('"cat"\n"dog"\n"qi"', 0),
        ('[\n  "cat",\n  "dog",\n  "qi"\n]', 0),
        ("cat,12\ndog,7\nqi,1", 0),
        ("# ours\ncat # good\ndog\nqi", 1),
        ("Family Words (2019). 3 words.\n\nCAT\nDOG\nQI", 1),
        ("FAMILY WORDS\n\nCAT a pet\nDOG a pet\nQI life force", 1),
        ("Words\n\nCAT\nDOG\nQI", 1),
        ("Family words\nCAT\nDOG\nQI", 1),
        ("cat\ta pet\nice cream\ta pudding\ndog\ta pet\nqi\tlife force", 1),
        ("London\nTV\ncat\ncat's\ndog\nqi\nx-ray\n3d\nкот", 6),
        ("cat dog qi", 0),
        ("CAT DOG\nQI", 0),
        ("qi, cat, dog", 0),
        ("qi, ice cream, cat, and dog.", 1),
        ("qi; cat; dog;\ncat; qi", 0),
        ("Our words\nqi\tcat\tdog", 1),
        ("word,count\ncat,3\ndog,2\nqi,1", 1),
        ("English;Uses\ncat;3\ndog;2\nqi;1", 1),
        ("Details,Values\nword,count\ncat,3\ndog,2\nqi,1", 2),
        ("rank,word\n1,cat\n2,dog\n3,qi", 1),
        ("#,Word\n1,cat\n2,dog\n3,qi", 1),
        ("1\tcat\t90\n2\tdog\t80\n3\tqi\t70", 0),
        ("Our list,\n,\ntype,word\nnoun,cat\nnoun,dog\nnoun,qi", 2),
        ('word,definition\ncat,"a pet\nfurry"\ndog,pet\nqi,energy', 1),
        ("cat,noun\ndog,verb\nqi,noun", 0),
        ("word\ncat\ndog\nqi", 1),
        ("WORD COUNT\nCAT 3\nDOG 2\nQI 1", 1),
        ("1. cat\n2) dog\n3 qi", 0),
        ("1. cat   2. dog   3. qi", 0),
        ("- cat\n* dog\n• qi", 0),
        ("Spelling words\n1. cat\n2. dog\n3. qi", 1),
        ("my word list\ncat\ndog\nqi", 1),
        ("my word list\ncat a pet\ndog a pet\nqi life force", 1),
        ("NWL word list\nCAT\nDOG\nQI", 1),
        ("Club list\nUpdated: March\n-----\n\nCAT\nDOG\nQI", 3),
        ("Pets:\nCAT\nDOG\nOthers:\nQI", 2),
        ("cat\ndog\nlos angeles\nhot dog\nqi", 2),
        ("CAT\nDOG\nLOS ANGELES\nQI", 1),
        ("cat: a pet\ndog - a pet\nice cream: a pudding\nqi (energy)", 1),
        ("CAT#\nDOG+ a pet\nQI*", 0),
        ('["cat", "dog", "qi",]', 0),
        ('{"cat": 1, "dog": "a pet", "qi": 1}', 0),
        ('{"name": "ours", "words": ["cat", "dog", "qi"]}', 0),
        ('[{"id": 1, "word": "cat"}, {"word": "dog"}, {"word": "qi"}]', 0),
    ],
)
def test_word_list_formats_parse_to_the_same_words(text, expected_skipped_count):
    imported = import_text(text)
    assert set(imported.dictionary.words) == {"CAT", "DOG", "QI"}
    assert (imported.word_count, imported.skipped_entry_count) == (3, expected_skipped_count)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents_are_normalized_for_the_edition_in_each_encoding(encoding):
    assert set(import_text("äiti\nyö", encoding, FINNISH).dictionary.words) == {"ÄITI", "YÖ"}
    assert set(import_text("äiti\nyö", encoding, ENGLISH).dictionary.words) == {"AITI", "YO"}


def test_accented_tile_differs_from_its_base_letter():
    dictionary = import_text("sa\N{COMBINING DIAERESIS}de", edition=FINNISH).dictionary
    assert "SÄDE" in dictionary
    assert "SADE" not in dictionary


def test_definitions_are_not_normalized():
    dictionary = import_text("café\tA place for coffee, or thé\nqi").dictionary
    assert dictionary.get_definition("CAFE") == "A place for coffee, or thé"
    assert "QI" not in dictionary.definitions


def test_summary_reports_capitalized_lines():
    assert import_text("cat\ndog\nLondon").summary == (
        "Took 2 words and skipped 1 line (1 with capitals, taken for names or abbreviations)."
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"3\ncat/SM\ndog/SM\nqi\n", "Hunspell"),
        (b"SET UTF-8\nSFX S Y 4\n", "Hunspell"),
        ("кот\nдом".encode(), "english tiles can spell"),
        (b"%PDF-1.7\ncat\n", "not plain text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not plain text"),
    ],
)
def test_invalid_word_list_is_rejected(data, message):
    with pytest.raises(InvalidInputError, match=message):
        import_bytes(data)


def test_word_list_over_the_size_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_WORD_LIST_BYTES", 5)
    with pytest.raises(InvalidInputError, match="word list is over the limit"):
        import_text("cat\ndog")


@given(
    words=st.lists(
        st.text(string.ascii_lowercase, min_size=2, max_size=15).filter(
            lambda word: not WORD_COLUMN_PATTERN.fullmatch(word)
        ),
        min_size=1,
    ),
    template=st.sampled_from(["{}", " {} ", '"{}",', "{}\ta definition", "{},12", "{} # note"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_generated_word_list_parses_to_its_words(words, template, newline, encoding):
    imported = import_text(newline.join(map(template.format, words)), encoding)
    expected_words = set(map(str.upper, words))
    assert imported.dictionary.words == expected_words
    assert (imported.word_count, imported.skipped_entry_count) == (len(expected_words), 0)


@given(st.text('12 \t"#,\r\n'))
def test_word_list_without_letters_is_rejected(text):
    with pytest.raises(InvalidInputError, match=r"is empty|No line holds a word"):
        import_text(text)


@example(b"cat", True)
@given(
    st.binary() | st.text().map(str.encode) | st.text('aBé \t"#,\r\n').map(str.encode),
    st.just(False),
)
def test_arbitrary_bytes_raise_only_invalid_input_error(data, must_parse):
    try:
        words = import_bytes(data).dictionary.words
    except InvalidInputError:
        assert not must_parse
    else:
        assert re.fullmatch("[A-Z]+", "".join(words))


@pytest.mark.parametrize(
    "text",
    [
        "AA AB AD\nBA BE\nQI",
        "qi be ba\naa ad ab",
        "Two-letter words\nAA AB AD\n\nBA BE\n\nQI",
        "A: AA AB AD\nB: BA BE\nQ: QI",
        "AA,AB\nAD,BA\nBE,QI",
        "AA AB AD\nBA\nBE\nQI#",
    ],
)
def test_rows_of_two_letter_words_have_no_definitions(text):
    dictionary = import_text(text).dictionary
    assert dictionary.words == {"AA", "AB", "AD", "BA", "BE", "QI"}
    assert dictionary.definitions == {}


@pytest.mark.parametrize(
    "text",
    [
        'word,definition\ncat,"a small, furry pet"',
        "meaning;rank;word\na small, furry pet;1;cat",
        "cat,a small, furry pet\ndog,a loyal pet",
        "1. cat - a small, furry pet",
        "CAT a small, furry pet",
        '[{"word": "cat", "definition": "a small, furry pet"}]',
    ],
)
def test_definition_is_extracted(text):
    assert import_text(text).dictionary.definitions["CAT"] == "a small, furry pet"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"# ours\nqi life force\nza pizza", 'Line 2: "qi life force" may be several words'),
        (b"qi,energy\nza,pizza", 'Line 1: "qi,energy" may be two words'),
        (b'cat,a pet\ndog,"a pet\nqi,energy', "Line 2: a quotation mark is never closed"),
        (b'["cat",\n"dog" "qi"]', "Line 2: this is not valid JSON"),
        ("talo\nsäde".encode("mac_roman"), "Line 2: .* Save it as UTF-8"),
        ("casa\nniño".encode("mac_roman"), "Line 2: .* Save it as UTF-8"),
        ("TALO\nPÖYTÄ".encode("mac_roman"), "Line 2: .* Save it as UTF-8"),
    ],
)
def test_ambiguous_word_list_is_rejected_with_its_line_number(data, message):
    with pytest.raises(InvalidInputError, match=message):
        import_bytes(data)


def test_report_has_sample_words_and_the_reason_for_each_skipped_line():
    imported = import_text("Our list\n\nqi\ncat\nice cream\nx-ray\nRome\ndog\nкот")
    assert imported.sample_words == ["CAT", "DOG", "QI"]
    assert [group.sentence for group in imported.skipped] == [
        'Skipped 1 for a title or header: "Our list" (line 1).',
        'Skipped 1 for more than one word: "ice cream" (line 5).',
        'Skipped 1 for not letters only: "x-ray" (line 6).',
        'Skipped 1 for capitals, taken for a name or abbreviation: "Rome" (line 7).',
        'Skipped 1 for a letter that has no tile: "КОТ" (line 9).',
    ]


@pytest.mark.parametrize(
    ("data", "expected_words"),
    [
        (b"word,count\ncat,1", {"WORD", "CAT"}),
        (b"qi life force\nza pizza", {"QI", "ZA"}),
        (b"AA AB\nBA BE", {"AA", "BA"}),
        (b"Family words\nCAT\nQI#", {"CAT"}),
    ],
)
def test_version_1_parser_keeps_the_words_of_stored_lists(data, expected_words):
    imported = import_word_list(data, "stored", ENGLISH, parser_version=1)
    assert imported.dictionary.words == expected_words


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r\r\n", "\r", "\N{LINE SEPARATOR}"])
@pytest.mark.parametrize("batch_length", [1, 50, 10**6])
def test_result_is_independent_of_batch_boundaries(newline, batch_length, monkeypatch):
    monkeypatch.setattr(decoding, "_BATCH_LENGTH", batch_length)
    monkeypatch.setattr(entries, "_BATCH_WORD_COUNT", batch_length)
    words = list(map("".join, product("gfedcba", repeat=3)))
    lines = [*words, "Rome", "x-ray", "кот", "qi: energy", "", "Oslo", *words[:60]]
    imported = import_text(newline.join(lines))
    assert list(imported.dictionary.words) == sorted(map(str.upper, [*words, "qi"]))
    assert imported.dictionary.definitions == {"QI": "energy"}
    assert [group.examples for group in imported.skipped] == [
        [(345, "x-ray")],
        [(344, "Rome"), (349, "Oslo")],
        [(346, "КОТ")],
    ]


def test_long_whitespace_in_numbered_line_is_parsed_in_linear_time():
    imported = import_text(f"1. cat: a{' ' * 300_000}pet\n2. dog: a pet")
    assert imported.dictionary.words == {"CAT", "DOG"}
