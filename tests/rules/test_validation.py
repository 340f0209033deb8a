import pytest

from companion.errors import InvalidInputError
from companion.rules.validation import normalize_name, normalize_text, normalize_word


@pytest.mark.parametrize(
    ("name", "expected_name"), [(" Zoe\N{COMBINING DIAERESIS}  B", "Zoë B"), ("A" * 40, "A" * 40)]
)
def test_name_is_composed_and_its_whitespace_is_collapsed(name, expected_name):
    assert normalize_name(name) == expected_name


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("\ud800", "cannot be shown"),
        ("A\nB", "cannot be shown"),
        ("A" * 41, "1 to 40 characters"),
        ("  ", "1 to 40 characters"),
    ],
)
def test_invalid_name_is_rejected(name, message):
    with pytest.raises(InvalidInputError, match=message):
        normalize_name(name)


def test_word_is_stripped_and_composed():
    assert normalize_word(" cafe\N{COMBINING ACUTE ACCENT} ") == "café"


@pytest.mark.parametrize("word", ["A1", "ice cream", ""])
def test_word_with_anything_but_letters_is_rejected(word):
    with pytest.raises(InvalidInputError, match=f'"{word}" is not a word: use letters only'):
        normalize_word(word)


def test_text_length_error_names_the_field():
    assert normalize_text("a" * 200, "device") == "a" * 200
    with pytest.raises(InvalidInputError, match="device must be text of at most 200 characters"):
        normalize_text("a" * 201, "device")
