import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import ConflictError, InvalidInputError
from companion.rules.events import Event, EventType, validate_event
from tests.matches import apply_events, create_match

REQUIRED_FIELDS = {
    "set_bunch": "tiles",
    "bananas": "player",
    "award": "player",
    "join": "player",
    "leave": "player",
    "rename": "name",
    "allow": "word",
    "ban": "word",
}


@pytest.mark.parametrize("event_type", EventType)
def test_validation_requires_only_the_field_of_the_event_type(event_type):
    validate_event(Event(event_type, player="A", tile_count=0, word="QI", name="B"))
    if field_name := REQUIRED_FIELDS.get(event_type):
        with pytest.raises(InvalidInputError, match=f"{event_type} needs the field '{field_name}'"):
            validate_event(Event(event_type))
    else:
        validate_event(Event(event_type))


def test_event_is_encoded_with_the_field_names_of_database_format_1():
    event = Event(EventType.SHOW, 1.5, hand_number=0, tile_count=21, submission_id=7)
    stored = {"type": "show", "at": 1.5, "hand": 0, "tiles": 21, "exhibit": 7}
    assert msgspec.to_builtins(event) == stored
    assert msgspec.convert(stored, Event) == event


@given(
    event_type=st.sampled_from(EventType),
    player=st.sampled_from("ABC"),
    tile_count=st.integers(0, 144) | st.integers(145, 1000),
)
def test_first_event_of_a_hand_sets_the_expected_bunch_count_or_conflicts(
    event_type, player, tile_count
):
    match = apply_events(create_match("ABC"), "split")
    event = Event(event_type, 0.0, player=player, tile_count=tile_count, word="QI")
    expected_counts = {"peel": 78, "dump": 79}
    expected_counts |= dict.fromkeys(["bananas", "award", "abandon", "allow", "ban", "rename"], 81)
    if tile_count <= 144:
        expected_counts["set_bunch"] = tile_count

    if event_type in expected_counts:
        assert match.apply_event(event).hand.bunch_count == expected_counts[event_type]
    else:
        with pytest.raises(ConflictError):
            match.apply_event(event)
