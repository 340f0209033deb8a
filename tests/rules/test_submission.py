import pytest

from companion.rules.reading import Reading
from companion.rules.submission import SubmittedReading
from tests.readings import make_photo_reading, make_typed_reading


@pytest.mark.parametrize(
    ("reading", "caller", "expected_count"),
    [
        (Reading(), None, None),
        (make_typed_reading("CATS.DOG.A"), None, 8),
        (make_photo_reading("CATS", loose="A"), None, 4),
        (make_photo_reading("CATS", "DOG"), None, None),
        (make_photo_reading("CATS", "DOG"), 1, 3),
    ],
)
def test_caller_tile_count(reading, caller, expected_count):
    assert SubmittedReading(reading, caller).caller_tile_count == expected_count
