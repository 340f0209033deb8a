"""Exceptions that are reported to the user. Each message is one line that names the cause."""


class InvalidInputError(Exception):
    """The input is invalid. This is the base class of the other exceptions in this module."""


class ConflictError(InvalidInputError):
    """The request is well formed, but the current state does not allow it."""


class NotFoundError(InvalidInputError):
    """No record has the requested ID or name."""


class StorageError(InvalidInputError):
    """The request is valid, but a storage operation failed. No data was changed."""
