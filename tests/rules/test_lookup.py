import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules.dictionary import (
    EVERYDAY_NAME,
    Dictionary,
    find_built_in_dictionary,
    find_bundled_dictionary,
    load_bundled_dictionary,
)
from companion.rules.edition import ENGLISH, SPANISH
from companion.rules.game import GAMES
from companion.rules.lookup import look_up_word
from companion.rules.verdict import compute_verdict
from tests.readings import make_typed_reading

BUNDLED = load_bundled_dictionary()
EVERYDAY = find_built_in_dictionary(EVERYDAY_NAME, ENGLISH)


@pytest.mark.parametrize(
    ("word", "dictionary", "expected_suggestion"),
    [
        ("recieve", BUNDLED, "RECEIVE"),
        ("teh", BUNDLED, "THE"),
        ("acomodate", BUNDLED, "ACCOMMODATE"),
        ("skool", EVERYDAY, "SCHOOL"),
        ("gatoss", find_bundled_dictionary(SPANISH), "GATOS"),
        ("nino", find_bundled_dictionary(SPANISH), "NIÑO"),
        ("blorf", Dictionary("custom", {"BLORP"}), "BLORP"),
    ],
)
def test_first_suggestion(word, dictionary, expected_suggestion):
    assert look_up_word(word, dictionary).suggestions[0] == expected_suggestion


@pytest.mark.parametrize(
    ("word", "dictionary"),
    [
        ("SHITS", BUNDLED),
        ("BITCHIEST", BUNDLED),
        ("WETBACK", BUNDLED),
        ("WETBACKS", Dictionary("custom", {"WETBACKS"})),
        ("MIERDAS", find_bundled_dictionary(SPANISH)),
    ],
)
def test_offensive_word_is_valid_but_not_suggested(word, dictionary):
    assert look_up_word(word, dictionary).is_valid
    lookup = look_up_word(word + word[-1], dictionary)
    assert not lookup.is_valid
    assert word not in lookup.suggestions


def test_only_uncommon_valid_words_are_rare():
    words = ["cat", "of", "sudoku", "za", "zoea", "zzq"]
    assert [word for word in words if look_up_word(word, BUNDLED).is_rare] == ["za", "zoea"]


def test_verdict_says_that_the_bundled_list_has_a_rejected_word():
    [fault] = compute_verdict(make_typed_reading("SEZ"), EVERYDAY).faults
    assert fault.sentence.endswith("The bundled list has it, so the table may allow it.")


SHORT_WORDS = st.text("AEOSTZ", min_size=2, max_size=4)


@given(
    word=SHORT_WORDS,
    base=st.sampled_from([BUNDLED, EVERYDAY]),
    allowed=st.lists(SHORT_WORDS),
    banned=st.lists(SHORT_WORDS),
    game=st.sampled_from(list(GAMES.values())),
)
def test_lookup_and_suggestions_agree_with_the_verdict(word, base, allowed, banned, game):
    dictionary = base.with_house_words(allowed, banned)

    def is_valid_in_verdict(text):
        return compute_verdict(make_typed_reading(text), dictionary, game=game).words[0].is_valid

    lookup = look_up_word(word.lower(), dictionary, game.min_word_length)
    assert lookup.is_valid == is_valid_in_verdict(word)
    assert len(lookup.suggestions) <= (0 if lookup.is_valid else 3)
    assert all(map(is_valid_in_verdict, lookup.suggestions))
