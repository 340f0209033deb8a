import pytest

from companion.live.deduplication import has_new_grid
from companion.rules.reading import Doubt, DoubtKind, Reading
from tests.readings import make_photo_reading

Q_OR_O_DOUBT = Doubt(DoubtKind.LETTER, "Q or O?", (0, 1), ("Q", "O"))
EXTRA_S_DOUBT = Doubt(DoubtKind.LETTER, "Is it a tile?", (0, 3), ("S", ""))
MISSED_D_DOUBT = Doubt(DoubtKind.MISSED_TILE, "Is there a tile?", (0, -1), ("", "D"))
LOW_QUALITY_DOUBT = Doubt(DoubtKind.POOR_PHOTO, "Too much is unclear.")


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (make_photo_reading("DOG"), False),
        (make_photo_reading("DQG"), True),
        (make_photo_reading("DOGS"), True),
        (make_photo_reading("DQG", doubts=[Q_OR_O_DOUBT]), False),
        (make_photo_reading("DOGS", doubts=[EXTRA_S_DOUBT]), False),
        (make_photo_reading("OG", doubts=[MISSED_D_DOUBT]), False),
        (make_photo_reading("OG"), True),
        (make_photo_reading("OG", doubts=[LOW_QUALITY_DOUBT]), False),
        (make_photo_reading("QG", doubts=[LOW_QUALITY_DOUBT]), True),
        (make_photo_reading("CAT", "DOG"), False),
        (make_photo_reading("CATS", "DOG"), True),
        (Reading(), False),
    ],
)
def test_grid_is_new_unless_doubts_explain_difference(reading, expected):
    assert has_new_grid(reading, make_photo_reading("DOG").grids[0]) is expected


def test_first_grid_is_new():
    assert has_new_grid(make_photo_reading("DOG"), None) is True
    assert has_new_grid(Reading(), None) is False
