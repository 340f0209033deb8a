from typing import Annotated

import msgspec
import pytest

from companion.errors import InvalidInputError
from companion.rules.game import Corners
from companion.store.json_validation import convert_json


class Item(msgspec.Struct, forbid_unknown_fields=True):
    turns: Annotated[int, msgspec.Meta(ge=0, le=3)]


class Document(msgspec.Struct, forbid_unknown_fields=True):
    id: str | int | None = None
    on: bool = False
    corners: Corners | None = None
    items: tuple[Item, ...] = ()
    cell: Annotated[tuple[int, int], msgspec.Meta(description="a row and a column")] | None = None


def test_valid_value_is_converted():
    value = {"corners": "forward", "items": [{"turns": 3}], "cell": [1, 2]}
    expected = Document(corners=Corners.FORWARD, items=(Item(3),), cell=(1, 2))
    assert convert_json(value, Document, "The body") == expected


@pytest.mark.parametrize(
    ("value", "expected_message"),
    [
        ([], "The body must be a JSON object; got []."),
        ({"color": 1}, 'The body has no field "color".'),
        ({"\ud800": 1}, 'The body has no field "?".'),
        ({"id": 1.5}, "id must be text or a whole number; got 1.5."),
        ({"on": None}, "on must be true or false; got null."),
        ({"corners": "\ud800"}, 'corners must be one of forward, either-way; got "?".'),
        ({"items": "x" * 99}, f'items must be a list; got "{"x" * 39}....'),
        ({"items": [{}]}, 'items[0] needs the field "turns".'),
        (
            {"items": [{"turns": 0}, {"turns": True}]},
            "items[1].turns must be a whole number from 0 to 3; got true.",
        ),
        ({"cell": [1]}, "cell must be a row and a column; got [1]."),
    ],
)
def test_error_names_field_and_value(value, expected_message):
    with pytest.raises(InvalidInputError) as error:
        convert_json(value, Document, "The body")
    assert str(error.value) == expected_message
