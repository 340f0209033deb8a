import pytest

from companion.errors import InvalidInputError
from companion.rules.player_names import compute_name_key, validate_player_name


@pytest.mark.parametrize(
    ("name", "other_name", "is_same_player"),
    [
        ("Zoë", "zoë", True),
        ("O'Neil", "O’Neil", True),
        ("Ann", "A\u200bnn \u200d", True),
        ("Ann", "Ａｎｎ", True),
        ("Zoë", "Zoe", False),
        ("🍌", "🍐", False),
        ("\u200b", "\u2800", False),
    ],
)
def test_name_key_identifies_a_player(name, other_name, is_same_player):
    assert (compute_name_key(name) == compute_name_key(other_name)) is is_same_player


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800 \u202e", "\ufe0f", "\u0301"])
def test_name_needs_a_visible_character(name):
    validate_player_name(f"{name}🍌")
    with pytest.raises(InvalidInputError, match="visible character"):
        validate_player_name(name)
