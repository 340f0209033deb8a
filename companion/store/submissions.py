"""The readings submitted for calls, and the images that they were read from."""

from dataclasses import dataclass

from companion.rules.submission import SubmittedReading
from companion.store.database import Database
from companion.store.records import decode_submission, encode_submission


@dataclass(frozen=True)
class StoredImage:
    """An upright, screen-sized JPEG with no metadata."""

    jpeg: bytes
    size: tuple[int, int]


@dataclass(frozen=True)
class StoredSubmission:
    """A submitted reading. A typed grid has no image."""

    submission: SubmittedReading
    image_id: int | None
    image_size: tuple[int, int] | None


class SubmissionRepository:
    """Rows are immutable: a correction adds a submission that refers to the same image."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, table_id: str, submission: SubmittedReading, image_id: int | None) -> int:
        """Store `submission`, and return its ID."""
        return self._database.insert_row(
            "exhibits", table_id=table_id, photo=image_id, exhibit=encode_submission(submission)
        )

    def get(self, submission_id: int) -> StoredSubmission:
        row = self._database.fetch_row(
            "reading",
            "SELECT exhibit, photo, width, height FROM exhibits"
            " LEFT JOIN photos ON photos.id = photo WHERE exhibits.id = ?",
            submission_id,
        )
        image_size = (row["width"], row["height"]) if row["photo"] else None
        return StoredSubmission(decode_submission(row["exhibit"]), row["photo"], image_size)

    def add_image(self, table_id: str, image: StoredImage) -> int:
        """Store `image`, and return its ID."""
        width, height = image.size
        return self._database.insert_row(
            "photos", table_id=table_id, width=width, height=height, jpeg=image.jpeg
        )

    def get_jpeg(self, table_id: str, image_id: int) -> bytes:
        """Return the image `image_id`. Raise NotFoundError unless it belongs to `table_id`."""
        query = "SELECT jpeg FROM photos WHERE table_id = ? AND id = ?"
        return bytes(self._database.fetch_row("photo", query, table_id, image_id)["jpeg"])
