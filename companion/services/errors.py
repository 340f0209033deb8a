"""Errors that only services raise."""

from companion.errors import ConflictError, InvalidInputError


class OverloadedError(InvalidInputError):
    """A concurrency limit is reached. The same request may succeed later."""


class ResourceInUseError(ConflictError):
    """A word list or tile set cannot be deleted, since a table uses it."""

    def __init__(self, table_name: str, resource_name: str) -> None:
        super().__init__(f"{table_name} uses {resource_name}. Delete that table first.")


class OriginalRequiredError(InvalidInputError):
    """The client downscaled a photo so far that its tiles cannot be read reliably."""
