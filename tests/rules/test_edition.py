import msgspec
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from companion.errors import InvalidInputError
from companion.rules.edition import DUTCH, ENGLISH, FINNISH, FRENCH, SPANISH, Edition, parse_edition


def test_built_in_editions_have_144_tiles():
    assert (ENGLISH.tile_count, len(ENGLISH.alphabet)) == (144, 26)
    assert (FINNISH.tile_count, len(FINNISH.alphabet)) == (144, 22)


@pytest.mark.parametrize("edition", [SPANISH, FRENCH, DUTCH])
def test_edition_with_unknown_counts_has_144_tiles_in_each_stored_form(edition):
    text = " ".join(f"{letter}{count}" for letter, count in edition.counts.items())
    decoded = msgspec.json.decode(msgspec.json.encode(edition), type=Edition)
    for copy in (edition, decoded, parse_edition(text, "tile set")):
        assert (copy.tile_count, copy.has_known_counts) == (144, False)
        assert min(copy.counts.values()) >= 144
    assert ENGLISH.has_known_counts


@pytest.mark.parametrize(
    "text",
    [
        "A12 Ñ2",
        "a 12\r\nñ 2\r\n",
        "# ours\nA: 12, N\N{COMBINING TILDE} = 2, W0",
        '"A","12"\n"Ñ","2"\n,\n',
        "Letter\tCount\nA\t12\nÑ\t2",
        "Our set\n\ncount,points,letter\n12,1,A\n2,8,Ñ",
        "sep=;\nLetter;Count;Notes\nA;12.0;one is chipped\nÑ;2;\nTotal;14;",
    ],
)
def test_edition_formats_parse_to_the_same_counts(text):
    assert parse_edition(text, "custom").counts == {"A": 12, "Ñ": 2}


def test_name_and_language_are_parsed():
    edition = parse_edition("Name: Big pouch\nlanguage = English\nA1 B1", "file")
    assert (edition.name, edition.language) == ("Big pouch", "english")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at least two letters"),
        ("A1\nB", 'Line 2: "B" is not a letter and a count'),
        ("A1 CH2", '"C" is not a letter and a count'),
        ("A1 B-2", "Line 1"),
        ("A1 a2", "A is listed twice"),
        ("A999 B999", "has 1,998 tiles; the limit is 1,000"),
    ],
)
def test_invalid_edition_is_rejected(text, message):
    with pytest.raises(InvalidInputError, match=message):
        parse_edition(text, "custom")


@pytest.mark.parametrize(
    ("edition", "word", "expected_spelling"),
    [
        (ENGLISH, "café", "CAFE"),
        (ENGLISH, "cafe\N{COMBINING ACUTE ACCENT}", "CAFE"),
        (ENGLISH, "œuvre", "OEUVRE"),
        (ENGLISH, "straße", "STRASSE"),
        (FINNISH, "a\N{COMBINING DIAERESIS}iti", "ÄITI"),
        (SPANISH, "pingüiñó", "PINGUIÑO"),
        (FINNISH, "šakki", "SAKKI"),
        (parse_edition("Е1 Ж1 И1 Й1", "russian"), "ёжий", "ЕЖИЙ"),
        (parse_edition("Ο1 Σ1 Δ1", "greek"), "οδός", "ΟΔΟΣ"),
        (parse_edition("I1 İ1 K1", "turkish"), "kıki", "KIKİ"),
        (parse_edition("ß1 U1 F1", "german"), "fuß", "FUẞ"),
    ],
)
def test_normalize_spelling_keeps_only_accents_in_the_alphabet(edition, word, expected_spelling):
    assert edition.normalize_spelling(word) == expected_spelling


@given(
    counts=st.dictionaries(st.sampled_from("ABCXYZÄÑЖΩ"), st.integers(1, 100), min_size=2),
    assignment=st.sampled_from(["", " ", ": ", " = ", ",", "\t"]),
    separator=st.sampled_from([" ", ", ", ";", "\n", "\r\n"]),
    change_case=st.sampled_from([str.upper, str.lower]),
)
def test_generated_edition_parses_to_its_counts(counts, assignment, separator, change_case):
    entries = (f"{change_case(letter)}{assignment}{count}" for letter, count in counts.items())
    assert parse_edition(separator.join(entries), "custom").counts == counts


@example("A1 B1", True)
@given(st.text() | st.text("aAä1 0:,\n#"), st.just(False))
def test_arbitrary_text_raises_only_invalid_input_error(text, must_parse):
    try:
        edition = parse_edition(text, "custom")
    except InvalidInputError:
        assert not must_parse
    else:
        assert edition.alphabet.isalpha()
