import re

import pytest

from companion.rules.dictionary import (
    EVERYDAY_NAME,
    LATEST_PARSER_VERSION,
    find_built_in_dictionary,
    find_bundled_dictionary,
    import_word_list,
    load_bundled_dictionary,
)
from companion.rules.edition import DUTCH, ENGLISH, FINNISH, FRENCH, SPANISH, parse_edition

EVERYDAY = find_built_in_dictionary(EVERYDAY_NAME, ENGLISH)


def import_text(text, encoding="utf-8", edition=ENGLISH):
    return import_word_list(
        text.encode(encoding), "custom", edition, parser_version=LATEST_PARSER_VERSION
    )


@pytest.mark.parametrize("word", ["AA", "qi", "OK", "EW", "ZEN", "PAWN", "HELL", "COLOUR", "ZZZS"])
def test_bundled_dictionary_contains_word(word):
    assert word in load_bundled_dictionary()


@pytest.mark.parametrize("word", ["LONDON", "MONDAY", "TV", "KG", "A", "", "ZZZZ", "AA\nAAH"])
def test_bundled_dictionary_excludes_word(word):
    assert word not in load_bundled_dictionary()


def test_bundled_word_list_is_complete_and_sorted():
    words = list(load_bundled_dictionary().words)
    assert words == sorted(set(words))
    assert (len(words), len(load_bundled_dictionary())) == (275_256, 275_351)
    assert all(word in load_bundled_dictionary() for word in words[::97])
    assert len(load_bundled_dictionary().list_two_letter_words()) == 127


def test_bundled_dictionary_depends_on_the_language():
    assert find_bundled_dictionary(ENGLISH) is load_bundled_dictionary()
    assert find_bundled_dictionary(FINNISH) is None
    assert "AÑO" in find_bundled_dictionary(parse_edition("language: spanish\nA9 Ñ2 O9", "ours"))


def test_house_words_override_the_word_list_and_earlier_house_words():
    original = import_text("cat\nqi").dictionary
    modified = original.with_house_words(["tv", "cat", "yeet"], ["Qi", "dog"])
    assert (modified.list_two_letter_words(), len(modified)) == (["TV"], 3)
    assert modified.with_house_words(["qi"], ["tv"]).list_two_letter_words() == ["QI"]
    assert original.list_two_letter_words() == ["QI"]


@pytest.mark.parametrize(
    ("edition", "valid_words", "invalid_words"),
    [
        (SPANISH, "año ano niños canción hablábamos kilos", "nino madrid cat"),
        (FRENCH, "été œufs mangeaient garçon", "km marseille cats"),
        (DUTCH, "katten ĳs ijs gelopen ideeën", "dvd amsterdam cats"),
    ],
)
def test_bundled_dictionary_of_other_language(edition, valid_words, invalid_words):
    dictionary = find_bundled_dictionary(edition)
    assert [word for word in valid_words.split() if word not in dictionary] == []
    assert [word for word in invalid_words.split() if word in dictionary] == []
    assert dictionary.get_definition("pan") is None
    assert find_built_in_dictionary(EVERYDAY_NAME, edition) is None


def test_everyday_has_common_and_modern_words_in_both_spellings():
    words = "cats geese colour color realised realized ok ox butter cocktail assess sudoku besties"
    assert [word for word in words.split() if word not in EVERYDAY] == []
    assert all(word in load_bundled_dictionary() for word in list(EVERYDAY.words)[::7])


@pytest.mark.parametrize("word", ["skool", "fone", "wos", "sez", "za", "shits", "bitchiest"])
def test_everyday_rejects_word_of_the_bundled_list(word):
    assert word not in EVERYDAY
    assert EVERYDAY.is_only_in_bundled(word)
    assert not EVERYDAY.with_house_words([word], []).is_only_in_bundled(word)
    assert not EVERYDAY.with_house_words([], [word]).is_only_in_bundled(word)


def test_95_percent_of_everyday_words_have_a_definition_and_none_is_a_slur():
    definitions = list(filter(None, map(EVERYDAY.get_definition, EVERYDAY.words)))
    assert len(definitions) >= 0.95 * len(EVERYDAY)
    slur_pattern = re.compile(r"\(ethnic slur|(offensive|obscene) terms? for")
    assert list(filter(slur_pattern.search, definitions)) == []


def test_every_two_letter_word_and_short_j_q_x_z_word_has_a_definition():
    dictionary = load_bundled_dictionary()
    words = [word for word in dictionary.words if re.fullmatch("..|(?=.*[JQXZ]).{3,4}", word)]
    assert len(words) > 500
    assert [word for word in words if not dictionary.get_definition(word)] == []


@pytest.mark.parametrize(
    ("word", "expected_prefix"),
    [
        ("geese", "plural of goose, web-footed"),
        ("hated", "past tense or participle of hate, "),
        ("was", "past tense or participle of be, "),
        ("seed", "a small hard fruit"),
        ("qis", "plural of qi, the life force"),
        ("it", "the thing already mentioned"),
    ],
)
def test_bundled_definition(word, expected_prefix):
    assert load_bundled_dictionary().get_definition(word).startswith(expected_prefix)


def test_imported_definition_takes_precedence_over_the_bundled_one():
    dictionary = import_text("QI a good score\nZA").dictionary
    assert dictionary.get_definition("qi") == "a good score"
    assert dictionary.get_definition("za") == "pizza (slang)"
