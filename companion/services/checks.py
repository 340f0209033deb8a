"""Grid checks that belong to no call. They are held in memory and never written to disk."""

import secrets
import threading
from collections.abc import Collection
from copy import replace
from dataclasses import dataclass

from companion.errors import ConflictError, NotFoundError
from companion.rules.corrections import Correction, apply_correction
from companion.rules.edition import Edition
from companion.rules.reading import Reading
from companion.rules.submission import SubmittedReading
from companion.store.submissions import StoredImage

MAX_RETAINED_CHECKS = 24


@dataclass(frozen=True)
class Check:
    id: str
    submission: SubmittedReading
    image: StoredImage | None
    table_id: str | None = None
    """The table whose settings it was read with. It can be attached to a call only there."""


class CheckService:
    """Retains the MAX_RETAINED_CHECKS newest checks, so that clients can correct them."""

    def __init__(self) -> None:
        self._checks: dict[str, Check] = {}
        self._lock = threading.Lock()

    def create(
        self, reading: Reading, image: StoredImage | None, table_id: str | None = None
    ) -> Check:
        check_id = secrets.token_hex(12)
        return self._retain_check(Check(check_id, SubmittedReading(reading), image, table_id))

    def get_grid(self, check_id: str, table_id: str) -> tuple[SubmittedReading, StoredImage | None]:
        """Return the reading and image of `check_id`, which must have been read for `table_id`."""
        if (check := self.get(check_id)).table_id != table_id:
            raise ConflictError("That photo was not read for this table. Send it again.")
        return check.submission, check.image

    def get(self, check_id: str) -> Check:
        if check := self._checks.get(check_id):
            return check
        raise NotFoundError("That photo is no longer held. Send it again.")

    def get_jpeg(self, check_id: str) -> bytes:
        if (image := self.get(check_id).image) is None:
            raise NotFoundError("That grid was typed, and has no photo.")
        return image.jpeg

    def correct_reading(self, check: Check, correction: Correction, edition: Edition) -> Check:
        """Replace `check` with the result of applying `correction`, and return that result."""
        corrected = apply_correction(check.submission, correction, edition)
        return self._retain_check(replace(check, submission=corrected))

    def delete_table_checks(self, table_ids: Collection[str]) -> None:
        """Delete the checks that were read for any of `table_ids`, with their images."""
        with self._lock:
            self._checks = {
                check.id: check
                for check in self._checks.values()
                if check.table_id not in table_ids
            }

    def _retain_check(self, check: Check) -> Check:
        with self._lock:
            self._checks[check.id] = check
            if len(self._checks) > MAX_RETAINED_CHECKS:
                del self._checks[next(iter(self._checks))]
        return check
