import pytest

from companion.errors import NotFoundError
from companion.rules.corrections import Correction, CorrectionType
from companion.rules.edition import ENGLISH
from companion.services.checks import MAX_RETAINED_CHECKS, CheckService
from companion.store.submissions import StoredImage
from tests.readings import make_typed_reading

READING = make_typed_reading("CAT")


def test_oldest_check_is_evicted():
    service = CheckService()
    oldest, *others = [service.create(READING, None) for _ in range(MAX_RETAINED_CHECKS + 1)]
    assert [service.get(check.id) for check in others] == others
    with pytest.raises(NotFoundError, match="no longer held"):
        service.get(oldest.id)


def test_correction_replaces_reading_and_keeps_image():
    service = CheckService()
    check = service.create(READING, StoredImage(b"jpeg", (8, 8)))
    correction = Correction(CorrectionType.SET_TILE, cell=(0, 1), letter="U")
    service.correct_reading(check, correction, ENGLISH)
    assert service.get(check.id).submission.reading == make_typed_reading("CUT")
    assert service.get_jpeg(check.id) == b"jpeg"


def test_typed_check_has_no_image():
    service = CheckService()
    with pytest.raises(NotFoundError, match="was typed"):
        service.get_jpeg(service.create(READING, None).id)
